"""Reading a store. This uses sqlite3 alone: importing SQLAlchemy would triple start-up."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ontology_store.connection import Connection
from ontology_store.errors import unknown_choice
from ontology_store.graph.taxonomy import Taxonomy
from ontology_store.records import AnnotationSet, Edge, NameKind, Rank, UserName, name_key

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
    kind: str  # a NameKind
    term_type: str
    sources: str  # joined by "|"


class NodeRow(NamedTuple):
    key: str
    id: str  # the concept's id, or the key where there is no concept
    name: str


class RelationRow(NamedTuple):
    """Its ends are ids. The object may lie outside the ontology."""

    subject: str
    relation: str
    object: str
    hierarchical: bool


class XrefRow(NamedTuple):
    concept: int
    target: str
    match: str  # a Match


class Database(Connection):
    """An open store."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        rows = self.query(
            "SELECT id, name, format, source, version, licence, concepts, edges, depth,"
            f" fingerprint, {self.column('ontology', 'details_digest')} FROM ontology ORDER BY id"
        )
        self.ontologies = {row[1]: StoredOntology(self, *row) for row in rows}


@dataclass(eq=False)
class StoredOntology:
    """One ontology's rows and arrays. Concepts and nodes go by their numbers here."""

    _database: Connection
    _id: int
    name: str
    format: str
    source: str
    version: str
    licence: str
    concept_count: int
    edge_count: int
    depth: int
    fingerprint: str  # of its concepts, names, ids and edges, as they were built
    _details_digest: str
    _ic: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def built_in_format_1(self) -> bool:
        """Such a build has no definitions, cross-references or kinds of name, even if migrated."""
        return not self._details_digest

    @cached_property
    def cache_key(self) -> str:
        """Changes with the fingerprint, and with kinds of name, definitions and users' names."""
        if self.built_in_format_1 and not self.user_names:
            return self.fingerprint
        parts = [self.fingerprint, self._details_digest, self.user_names]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]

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

    def all_concepts(self) -> Iterator[ConceptRow]:
        """In the order of their numbers."""
        source = "id, name, types, sources FROM concept"
        for id_, name, types, sources in self._by_concept(source, "number", "number"):
            yield ConceptRow(id_, name, _split(types), _split(sources))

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
        """Here and below, the user's own names count among the ontology's."""
        wanted = list(keys)
        found = {key: [*self._user_rows[key]] for key in self._user_rows.keys() & wanted}
        source = f"key, {self._name_columns} FROM name INDEXED BY name_by_key"
        for key, *row in self._among(source, "key", wanted):
            found.setdefault(key, []).append(NameRow(*row))
        return found

    def concepts_named(self, keys: Iterable[str]) -> dict[str, list[int]]:
        """As `find_names`, but from the index alone, and in its order, which is far quicker."""
        wanted = sorted(keys)
        found = {
            key: [row.concept for row in self._user_rows[key]]
            for key in self._user_rows.keys() & wanted
        }
        source = "key, concept FROM name INDEXED BY name_by_key"
        for key, concept in self._among(source, "key", wanted):
            found.setdefault(key, []).append(concept)
        return found

    def names_of(self, concept: int) -> list[NameRow]:
        rows = self._select(f"{self._name_columns} FROM name", "concept = ? ORDER BY rank", concept)
        own = [row for row in self.user_names if row.concept == concept]
        return [*map(NameRow._make, rows), *own]

    def names_starting(self, prefix: str, limit: int) -> list[NameRow]:
        rows = self._select(
            f"{self._name_columns} FROM name INDEXED BY name_by_key",
            "key >= json_extract(?2, '$') AND key < json_extract(?2, '$') || char(1114111)"
            " ORDER BY key LIMIT ?3",
            json.dumps(prefix),
            limit,
        )
        own = [row for row in self.user_names if name_key(row.text).startswith(prefix)]
        return [*own, *map(NameRow._make, rows)][:limit]

    def names(self) -> Iterator[NameRow]:
        """By concept, and then the user's own."""
        source = f"{self._name_columns} FROM name"
        yield from map(NameRow._make, self._by_concept(source, "concept", "concept, text"))
        yield from self.user_names

    @cached_property
    def saved_user_names(self) -> list[UserName]:
        """As they were added, though a rebuild may since have dropped their concepts."""
        return [UserName(*row) for row in self._select("text, concept FROM user_name")]

    @cached_property
    def user_names(self) -> list[NameRow]:
        numbers = self.find_ids(name.concept for name in self.saved_user_names)
        return [
            NameRow(number, name.text, Rank.SYNONYM, NameKind.USER, "", "")
            for name in self.saved_user_names
            for number in numbers.get(name.concept, ())
        ]

    @cached_property
    def _user_rows(self) -> dict[str, list[NameRow]]:
        by_key: dict[str, list[NameRow]] = {}
        for row in self.user_names:
            by_key.setdefault(name_key(row.text), []).append(row)
        return by_key

    @cached_property
    def _name_columns(self) -> str:
        details = [self._database.column("name", name) for name in ("kind", "term_type", "sources")]
        return ", ".join(["concept", "text", "rank", *details])

    def definitions(self, numbers: Iterable[int]) -> dict[int, str]:
        """Of those that have one."""
        return dict(self._among("concept, text FROM definition", "concept", numbers))

    def xrefs_of(self, numbers: Iterable[int]) -> list[XrefRow]:
        rows = self._among("concept, target, match FROM xref", "concept", numbers)
        return [XrefRow(*row) for row in rows]

    def find_xrefs(self, targets: Iterable[str]) -> list[XrefRow]:
        source = "concept, target, match FROM xref INDEXED BY xref_by_target"
        return [XrefRow(*row) for row in self._among(source, "target", targets)]

    def relations_from(self, ids: Iterable[str]) -> list[RelationRow]:
        return self._relations("child", ids)

    def relations_to(self, ids: Iterable[str]) -> list[RelationRow]:
        """One pass over all the edges, so ask for many ids at once."""
        return self._relations("parent", ids)

    def relations_named(self, relations: Iterable[str]) -> list[RelationRow]:
        return self._relations("relation", relations)

    def _relations(self, column: str, values: Iterable[str]) -> list[RelationRow]:
        source = "DISTINCT child, relation, parent, hierarchical FROM edge"
        return [
            RelationRow(child, relation, parent, bool(hierarchical))
            for child, relation, parent, hierarchical in self._among(source, column, values)
        ]

    def relation_counts(self, hierarchical: bool) -> dict[str, int]:
        """The relations that made the hierarchy, or the others, each with its number of edges."""
        condition = "hierarchical = ? GROUP BY relation ORDER BY count(*) DESC, relation"
        return dict(self._select("relation, count(*) FROM edge", condition, hierarchical))

    def labels(self, ids: Iterable[str]) -> dict[str, str]:
        """The names of relations' ends, inside the ontology or outside, where they have any."""
        wanted = list(ids)
        outside = self._among("id, name FROM label", "id", wanted)
        inside = self._among("id, name FROM concept INDEXED BY concept_by_id", "id", wanted)
        return dict(outside + inside)

    @cached_property
    def annotation_counts(self) -> dict[str, int]:
        """Each collection of annotation sets, such as "omim", with its number of sets."""
        source = "collection, count(*) FROM annotation_set"
        return dict(self._select(source, "1 GROUP BY collection"))

    def annotations(self, collection: str) -> list[AnnotationSet]:
        if collection not in self.annotation_counts:
            choices = list(self.annotation_counts) or ["(none here)"]
            raise unknown_choice(f"annotations in {self.name}:", collection, choices)
        source = "id, name, members, frequencies, excluded FROM annotation_set"
        rows = self._select(source, "collection = ? ORDER BY number", collection)
        return [AnnotationSet(id_, name, *map(json.loads, lists)) for id_, name, *lists in rows]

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

    def edges(self) -> list[Edge]:
        """All, as they were loaded."""
        source = "child, parent, relation, hierarchical, source, attribute FROM edge"
        return [Edge(*row) for row in self._select(source)]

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
            "hierarchy": self.relation_counts(hierarchical=True),
            "other_relations": self.relation_counts(hierarchical=False),
            "annotations": self.annotation_counts,
            "user_names": len(self.saved_user_names),
        }

    def _select(self, source: str, condition: str = "1", *values: object) -> list:
        statement = f"SELECT {source} WHERE ontology = ? AND {condition}"
        return self._database.query(statement, self._id, *values)

    def _among(self, source: str, column: str, values: Iterable[object]) -> list:
        return self._select(source, f"{column} {_AMONG}", json.dumps(list(values), default=int))

    def _by_concept(self, source: str, column: str, order: str) -> Iterator[tuple]:
        """All the rows, fetched for a few thousand concepts at a time."""
        between = f"{column} >= ? AND {column} < ? ORDER BY {order}"
        for start in range(0, self.concept_count, 20_000):
            yield from self._select(source, between, start, start + 20_000)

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
