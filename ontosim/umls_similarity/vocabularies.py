"""What the program asks of its database, answered from a stored UMLS or another ontology."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from concept_mapper.text.ids import id_spellings
from loaders.umls.relations import MAPPING, MAPPING_ATTRIBUTES, UPWARD
from loaders.umls.selection import Selection, root_code
from ontology_store.errors import InputError
from ontology_store.graph.cycles import edges_closing_cycles
from ontology_store.reader import StoredOntology
from ontology_store.records import Rank, name_key
from ontosim.umls_similarity.files import DEFAULT_CONFIG, Config
from ontosim.umls_similarity.hierarchy import OUTSIDE, Hierarchy

ROOT = "C0000000"
_CUI = re.compile(r"C[0-9]{7}")
# The rows of MRREL that each of the store's relations stands for
_BOTH_WAYS = {"PAR": ("PAR", "CHD"), "RB": ("RB", "RN"), MAPPING: ("RB", "RN")}
_Edges = dict[str, list[tuple[str, str]]]  # each source's (child, parent) CUIs


class Sense(NamedTuple):
    id: str
    name: str  # as it is printed: a term as typed, or a CUI's preferred name
    nodes: list[int]


class Vocabulary(Protocol):
    hierarchy: Hierarchy

    def senses(self, item: str) -> list[Sense]:
        """What a term or CUI stands for, in the order of ids."""

    def nodes(self, ids: Collection[str]) -> dict[str, list[int]]:
        """The nodes of those ids that are in the hierarchy."""


def open_vocabulary(stored: StoredOntology, config: Config | None) -> Vocabulary:
    if stored.format == "umls":
        return Metathesaurus(stored, config or DEFAULT_CONFIG)
    if config and not config.sources.values <= {"MSH"}:
        raise InputError(
            f"{stored.name} is not UMLS, so it has no such SAB. Run: ontosim build umls"
        )
    return OtherOntology(stored)


def is_cui(item: str) -> bool:
    return _CUI.fullmatch(item) is not None


def _with_id(stored: StoredOntology, item: str) -> list[int]:
    spellings = list(id_spellings(item))
    found = stored.find_ids(spellings)
    return next((found[id_] for id_ in spellings if id_ in found), [])


class Metathesaurus:
    """A node is a CUI, numbered in order. A retired CUI is not followed."""

    def __init__(self, stored: StoredOntology, config: Config) -> None:
        self._stored = stored
        self._config = config
        loaded = Selection.from_description(stored.source)
        self._check_loaded(loaded)
        edges = self._edges()
        if not edges:
            raise InputError(f"The config chooses no link of {stored.name}. Check its lines.")
        roots = {}
        for source in filter(config.sources.allows, loaded.sources):
            if root := self._root_of(source):
                roots[source] = root
            elif source in edges:
                roots[source] = root_code(source)  # a subset may lack the root's rows
        ends = chain.from_iterable(chain.from_iterable(edges.values()))
        cuis = sorted({*ends, *roots.values()})
        self._numbers = {cui: number for number, cui in enumerate([*cuis, ROOT])}
        self.hierarchy = self._hierarchy(cuis, edges, roots)

    def senses(self, item: str) -> list[Sense]:
        if is_cui(item):
            concepts = self._stored.concepts(self._stored.find_ids([item]).get(item, ()))
            name = next((row.name for row in concepts.values() if row.id == item), "")
            return [Sense(item, name, [self._number(item)])]
        cuis = set()
        for row in self._stored.find_names([name_key(item)]).get(name_key(item), ()):
            concept = self._stored.concept(row.concept)
            # A store of format 1 knows only the concept's sources.
            sources = row.sources.split("|") if row.sources else concept.sources
            in_sources = any(map(self._config.sources.allows, sources))
            if in_sources and row.text.casefold() == item.casefold():
                cuis.add(concept.id)
        if not cuis:  # the Perl program takes no codes, but programs written for 0.1 pass them
            coded = self._stored.concepts(_with_id(self._stored, item))
            cuis = {row.id for row in coded.values()}
        return [Sense(cui, item, [self._number(cui)]) for cui in sorted(cuis)]

    def nodes(self, ids: Collection[str]) -> dict[str, list[int]]:
        return {cui: [self._number(cui)] for cui in ids if self._number(cui) in self.hierarchy}

    def _number(self, cui: str) -> int:
        """A CUI outside the hierarchy gets a number past the root's."""
        return self._numbers.setdefault(cui, len(self._numbers))

    def _hierarchy(self, cuis: list[str], edges: _Edges, roots: dict[str, str]) -> Hierarchy:
        """C0000000 is above each source's root, and a parentless CUI hangs under its source's."""
        hang_under = np.full(len(cuis), OUTSIDE)
        numbered = []
        for source in sorted(edges, reverse=True):  # so that the first by name prevails
            ends = [self._numbers[cui] for edge in edges[source] for cui in edge]
            hang_under[ends] = self._numbers[roots[source]]
            numbered.append(np.array(ends))
        tops = [self._numbers[root] for root in roots.values()]
        hang_under[tops] = self._numbers[ROOT]
        links = np.unique(np.concatenate(numbered).reshape(-1, 2), axis=0)
        links = links[~np.isin(links[:, 0], tops)]
        return Hierarchy(links, hang_under, edges_closing_cycles(links, cuis))

    def _check_loaded(self, loaded: Selection) -> None:
        if others := self._config.relations.required - UPWARD.keys():
            raise InputError(
                f"The config includes {', '.join(sorted(others))}, which makes no hierarchy. "
                f"Choose from {', '.join(UPWARD)}."
            )
        missing = set(self._config.sources.required - loaded.sources)
        for relation in self._config.relations.required:
            if set(_BOTH_WAYS[UPWARD[relation]]).isdisjoint(loaded.relations):
                missing.add(relation)
        if missing:
            raise InputError(
                f"The config includes {', '.join(sorted(missing))}, which {self._stored.name} was "
                "built without. Give another --config (the default is MSH with PAR and CHD), or "
                "run 'ontosim build umls' with the same --sab and --rel."
            )

    def _edges(self) -> _Edges:
        is_wanted = cache(self._is_wanted)
        edges = defaultdict(list)
        for edge in self._stored.edges():
            if is_wanted(edge.source, edge.relation, edge.attribute):
                edges[edge.source].append((edge.child, edge.parent))
        return edges

    def _is_wanted(self, source: str, relation: str, attribute: str) -> bool:
        attributes = MAPPING_ATTRIBUTES if relation == MAPPING else attribute.split("|")
        return (
            relation in _BOTH_WAYS
            and self._config.sources.allows(source)
            and self._config.relations.allows(*_BOTH_WAYS[relation])
            and self._config.attributes.allows(*attributes)
        )

    def _root_of(self, source: str) -> str | None:
        found = self._stored.find_ids([root_code(source)]).get(root_code(source))
        return self._stored.concept(found[0]).id if found else None


