"""The store's only writer.

It edits a copy and renames it into place. Readers are therefore never locked out, no journal is
ever left beside the store, and a build that dies changes nothing.
"""

import json
import os
import shutil
import sqlite3
import zlib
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
from ontology_store.graph.freeze import Hierarchy
from ontology_store.graph.taxonomy import Taxonomy
from ontology_store.locking import writer_lock
from ontology_store.reader import IC_PREFIX
from ontology_store.records import AnnotationSet, Record, UserName
from ontology_store.rows import Inserter, Rows, add_nodes, add_records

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


class Editor:
    def __init__(self, connection: sql.Connection, file: sqlite3.Connection) -> None:
        """`file` is the driver's connection beneath `connection`, for the bulk of the rows."""
        self.has_removed = False
        self._file = file
        self._connection = connection

    def put_ontology(
        self,
        name: str,
        records: Iterable[Record],
        information_content: Callable[[Taxonomy], Mapping[str, np.ndarray]],
    ) -> BuildReport:
        """Add an ontology, in place of any that has this name."""
        ontology = self._clear(name)
        hierarchy = Hierarchy()
        with Inserter(self._file, ontology) as inserter:
            rows = Rows(inserter)
            provenance = add_records(records, rows, hierarchy)
            if not hierarchy.concepts:
                raise InputError(f"{provenance.source} holds no concepts. Check the file's format.")
            dangling = hierarchy.dangling()
            for concept in dangling:
                number = hierarchy.add_concept(concept)
                rows.add(schema.concept, number, concept.id, concept.id, "", "")
            frozen = hierarchy.freeze()
            add_nodes(frozen, rows)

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
        with Inserter(self._file, ontology) as inserter:
            for number, (id_, name, *lists) in enumerate(sets):
                as_json = [json.dumps(list(values)) for values in lists]
                inserter.add(table, (collection, number, id_, name, *as_json))

    def put_user_names(
        self, fingerprint: str, ontology_name: str, names: Iterable[UserName]
    ) -> None:
        """In place of all that the ontology had."""
        ontology = self._unchanged(ontology_name, fingerprint)
        self._connection.execute(schema.user_name.delete().filter_by(ontology=ontology))
        with Inserter(self._file, ontology) as inserter:
            for name in names:
                inserter.add(schema.user_name, name)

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
            # A statement that inserts thousands of rows takes megabytes, so few are cached.
            file = sqlite3.connect(draft, check_same_thread=False, cached_statements=16)
            with closing(file):
                for pragma in _PRAGMAS:
                    file.execute(f"PRAGMA {pragma}")
                migrations.upgrade(file)
                with sql.create_engine("sqlite://", creator=lambda: file).begin() as connection:
                    schema.metadata.create_all(connection)
                    editor = Editor(connection, file)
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
