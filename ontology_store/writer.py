"""The store's only writer.

It edits a copy and renames it into place. Readers are therefore never locked out, no journal is
ever left beside the store, and a build that dies changes nothing.
"""

import json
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

from ontology_store import migrations, schema
from ontology_store.atomic import replacing
from ontology_store.connection import APPLICATION_ID, Connection
from ontology_store.errors import InputError, StoreError
from ontology_store.fingerprint import Fingerprint
from ontology_store.graph.freeze import Frozen, Hierarchy
from ontology_store.graph.taxonomy import NO_CONCEPT, Taxonomy
from ontology_store.locking import writer_lock
from ontology_store.reader import IC_PREFIX
from ontology_store.records import (
    KIND_BY_RANK,
    AltId,
    AnnotationSet,
    Concept,
    CrossReference,
    Edge,
    Heading,
    Label,
    Name,
    Provenance,
    Rank,
    Record,
    UserName,
    name_key,
)

BATCH_ROWS = 50_000
_PRAGMAS = (
    "page_size = 8192",
    "journal_mode = OFF",  # the copy is thrown away on any failure
    "synchronous = OFF",
    "cache_size = -200000",
    f"application_id = {APPLICATION_ID}",
)


@dataclass(frozen=True)
class BuildReport:
    name: str
    concepts: int
    edges: int
    dropped: list[tuple[str, str]]
    dangling: list[str]


class _Rows:
    """Inserts one ontology's rows in batches, and hashes them."""

    def __init__(self, connection: sql.Connection, ontology: int) -> None:
        self.fingerprint = Fingerprint()
        self.details = Fingerprint()
        self._connection = connection
        self._ontology = ontology
        self._waiting: dict[sql.Table, list[tuple]] = defaultdict(list)

    def add(self, table: sql.Table, *values: object) -> None:
        self.fingerprint.add(table.name, values)
        self._insert(table, values)

    def add_detail(self, table: sql.Table, *values: object) -> None:
        """A row of a table that format 1 lacked, and which the fingerprint so leaves out."""
        self.details.add(table.name, values)
        self._insert(table, values)

    def add_name(self, concept: int, name: Name) -> None:
        key = name_key(name.text)
        if not key:
            return
        values = (concept, name.text, key, int(name.rank))
        details = (
            str(name.kind or KIND_BY_RANK[name.rank]),
            name.term_type,
            "|".join(name.sources),
        )
        self.fingerprint.add("name", values)
        if name.kind or name.term_type or name.sources:
            self.details.add("name", (concept, name.text, *details))
        self._insert(schema.name, values + details)

    def _insert(self, table: sql.Table, values: tuple) -> None:
        rows = self._waiting[table]
        rows.append((self._ontology, *values))
        if len(rows) >= BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        for table, rows in self._waiting.items():
            statement = table.insert().prefix_with("OR IGNORE").compile(self._connection)
            self._connection.exec_driver_sql(str(statement), rows)
        self._waiting.clear()