class OtherOntology:
    """Its own taxonomy under C0000000. A concept may have several nodes, as in MeSH's tree."""

    def __init__(self, stored: StoredOntology) -> None:
        self._stored = stored
        taxonomy = stored.taxonomy
        edges = np.column_stack([taxonomy.parents.rows(), taxonomy.parents.values])
        hang_under = np.full(taxonomy.size, OUTSIDE)
        hang_under[edges] = taxonomy.size
        self.hierarchy = Hierarchy(edges, hang_under)

    def senses(self, item: str) -> list[Sense]:
        concepts = self._stored.concepts(_with_id(self._stored, item) or self._with_name(item))
        return sorted(
            Sense(row.id, row.name if is_cui(item) else item, self._nodes_of(number))
            for number, row in concepts.items()
        )

    def nodes(self, ids: Collection[str]) -> dict[str, list[int]]:
        nodes = {id_: self._nodes_of(found[0]) for id_, found in self._stored.find_ids(ids).items()}
        return {id_: own for id_, own in nodes.items() if own[0] in self.hierarchy}

    def _with_name(self, item: str) -> list[int]:
        rows = self._stored.find_names([name_key(item)]).get(name_key(item), [])
        rows = [row for row in rows if row.rank != Rank.NARROWER]
        trusted = max(min((row.rank for row in rows), default=0), Rank.SYNONYM)
        return [row.concept for row in rows if row.rank <= trusted]

    def _nodes_of(self, concept: int) -> list[int]:
        return self._stored.taxonomy.concept_nodes.row(concept).tolist()
