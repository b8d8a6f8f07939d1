"""The store's tables. A change here needs a new FORMAT_VERSION and a migration."""

from sqlalchemy import Boolean, Column, Index, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

ontology = Table(
    "ontology",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("format", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("licence", Text, nullable=False),
    Column("concepts", Integer, nullable=False),
    Column("edges", Integer, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("fingerprint", Text, nullable=False),
)


def _part(name: str, *parts: Column | Index, rowid: bool = False) -> Table:
    owner = Column("ontology", Integer, primary_key=True)
    return Table(name, metadata, owner, *parts, sqlite_with_rowid=rowid)


concept = _part(
    "concept",
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("types", Text, nullable=False),  # joined by "|"
    Column("sources", Text, nullable=False),  # joined by "|"
    Index("concept_by_id", "ontology", "id"),
)

name = _part(
    "name",
    Column("concept", Integer, primary_key=True),
    Column("text", Text, primary_key=True),
    Column("key", Text, nullable=False),
    Column("rank", Integer, nullable=False),
    Index("name_by_key", "ontology", "key", "rank"),
)

alt_id = _part(
    "alt_id",
    Column("id", Text, primary_key=True),
    Column("concept", Integer, primary_key=True),
)

edge = _part(
    "edge",
    Column("child", Text, primary_key=True),
    Column("parent", Text, primary_key=True),
    Column("relation", Text, primary_key=True),
    Column("hierarchical", Boolean, nullable=False),
    Column("source", Text, primary_key=True),
    Column("attribute", Text, primary_key=True),
)

# Edges that were loaded but left out of the taxonomy, because each closed a cycle.
dropped_edge = _part(
    "dropped_edge",
    Column("child", Text, primary_key=True),
    Column("parent", Text, primary_key=True),
)

node = _part(
    "node",
    Column("number", Integer, primary_key=True),
    Column("key", Text, nullable=False),
    Column("concept", Integer),
    Column("label", Text),  # only where there is no concept
    Column("depth", Integer, nullable=False),
)

# The frozen taxonomy, and under "ic/NAME" each table of information content.
array = _part(
    "array",
    Column("name", Text, primary_key=True),
    Column("dtype", Text, nullable=False),
    Column("crc32", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
    rowid=True,
)

PARTS = (concept, name, alt_id, edge, dropped_edge, node, array)
