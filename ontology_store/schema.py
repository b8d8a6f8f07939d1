"""The store's tables. A change here needs a step in migrations.py."""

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
    Column("details_digest", Text, nullable=False),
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
    Column("kind", Text, nullable=False),
    Column("term_type", Text, nullable=False),
    Column("sources", Text, nullable=False),  # joined by "|"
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

definition = _part(
    "definition",
    Column("concept", Integer, primary_key=True),
    Column("text", Text, nullable=False),
)

label = _part(
    "label",
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
)

xref = _part(
    "xref",
    Column("concept", Integer, primary_key=True),
    Column("target", Text, primary_key=True),
    Column("match", Text, nullable=False),
    Index("xref_by_target", "ontology", "target"),
)

annotation_set = _part(
    "annotation_set",
    Column("collection", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("members", Text, nullable=False),  # these three are JSON lists
    Column("frequencies", Text, nullable=False),
    Column("excluded", Text, nullable=False),
    rowid=True,
)

user_name = _part(
    "user_name",
    Column("text", Text, primary_key=True),
    Column("concept", Text, primary_key=True),  # its id
)

BUILT_PARTS = (concept, name, alt_id, edge, dropped_edge, node, array, definition, label, xref)
# These name concepts by id, and outlast a rebuild.
ADDED_PARTS = (annotation_set, user_name)
