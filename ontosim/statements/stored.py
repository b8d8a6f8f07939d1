"""A reader over a store, whose ontologies are the concepts that statements ask about."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ontology_store.reader import StoredOntology
from ontosim.concepts.mapping import GUESSES
from ontosim.concepts.mentions import Mention, find_mentions
from ontosim.concepts.ontologies import Ontologies
from ontosim.statements.reader import StatementReader
from ontosim.statements.records import ConceptSpan

LEAST_CONFIDENCE = 0.5  # of a mention that may stand for a synonym
# MeSH's anatomy, organisms, diseases, chemicals and procedures. Its other trees are more mixed.
_MESH_CATEGORIES = "ABCDE"
_TREE_NUMBER = re.compile(r"[A-Z]\d\d(?!\d)")
_MESH_DRUG_CLASSES, _MESH_MENTAL_DISORDERS, _MESH_BODY_REGIONS = "D27", "F03", "A01"
_MESH_PROTEINS, _GENE = {"D06", "D08", "D12", "D23"}, "gene"
_MOST_FORMS_OF_A_PROTEIN = 2


def statement_reader(ontologies: Ontologies) -> StatementReader:
    """With the store's concepts, if there is a store, and its user's cues."""
    return StatementReader(StoredConcepts(ontologies), ontologies.cues)


def with_contexts(
    ontologies: Ontologies, texts: Sequence[str], mentions: Sequence[Sequence[Mention]]
) -> list[list[Mention]]:
    reader, result = statement_reader(ontologies), []
    for text, found in zip(texts, mentions, strict=True):
        contexts = reader.contexts(text, [(mention.start, mention.end) for mention in found])
        result.append([replace(m, context=c) for m, c in zip(found, contexts, strict=True)])
    return result


def statement_notices(ontologies: Ontologies) -> list[str]:
    if StoredConcepts(ontologies).is_available:
        return []
    return [
        "With no ontology in a store, synonyms are not known to conflicts and duplicates. "
        "Run: ontosim build starter"
    ]


class _Place(NamedTuple):
    stored: StoredOntology
    number: int
    ancestors: frozenset[int]  # with itself, and the classes of its actions


class StoredConcepts:
    """A concept goes by its ontology and id: "mesh D001241". The store opens on first need."""

    def __init__(self, ontologies: Ontologies) -> None:
        self._ontologies = ontologies
        self._place = lru_cache(maxsize=10_000)(self._look_up)
        self._sorts = lru_cache(maxsize=10_000)(_sorts)

    @cached_property
    def is_available(self) -> bool:
        return self._ontologies.exists() and bool(self._ontologies.linker.default_ontologies())

    def mentions(self, texts: Sequence[str]) -> list[list[ConceptSpan]]:
        if not texts or not self.is_available:
            return [[] for _ in texts]
        setup = self._ontologies.link_setup(None, "dictionary")
        linked = find_mentions(self._ontologies.linker, texts, setup)
        return [list(map(_span, found)) for found in linked]

    def is_broader(self, concept: str, other: str) -> bool:
        ours, theirs = self._place(concept), self._place(other)
        return concept != other and ours.stored is theirs.stored and ours.number in theirs.ancestors

    def are_alternatives(self, concept: str, other: str) -> bool:
        if concept == other or self.is_broader(concept, other) or self.is_broader(other, concept):
            return False
        ours, theirs = self._place(concept), self._place(other)
        sorts = self._sorts(ours.stored, ours.number)
        return not sorts.isdisjoint(self._sorts(theirs.stored, theirs.number))

    def _look_up(self, concept: str) -> _Place:
        name, id_ = concept.rsplit(" ", 1)
        stored = self._ontologies.stored(name)
        actions = [r.object for r in stored.relations_from([id_]) if "action" in r.relation]
        numbers, taxonomy = stored.find_ids([id_, *actions]), stored.taxonomy
        nodes = taxonomy.concept_nodes.take(np.concatenate(list(numbers.values()))).values
        ancestors = taxonomy.owner[taxonomy.ancestors.take(nodes).values]
        return _Place(stored, numbers[id_][0], frozenset(ancestors.tolist()))


def _span(mention: Mention) -> ConceptSpan:
    concept = f"{mention.ontologies[0]} {mention.ids[0]}"
    is_sure = mention.match not in GUESSES and mention.confidence >= LEAST_CONFIDENCE
    return ConceptSpan(mention.start, mention.end, concept, is_sure)


def _sorts(stored: StoredOntology, number: int) -> frozenset[str]:
    if stored.name == "genes":
        return frozenset([_GENE])
    if stored.format != "mesh":
        return frozenset(stored.concept(number).types or [stored.name])
    nodes = stored.taxonomy.concept_nodes.row(number).tolist()
    trees = {number[:3] for number in _tree_numbers(stored, nodes)}
    if not trees:  # a supplementary record: a chemical, a rare disease or an organism
        return frozenset("BCD")
    # The tree does not say which drugs a class holds, so a class is no alternative to a drug.
    if _MESH_DRUG_CLASSES in trees:
        return frozenset([_MESH_DRUG_CLASSES])
    sorts = set(map(_mesh_sort, trees))
    # One protein is an alternative to a gene. A family of them may hold it.
    if trees & _MESH_PROTEINS:
        parents = stored.taxonomy.parents
        links = np.flatnonzero(parents.values == nodes[0])
        children = (parents.offsets.searchsorted(links, "right") - 1).tolist()
        if len(_tree_numbers(stored, children)) <= _MOST_FORMS_OF_A_PROTEIN:
            sorts.add(_GENE)
    return frozenset(sorts)


def _tree_numbers(stored: StoredOntology, nodes: Sequence[int]) -> list[str]:
    return [row.key for row in stored.nodes(nodes).values() if _TREE_NUMBER.match(row.key)]


def _mesh_sort(tree: str) -> str:
    if tree == _MESH_MENTAL_DISORDERS:
        return "C"
    # Nor does it say which organs a region of the body holds.
    return tree[0] if tree[0] in _MESH_CATEGORIES and tree != _MESH_BODY_REGIONS else tree