class Editor:
    def __init__(self, connection: sql.Connection) -> None:
        self.has_removed = False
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
                fingerprint=rows.fingerprint.finish(),
                details_digest=rows.details.finish(),
                **provenance._asdict(),
            )
        )
        return BuildReport(name, concepts, edges, frozen.dropped, [c.id for c in dangling])

    def put_ic(self, fingerprint: str, ontology_name: str, name: str, values: np.ndarray) -> None:
        self._put_array(self._unchanged(ontology_name, fingerprint), IC_PREFIX + name, values)

    def put_annotations(
        self, fingerprint: str, ontology_name: str, collection: str, sets: Iterable[AnnotationSet]
    ) -> None:
        """In place of any collection of this name. With no sets, it removes the collection."""
        ontology, table = self._unchanged(ontology_name, fingerprint), schema.annotation_set
        self._connection.execute(table.delete().filter_by(ontology=ontology, collection=collection))
        rows = _Rows(self._connection, ontology)
        for number, (id_, name, *lists) in enumerate(sets):
            as_json = [json.dumps(list(values)) for values in lists]
            rows.add_detail(table, collection, number, id_, name, *as_json)
        rows.flush()

    def put_user_names(
        self, fingerprint: str, ontology_name: str, names: Iterable[UserName]
    ) -> None:
        """In place of all that the ontology had."""
        ontology = self._unchanged(ontology_name, fingerprint)
        self._connection.execute(schema.user_name.delete().filter_by(ontology=ontology))
        rows = _Rows(self._connection, ontology)
        for name in names:
            rows.add_detail(schema.user_name, *name)
        rows.flush()

    def remove_ontology(self, name: str) -> None:
        """With its annotations and users' names."""
        ontology = self._clear(name)
        for table in schema.ADDED_PARTS:
            self._connection.execute(table.delete().filter_by(ontology=ontology))
        self.has_removed = True

    def _unchanged(self, name: str, fingerprint: str) -> int:
        query = sql.select(schema.ontology.c.id).filter_by(name=name, fingerprint=fingerprint)
        ontology = self._connection.scalar(query)
        if ontology is None:
            raise StoreError(f"{name} was rebuilt meanwhile. Run the command again.")
        return ontology

    def _clear(self, name: str) -> int:
        """Delete what a build of this name wrote, and return the number for the next."""
        ids = schema.ontology.c.id
        old = self._connection.scalar(sql.select(ids).filter_by(name=name))
        if old is None:
            return (self._connection.scalar(sql.select(sql.func.max(ids))) or 0) + 1
        for table in schema.BUILT_PARTS:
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
    alt_ids, xrefs = [], []
    for record in records:
        if isinstance(record, Concept):
            number = hierarchy.add_concept(record)
            types, sources = "|".join(record.types), "|".join(record.sources)
            rows.add(schema.concept, number, record.id, record.name, types, sources)
            if not record.synonyms or record.synonyms[0][:2] != (record.name, Rank.LABEL):
                rows.add_name(number, Name(record.name, Rank.LABEL))
            for name in record.synonyms:
                rows.add_name(number, name)
            if record.definition:
                rows.add_detail(schema.definition, number, record.definition)
        elif isinstance(record, Edge):
            rows.add(schema.edge, *record)
            if record.hierarchical:
                hierarchy.add_edge(record.child, record.parent)
        elif isinstance(record, AltId):
            alt_ids.append(record)
        elif isinstance(record, CrossReference):
            xrefs.append(record)
        elif isinstance(record, Label):
            rows.add_detail(schema.label, *record)
        elif isinstance(record, Heading):
            hierarchy.add_heading(record)
        else:
            provenance = record
    for alt_id, concept in alt_ids:
        if concept in hierarchy.concepts and alt_id not in hierarchy.concepts:
            rows.add(schema.alt_id, alt_id, hierarchy.concepts[concept])
    for concept, target, match in xrefs:
        if concept in hierarchy.concepts:
            rows.add_detail(schema.xref, hierarchy.concepts[concept], target, str(match))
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
            Connection(path).close()  # refuses what is no store, or too new a one
            if not os.access(path, os.W_OK):
                raise StoreError(f"{path} is read-only. Make it writable, or name another store.")
            _check_no_other_writer(path)
            shutil.copyfile(path, draft)
        try:
            with closing(sqlite3.connect(draft)) as file:
                for pragma in _PRAGMAS:
                    file.execute(f"PRAGMA {pragma}")
                migrations.upgrade(file)
                with sql.create_engine("sqlite://", creator=lambda: file).begin() as connection:
                    schema.metadata.create_all(connection)
                    editor = Editor(connection)
                    yield editor
                if editor.has_removed:
                    file.execute("VACUUM")
        except (sqlite3.Error, sql.exc.DBAPIError) as error:
            raise StoreError(
                f"Cannot write {path}: {getattr(error, 'orig', error)}. It is unchanged. "
                "A build needs free disk space for a second copy of the store."
            ) from error


def _check_no_other_writer(path: Path) -> None:
    """What another SQLite program has not yet committed would be missing from the copy."""
    try:
        with closing(sqlite3.connect(path, timeout=1)) as file:
            file.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        raise StoreError(
            f"Another program is writing to {path} ({error}). It is unchanged. "
            "Finish or close that one, and try again."
        ) from error
