"""The store's only writer.

It edits a copy and renames it into place. Readers are therefore never locked out, no journal is
ever left beside the store, and a build that dies changes nothing.
"""

import hashlib
import os
import shutil
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import sqlalchemy as sql

from ontology_store import schema
from ontology_store.atomic import replacing
from ontology_store.errors import InputError, StoreError
from ontology_store.graph.freeze import Frozen, Hierarchy
from ontology_store.graph.taxonomy import NO_CONCEPT, Taxonomy
from ontology_store.locking import writer_lock
from ontology_store.reader import APPLICATION_ID, FORMAT_VERSION, IC_PREFIX, Database
from ontology_store.records import AltId, Concept, Edge, Heading, Provenance, Rank, Record, name_key

BATCH_ROWS = 50_000
_PRAGMAS = (
    "page_size = 8192",
    "journal_mode = OFF",  # the copy is thrown away on any failure
    "synchronous = OFF",
    "cache_size = -200000",
    f"application_id = {APPLICATION_ID}",
    f"user_version = {FORMAT_VERSION}",
)


@dataclass(frozen=True)
class BuildReport:
    name: str
    concepts: int
    edges: int
    dropped: list[tuple[str, str]]
    dangling: list[str]


class _Rows:
    """Inserts one ontology's rows in batches, and hashes them into its fingerprint."""

    def __init__(self, connection: sql.Connection, ontology: int) -> None:
        self.digest = hashlib.sha256()
        self._connection = connection
        self._ontology = ontology
        self._waiting: dict[sql.Table, list[tuple]] = defaultdict(list)

    def add(self, table: sql.Table, *values: object) -> None:
        rows = self._waiting[table]
        rows.append((self._ontology, *values))
        if len(rows) >= BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        for table, rows in self._waiting.items():
            self.digest.update(ascii([row[1:] for row in rows]).encode())
            statement = table.insert().prefix_with("OR IGNORE").compile(self._connection)
            self._connection.exec_driver_sql(str(statement), rows)
        self._waiting.clear()


class Editor:
    def __init__(self, connection: sql.Connection) -> None:
        self._connection = connection

    def put_ontology(
        self,
        name: str,
        records: Iterable[Record],
        information_content: Callable[[Taxonomy], Mapping[str, np.ndarray]],
    ) -> BuildReport:
        """Add an ontology, in place of any that has this name."""
        ontology = self._clear(name)
        rows = _Rows(self._connection, ontology)
        hierarchy = Hierarchy()
        provenance = _add_records(records, rows, hierarchy)
        if not hierarchy.concepts:
            raise InputError(f"{provenance.source} holds no concepts. Check the file's format.")
        dangling = hierarchy.dangling()
        for concept in dangling:
            rows.add(schema.concept, hierarchy.add_concept(concept), concept.id, concept.id, "", "")
        frozen = hierarchy.freeze()
        _add_nodes(frozen, rows)
        rows.flush()

        taxonomy = frozen.taxonomy
        for key, values in taxonomy.to_arrays().items():
            self._put_array(ontology, key, values)
        for key, values in information_content(taxonomy).items():
            self._put_array(ontology, IC_PREFIX + key, values)
        concepts, edges = len(hierarchy.concepts), len(taxonomy.parents.values)
        self._connection.execute(
            schema.ontology.insert().values(
                id=ontology,
                name=name,
                concepts=concepts,
                edges=edges,
                depth=int(taxonomy.depth.max()),
                fingerprint=rows.digest.hexdigest()[:16],
                **provenance._asdict(),
            )
        )
        return BuildReport(name, concepts, edges, frozen.dropped, [c.id for c in dangling])

    def put_ic(self, fingerprint: str, ontology_name: str, name: str, values: np.ndarray) -> None:
        columns = schema.ontology.c
        ontology = self._connection.scalar(
            sql.select(columns.id).filter_by(name=ontology_name, fingerprint=fingerprint)
        )
        if ontology is None:
            raise StoreError(f"{ontology_name} was rebuilt meanwhile. Run the command again.")
        self._put_array(ontology, IC_PREFIX + name, values)

    def _clear(self, name: str) -> int:
        ids = schema.ontology.c.id
        old = self._connection.scalar(sql.select(ids).filter_by(name=name))
        if old is None:
            return (self._connection.scalar(sql.select(sql.func.max(ids))) or 0) + 1
        for table in schema.PARTS:
            self._connection.execute(table.delete().filter_by(ontology=old))
        self._connection.execute(schema.ontology.delete().filter_by(id=old))
        return old

    def _put_array(self, ontology: int, name: str, values: np.ndarray) -> None:
        data = values.tobytes()
        self._connection.execute(
            schema.array.insert().prefix_with("OR REPLACE"),
            {
                "ontology": ontology,
                "name": name,
                "dtype": values.dtype.str,
                "crc32": zlib.crc32(data),
                "data": data,
            },
        )


def _add_records(records: Iterable[Record], rows: _Rows, hierarchy: Hierarchy) -> Provenance:
    provenance = Provenance("records", "records", "unknown", "not stated")
    alt_ids = []
    for record in records:
        if isinstance(record, Concept):
            number = hierarchy.add_concept(record)
            types, sources = "|".join(record.types), "|".join(record.sources)
            rows.add(schema.concept, number, record.id, record.name, types, sources)
            for text, rank in ((record.name, Rank.LABEL), *record.synonyms):
                if key := name_key(text):
                    rows.add(schema.name, number, text, key, int(rank))
        elif isinstance(record, Edge):
            rows.add(schema.edge, *record)
            if record.hierarchical:
                hierarchy.add_edge(record.child, record.parent)
        elif isinstance(record, AltId):
            alt_ids.append(record)
        elif isinstance(record, Heading):
            hierarchy.add_heading(record)
        else:
            provenance = record
    for alt_id, concept in alt_ids:
        if concept in hierarchy.concepts and alt_id not in hierarchy.concepts:
            rows.add(schema.alt_id, alt_id, hierarchy.concepts[concept])
    return provenance


def _add_nodes(frozen: Frozen, rows: _Rows) -> None:
    owners, depths = frozen.taxonomy.owner.tolist(), frozen.taxonomy.depth.tolist()
    for number, (key, owner, depth) in enumerate(zip(frozen.keys, owners, depths, strict=True)):
        concept = None if owner == NO_CONCEPT else owner
        rows.add(schema.node, number, key, concept, frozen.labels.get(key), depth)
    for child, parent in frozen.dropped:
        rows.add(schema.dropped_edge, child, parent)


@contextmanager
def editing(path: Path) -> Iterator[Editor]:
    """All that the block puts appears at once when it ends, or not at all."""
    path = path.resolve()
    with writer_lock(path), replacing(path) as draft:
        if path.exists() and not (path.is_file() and path.stat().st_size == 0):
            Database(path).close()  # refuses what is no store, or too new a one
            if not os.access(path, os.W_OK):
                raise StoreError(f"{path} is read-only. Make it writable, or name another store.")
            shutil.copyfile(path, draft)
        try:
            with closing(sqlite3.connect(draft)) as file:
                for pragma in _PRAGMAS:
                    file.execute(f"PRAGMA {pragma}")
                with sql.create_engine("sqlite://", creator=lambda: file).begin() as connection:
                    schema.metadata.create_all(connection)
                    yield Editor(connection)
        except (sqlite3.Error, sql.exc.DBAPIError) as error:
            raise StoreError(
                f"Cannot write {path}: {getattr(error, 'orig', error)}. It is unchanged. "
                "A build needs free disk space for a second copy of the store."
            ) from error
