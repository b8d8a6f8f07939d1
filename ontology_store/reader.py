"""Reading a store. This uses sqlite3 alone: importing SQLAlchemy would triple start-up."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ontology_store.errors import StoreError, unknown_choice
from ontology_store.graph.taxonomy import Taxonomy

APPLICATION_ID = 0x4F53494D  # "OSIM"
FORMAT_VERSION = 1
IC_PREFIX = "ic/"
_AMONG = "IN (SELECT value FROM json_each(?))"


class ConceptRow(NamedTuple):
    id: str
    name: str
    types: list[str]
    sources: list[str]


class NameRow(NamedTuple):
    concept: int
    text: str
    rank: int


class NodeRow(NamedTuple):
    key: str
    id: str  # the concept's id, or the key where there is no concept
    name: str


class Database:
    """One read-only connection, which keeps seeing the store as it was when opened."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        if not path.exists():
            raise StoreError(f"There is no store at {path}. Make one: ontosim build starter")
        foreign = StoreError(f"{path} is not an ontosim store. Name another file as the store.")
        if not path.is_file():
            raise foreign
        try:
            address = f"{path.resolve().as_uri()}?mode=ro"
            self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise StoreError(f"Cannot open {path}: {error}. Check its permissions.") from error
        if self.query("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise foreign
        self.query("PRAGMA cache_size = -32000")
        self.version = self.query("PRAGMA user_version")[0][0]
        if self.version > FORMAT_VERSION:
            raise StoreError(
                f"{path} has format version {self.version}, newer than the {FORMAT_VERSION} that "
                "this ontosim reads. Upgrade ontosim."
            )
        self.ontologies = {
            row[1]: StoredOntology(self, *row)
            for row in self.query(
                "SELECT id, name, format, source, version, licence, concepts, edges, depth,"
                " fingerprint FROM ontology ORDER BY id"
            )
        }

    def query(self, statement: str, *values: object) -> list[tuple]:
        try:
            with self._lock:
                return self._connection.execute(statement, values).fetchall()
        except sqlite3.ProgrammingError as error:
            raise StoreError(f"The store {self.path} is closed. Open it again.") from error
        except sqlite3.DatabaseError as error:
            raise self.damaged(str(error)) from error

    def damaged(self, cause: str) -> StoreError:
        return StoreError(
            f"{self.path} is damaged or is not an ontosim store ({cause}). "
            "Restore it, or move it away and build again."
        )

    def close(self) -> None:
        self._connection.close()


@dataclass(eq=False)
class StoredOntology:
    """One ontology's rows and arrays. Concepts and nodes go by their numbers here."""

    _database: Database
    _id: int
    name: str
    format: str
    source: str
    version: str
    licence: str
    concept_count: int
    edge_count: int
    depth: int
    fingerprint: str
    _ic: dict[str, np.ndarray] = field(default_factory=dict)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy.from_arrays(self._arrays("name NOT LIKE ?", f"{IC_PREFIX}%"))

    @cached_property
    def ic_names(self) -> list[str]:
        rows = self._select("name FROM array", "name LIKE ? ORDER BY rowid", f"{IC_PREFIX}%")
        return [name.removeprefix(IC_PREFIX) for (name,) in rows]

    def ic(self, name: str) -> np.ndarray:
        if name not in self.ic_names:
            raise unknown_choice(f"information content in {self.name}:", name, self.ic_names)
        if name not in self._ic:
            self._ic[name] = self._arrays("name = ?", IC_PREFIX + name)[IC_PREFIX + name]
        return self._ic[name]

    @cached_property
    def concept_numbers(self) -> dict[str, int]:
        return dict(self._select("id, number FROM concept"))

    def concepts(self, numbers: Iterable[int]) -> dict[int, ConceptRow]:
        rows = self._among("number, id, name, types, sources FROM concept", "number", numbers)
        return {
            number: ConceptRow(id_, name, _split(types), _split(sources))
            for number, id_, name, types, sources in rows
        }

    def concept(self, number: int) -> ConceptRow:
        return self.concepts([number])[number]

    def types(self, numbers: Iterable[int]) -> dict[int, str]:
        return dict(self._among("number, types FROM concept", "number", numbers))

    @cached_property
    def concepts_by_type(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, types in self._select("number, types FROM concept", "types != ''"):
            for semantic_type in _split(types):
                found.setdefault(semantic_type, []).append(number)
        return found

    def find_ids(self, ids: Iterable[str]) -> dict[str, list[int]]:
        """The concepts that have these ids, as their own or as alternatives."""
        wanted = list(ids)
        found: dict[str, list[int]] = {}
        for source in (
            "id, number FROM concept INDEXED BY concept_by_id",
            "id, concept FROM alt_id",
        ):
            for id_, number in self._among(source, "id", wanted):
                found.setdefault(id_, []).append(number)
        return found

    def find_names(self, keys: Iterable[str]) -> dict[str, list[NameRow]]:
        found: dict[str, list[NameRow]] = {}
        source = "key, concept, text, rank FROM name INDEXED BY name_by_key"
        for key, *row in self._among(source, "key", keys):
            found.setdefault(key, []).append(NameRow(*row))
        return found

    def concepts_named(self, keys: Iterable[str]) -> dict[str, list[int]]:
        """As `find_names`, but from the index alone, and in its order, which is far quicker."""
        found: dict[str, list[int]] = {}
        source = "key, concept FROM name INDEXED BY name_by_key"
        for key, concept in self._among(source, "key", sorted(keys)):
            found.setdefault(key, []).append(concept)
        return found

    def names_of(self, concept: int) -> list[NameRow]:
        rows = self._select("concept, text, rank FROM name", "concept = ? ORDER BY rank", concept)
        return [NameRow(*row) for row in rows]

    def names_starting(self, prefix: str, limit: int) -> list[NameRow]:
        rows = self._select(
            "concept, text, rank FROM name INDEXED BY name_by_key",
            "key >= json_extract(?2, '$') AND key < json_extract(?2, '$') || char(1114111)"
            " ORDER BY key LIMIT ?3",
            json.dumps(prefix),
            limit,
        )
        return [NameRow(*row) for row in rows]

    def all_names(self) -> Iterator[NameRow]:
        for start in range(0, self.concept_count, 20_000):
            between = "concept >= ? AND concept < ? ORDER BY concept, text"
            rows = self._select("concept, text, rank FROM name", between, start, start + 20_000)
            yield from map(NameRow._make, rows)

    def alt_ids_of(self, concept: int) -> list[str]:
        return [id_ for (id_,) in self._select("id FROM alt_id", "concept = ?", concept)]

    def nodes(self, numbers: Iterable[int]) -> dict[int, NodeRow]:
        rows = self._among("number, key, concept, label FROM node", "number", numbers)
        concepts = self.concepts(row[2] for row in rows if row[2] is not None)
        return {
            number: NodeRow(key, key, label)
            if concept is None
            else NodeRow(key, concepts[concept].id, concepts[concept].name)
            for number, key, concept, label in rows
        }

    def hierarchical_edges(self) -> list[tuple[str, str, str, str, str]]:
        """Child, parent, relation, source and attribute, as they were loaded."""
        return self._select("child, parent, relation, source, attribute FROM edge", "hierarchical")

    def dropped_edges(self) -> list[tuple[str, str]]:
        return self._select("child, parent FROM dropped_edge")

    def describe(self) -> dict[str, Any]:
        return {
            "format": self.format,
            "source": self.source,
            "version": self.version,
            "licence": self.licence,
            "concepts": self.concept_count,
            "edges": self.edge_count,
            "depth": self.depth,
            "ic": self.ic_names,
            "fingerprint": self.fingerprint,
            "dropped_edges": self.dropped_edges(),
        }

    def _select(self, source: str, condition: str = "1", *values: object) -> list:
        statement = f"SELECT {source} WHERE ontology = ? AND {condition}"
        return self._database.query(statement, self._id, *values)

    def _among(self, source: str, column: str, values: Iterable[object]) -> list:
        return self._select(source, f"{column} {_AMONG}", json.dumps(list(values), default=int))

    def _arrays(self, condition: str, value: str) -> dict[str, np.ndarray]:
        arrays = {}
        rows = self._select("name, dtype, crc32, data FROM array", condition, value)
        for name, dtype, checksum, data in rows:
            # Kernels do not check bounds, so a flipped bit must stop here.
            if zlib.crc32(data) != checksum:
                raise self._database.damaged(f"wrong checksum for {name} of {self.name}")
            arrays[name] = np.frombuffer(data, dtype)
        return arrays


def _split(joined: str) -> list[str]:
    return joined.split("|") if joined else []
