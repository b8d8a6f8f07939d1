"""The steps from each older format of the store to the present one.

A write applies the steps that its copy of the store lacks. A read changes nothing: it sees each
missing table as an empty one, and each missing column as the expression that would have filled it.
"""

import sqlite3
from typing import NamedTuple


class NewTable(NamedTuple):
    name: str
    definition: str
    indexes: tuple[str, ...] = ()


class NewColumn(NamedTuple):
    table: str
    name: str
    value: str  # an SQL expression over the older columns, which gives text


class Step(NamedTuple):
    """Once released, a step never changes."""

    version: int  # the format that it is part of
    name: str
    tables: tuple[NewTable, ...] = ()
    columns: tuple[NewColumn, ...] = ()


_KIND_FROM_RANK = """CASE rank WHEN 0 THEN 'preferred' WHEN 1 THEN 'exact' WHEN 2 THEN 'exact'
    WHEN 5 THEN 'narrower' WHEN 6 THEN 'inflection' ELSE 'related' END"""
_DEFINITION = """(ontology INTEGER NOT NULL, concept INTEGER NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (ontology, concept)) WITHOUT ROWID"""
_LABEL = """(ontology INTEGER NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL,
    PRIMARY KEY (ontology, id)) WITHOUT ROWID"""
_XREF = """(ontology INTEGER NOT NULL, concept INTEGER NOT NULL, target TEXT NOT NULL,
    match TEXT NOT NULL, PRIMARY KEY (ontology, concept, target)) WITHOUT ROWID"""
_ANNOTATION_SET = """(ontology INTEGER NOT NULL, collection TEXT NOT NULL, number INTEGER NOT NULL,
    id TEXT NOT NULL, name TEXT NOT NULL, members TEXT NOT NULL, frequencies TEXT NOT NULL,
    excluded TEXT NOT NULL, PRIMARY KEY (ontology, collection, number))"""
_USER_NAME = """(ontology INTEGER NOT NULL, text TEXT NOT NULL, concept TEXT NOT NULL,
    PRIMARY KEY (ontology, text, concept)) WITHOUT ROWID"""

STEPS = (
    Step(2, "digest of details", columns=(NewColumn("ontology", "details_digest", "''"),)),
    Step(
        2,
        "kinds of name",
        columns=(
            NewColumn("name", "kind", _KIND_FROM_RANK),
            NewColumn("name", "term_type", "''"),
            NewColumn("name", "sources", "''"),
        ),
    ),
    Step(2, "definitions", (NewTable("definition", _DEFINITION),)),
    Step(2, "labels of outside ids", (NewTable("label", _LABEL),)),
    Step(
        2,
        "cross-references",
        (NewTable("xref", _XREF, ("xref_by_target ON xref (ontology, target)",)),),
    ),
    Step(2, "annotation sets", (NewTable("annotation_set", _ANNOTATION_SET),)),
    Step(2, "users' names", (NewTable("user_name", _USER_NAME),)),
)
FORMAT_VERSION = STEPS[-1].version


def upgrade(connection: sqlite3.Connection) -> None:
    """Bring a writable store to the present format. An empty file only gets its number."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version:
        for step in _steps_after(version):
            _create_tables(connection, step, "TABLE")
            for table, name, value in step.columns:
                connection.execute(f"ALTER TABLE {table} ADD {name} TEXT NOT NULL DEFAULT ''")
                connection.execute(f"UPDATE {table} SET {name} = {value} WHERE {name} != {value}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    connection.commit()


def read_as_upgraded(connection: sqlite3.Connection, version: int) -> dict[tuple[str, str], str]:
    """Add the missing tables in memory, and return the expression for each missing column."""
    connection.execute("PRAGMA temp_store = MEMORY")
    expressions = {}
    for step in _steps_after(version):
        _create_tables(connection, step, "TEMP TABLE")
        for table, name, value in step.columns:
            expressions[table, name] = value
    return expressions


def _steps_after(version: int) -> list[Step]:
    return [step for step in STEPS if step.version > version]


def _create_tables(connection: sqlite3.Connection, step: Step, kind: str) -> None:
    for table in step.tables:
        connection.execute(f"CREATE {kind} {table.name} {table.definition}")
        for index in table.indexes:
            connection.execute(f"CREATE INDEX {index}")
