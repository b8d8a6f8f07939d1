"""From records to the rows of one ontology."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import Self

from sqlalchemy import Table

from ontology_store import schema
from ontology_store.fingerprint import Fingerprint
from ontology_store.graph.freeze import Frozen, Hierarchy
from ontology_store.graph.taxonomy import NO_CONCEPT
from ontology_store.records import (
    KIND_BY_RANK,
    AltId,
    Concept,
    CrossReference,
    Edge,
    Heading,
    Label,
    Name,
    Provenance,
    Rank,
    Record,
    name_key,
)

BATCH_ROWS = 50_000
_MOST_VALUES_IN_A_STATEMENT = 32_000


class Inserter:
    """Inserts one ontology's rows on a second thread, while the loader reads on.

    Nothing else may use the connection until the `with` block ends.
    """

    def __init__(self, connection: sqlite3.Connection, ontology: int) -> None:
        self._connection = connection
        self._ontology = ontology
        self._waiting: dict[Table, list[tuple]] = defaultdict(list)
        self._thread = ThreadPoolExecutor(1)
        self._running: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        with self._thread:
            if error_type is None:
                self._wait()
                self._insert(self._waiting)

    def add(self, table: Table, values: tuple) -> None:
        rows = self._waiting[table]
        rows.append(values)
        if len(rows) >= BATCH_ROWS:
            self._wait()
            self._running = self._thread.submit(self._insert, self._waiting)
            self._waiting = defaultdict(list)

    def _wait(self) -> None:
        if self._running:
            self._running.result()

    def _insert(self, batch: Mapping[Table, list[tuple]]) -> None:
        """Many rows to a statement, since other threads can run only while SQLite works on one."""
        limit = self._connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
        for table, rows in batch.items():
            width = len(table.columns) - 1
            step = min(limit, _MOST_VALUES_IN_A_STATEMENT) // width
            for start in range(0, len(rows), step):
                part = rows[start : start + step]
                places = ", ".join([f"({self._ontology}{', ?' * width})"] * len(part))
                statement = f"INSERT OR IGNORE INTO {table.name} VALUES {places}"
                self._connection.execute(statement, list(chain.from_iterable(part)))


class Rows:
    """Hashes rows on their way to the inserter."""

    def __init__(self, inserter: Inserter) -> None:
        self.fingerprint = Fingerprint()
        self.details = Fingerprint()
        self._insert = inserter.add

    def add(self, table: Table, *values: object) -> None:
        self.fingerprint.add(table.name, values)
        self._insert(table, values)

    def add_detail(self, table: Table, *values: object) -> None:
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


def add_records(records: Iterable[Record], rows: Rows, hierarchy: Hierarchy) -> Provenance:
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


def add_nodes(frozen: Frozen, rows: Rows) -> None:
    owners, depths = frozen.taxonomy.owner.tolist(), frozen.taxonomy.depth.tolist()
    for number, (key, owner, depth) in enumerate(zip(frozen.keys, owners, depths, strict=True)):
        concept = None if owner == NO_CONCEPT else owner
        rows.add(schema.node, number, key, concept, frozen.labels.get(key), depth)
    for child, parent in frozen.dropped:
        rows.add(schema.dropped_edge, child, parent)
