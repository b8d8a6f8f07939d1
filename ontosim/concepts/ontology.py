"""One ontology of a store, and the concept queries on it."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from measures.concepts import measure_row
from measures.groups import AGGREGATES
from ontology_store.errors import InputError, unknown_choice
from ontology_store.reader import StoredOntology
from ontosim.concepts import graph, lookup, sets
from ontosim.concepts.hierarchy import Hierarchy
from ontosim.concepts.linker import type_members
from ontosim.concepts.mapping import DEFAULT_K, DEFAULT_MIN_CONFIDENCE, TermMapping
from ontosim.concepts.ranking import Ranker
from ontosim.concepts.resolved import Resolved, Terms, resolve
from ontosim.concepts.results import (
    Concept,
    ConceptDetails,
    ConceptExplanation,
    Neighbour,
    RankedSet,
    Relative,
)
from ontosim.concepts.term_measure import HierarchyMeasure, TermMeasure
from ontosim.concepts.terms import TermResolver
from ontosim.support.sequences import by_position, is_missing, listed, texts_of

if TYPE_CHECKING:
    import networkx

_CELLS_AT_ONCE = 2_000_000


class Ontology:
    """Terms are names or ids. `ic` names a table of information content, from `ic_names`.

    `encoder` names the sentence encoder of the measure `related`, on the hub or as a folder.
    """

    def __init__(
        self,
        hierarchy: Hierarchy,
        resolver: TermResolver,
        store: Mapping[str, "Ontology"],
        all_stored: Mapping[str, StoredOntology],
    ) -> None:
        stored = hierarchy.stored
        self.name, self.source = stored.name, stored.source
        self.version, self.licence = stored.version, stored.licence
        self._hierarchy, self._stored = hierarchy, stored
        self._resolver, self._store, self._all_stored = resolver, store, all_stored
        self._related: dict[str | None, TermMeasure] = {}
        self._rankers: dict[str, Ranker] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.getitem, (self._store, self.name)

    def __repr__(self) -> str:
        return f"<Ontology {self.name} {self.version}>"

    @property
    def ic_names(self) -> list[str]:
        return list(self._stored.ic_names)

    @property
    def annotation_names(self) -> list[str]:
        """What `rank` can rank against."""
        return list(self._stored.annotation_counts)

    def notices(self, measures: Sequence[str]) -> list[str]:
        """What these measures lack here, and would have after a rebuild."""
        lacking = {"related": "definitions and drug classes"}
        if self._stored.format == "obo":
            lacking["wang"] = "part-of edges"
        return [
            f"ontosim 0.1 built {self.name} without the {lacking[measure]} that {measure} uses. "
            "Build it again to add them."
            for measure in measures
            if measure in lacking and self._stored.built_in_format_1
        ]

    def resolve(
        self,
        terms: Terms,
        *,
        approximate: bool = False,
        allow_unknown: bool = False,
        allow_words: bool = False,
    ) -> Resolved:
        """An unknown term is an error, or with `allow_unknown` scores NaN, as a missing value does.

        With `approximate`, the linker's near match is tried first. With `allow_words`, a term that
        names no concept is kept for `related`, which scores its words; an unknown id is not.
        """
        if isinstance(terms, Resolved):
            if terms.stored.fingerprint != self._stored.fingerprint:
                raise InputError(
                    f"These terms were not resolved in {self.name}. Resolve them here."
                )
            return terms
        return resolve(
            self._stored,
            self._resolver,
            [terms] if isinstance(terms, str) else list(by_position(terms)),
            approximate=approximate,
            allow_unknown=allow_unknown,
            allow_words=allow_words,
        )

    def similarity(
        self,
        a: str,
        b: str,
        measure: str = "path",
        *,
        ic: str = "seco",
        scaled: bool = False,
        encoder: str | None = None,
    ) -> float:
        return float(self.pairs([a], [b], measure, ic=ic, scaled=scaled, encoder=encoder)[0])

    def pairs(
        self,
        a: Terms,
        b: Terms,
        measure: str = "path",
        *,
        ic: str = "seco",
        scaled: bool = False,
        encoder: str | None = None,
    ) -> np.ndarray:
        """The score of each term of `a` with the term of `b` in the same place."""
        chosen = self._measure(measure, ic, scaled, encoder)
        a, b = self._resolve_for(measure, a), self._resolve_for(measure, b)
        if len(a) != len(b):
            raise InputError(
                f"pairs got {len(a)} and {len(b)} terms. Give equal numbers, or use matrix."
            )
        scores = chosen.pairs(a, b)
        scores[~(chosen.scorable(a) & chosen.scorable(b))] = np.nan
        return scores

    def matrix(
        self,
        a: Terms,
        b: Terms,
        measure: str = "path",
        *,
        ic: str = "seco",
        scaled: bool = False,
        encoder: str | None = None,
    ) -> np.ndarray:
        chosen = self._measure(measure, ic, scaled, encoder)
        a, b = self._resolve_for(measure, a), self._resolve_for(measure, b)
        return chosen.matrix_against(b)(a)

    def matrix_rows(
        self,
        a: Terms,
        b: Terms,
        measure: str = "path",
        *,
        ic: str = "seco",
        scaled: bool = False,
        encoder: str | None = None,
    ) -> Iterator[np.ndarray]:
        """The rows of `matrix`, of which only a few are held at once."""
        chosen = self._measure(measure, ic, scaled, encoder)
        left, right = self._resolve_for(measure, a), self._resolve_for(measure, b)
        matrix, step = chosen.matrix_against(right), _CELLS_AT_ONCE // (len(right) + 1) + 1
        return (row for i in range(0, len(left), step) for row in matrix(left[i : i + step]))

    def explain(
        self,
        a: str | Resolved,
        b: str | Resolved,
        measure: str = "path",
        *,
        ic: str = "seco",
        scaled: bool = False,
        encoder: str | None = None,
    ) -> ConceptExplanation:
        chosen = self._measure(measure, ic, scaled, encoder)
        return chosen.explain(self._one(a, measure), self._one(b, measure))

    def nearest(
        self,
        term: str | Resolved,
        k: int = 10,
        measure: str = "path",
        *,
        within: str | None = None,
        types: Sequence[str] = (),
        ic: str = "seco",
        encoder: str | None = None,
    ) -> list[Neighbour]:
        """The k closest other concepts, from a scan of all. `within` names a branch's top."""
        _check_k(k)
        chosen, query = self._measure(measure, ic, False, encoder), self._one(term, measure)
        wanted = np.ones(self._stored.concept_count, bool)
        if within is not None:
            wanted &= graph.concepts_of(self._stored.taxonomy, graph.branch(self._one(within)))
        if types:
            members = type_members([self._stored], listed(types))
            wanted &= np.isin(np.arange(len(wanted)), list(members[0]))
        wanted[query.numbers.values] = False
        best = chosen.nearest(query, np.flatnonzero(wanted), k)
        rows = self._stored.concepts(best)
        return [Neighbour(rows[n].id, rows[n].name, score) for n, score in best.items()]

    def sets(
        self,
        a: Sequence[Terms],
        b: Sequence[Terms] | None = None,
        measure: str = "lin",
        *,
        aggregate: str = "bma",
        ic: str = "seco",
        encoder: str | None = None,
    ) -> np.ndarray:
        """Each set of terms in `a` against each in `b`, or in `a` again. An empty set scores NaN.

        With ic="cohort", information content is counted from these very sets.
        """
        reads_words = measure_row(measure).reads_words
        if aggregate not in AGGREGATES:
            raise unknown_choice("aggregate", aggregate, AGGREGATES)
        if reads_words and aggregate == "simgic":
            raise InputError(f"simgic counts ancestors, and cannot use {measure}. Use bma or max.")
        a = by_position(a)
        given = a if b is None else [*a, *by_position(b)]
        if any(isinstance(terms, str) for terms in given):
            raise InputError("sets takes lists of sets. For one pair, pass [[...]], [[...]].")
        resolved = [self._resolve_for(measure, [] if is_missing(one) else one) for one in given]
        pooled = sets.pool(self._stored, resolved, reads_words)
        values = sets.cohort_ic(pooled) if ic == "cohort" else self._stored.ic(ic)
        if reads_words:
            chosen = self._measure(measure, encoder=encoder)
        else:
            chosen = HierarchyMeasure(
                self._hierarchy, self._hierarchy.measure_with(measure, values)
            )
        left = pooled.sets.take(np.arange(len(a)))
        right = left if b is None else pooled.sets.take(np.arange(len(a), len(given)))
        return sets.compare(pooled.terms, left, right, chosen, aggregate, values)

    def rank(self, terms: Terms, against: str, k: int = 10) -> list[RankedSet]:
        """The k sets of the annotations `against` that match these terms best, such as diseases."""
        _check_k(k)
        if against not in self._rankers:
            self._rankers[against] = Ranker(self._hierarchy, against)
        return self._rankers[against].rank(self.resolve(terms), k)

    def lookup(self, term: str | Resolved, *, ic: str = "seco") -> list[ConceptDetails]:
        """Every concept that the term may mean."""
        return lookup.details(self._hierarchy, self._one(term), ic, self._all_stored.values())

    def ancestors(self, term: str | Resolved) -> list[Relative]:
        """The concepts above the term, nearest first."""
        return graph.ancestors(self._one(term))

    def descendants(self, term: str | Resolved) -> list[Relative]:
        """The concepts under the term, nearest first."""
        return graph.descendants(self._one(term))

    def is_a(self, a: str | Resolved, b: str | Resolved) -> bool:
        """Whether `a` is `b`, or lies under it."""
        return graph.is_a(self._one(a), self._one(b))

    def complete(self, prefix: str, limit: int = 10) -> list[Concept]:
        """Names that start with `prefix`, each with its concept's id, common concepts first."""
        return self._resolver.complete(prefix, limit)

    def map(
        self,
        terms: Iterable[str],
        *,
        k: int = DEFAULT_K,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
        types: Sequence[str] = (),
    ) -> list[TermMapping]:
        """Each term's k likeliest concepts. It has no `best` under `min_confidence`."""
        texts = texts_of([terms] if isinstance(terms, str) else terms)
        return self._resolver.map(texts, k, min_confidence, listed(types))

    def to_networkx(self) -> "networkx.DiGraph":
        """The taxonomy as it is scored, with edges from child to parent.

        Nodes have `id`, `name`, `depth` and `ic`. A MeSH node is a tree position.
        """
        return graph.to_networkx(self._stored)

    def _measure(
        self, name: str, ic: str = "seco", scaled: bool = False, encoder: str | None = None
    ) -> TermMeasure:
        if not measure_row(name).reads_words:
            return HierarchyMeasure(self._hierarchy, self._hierarchy.measure(name, ic, scaled))
        if encoder not in self._related:
            from ontosim.concepts.related.measure import Related

            self._related[encoder] = Related(self._hierarchy, self._all_stored.values(), encoder)
        return self._related[encoder]

    def _resolve_for(self, measure: str, terms: Terms) -> Resolved:
        if measure_row(measure).reads_words:
            return self.resolve(terms, approximate=True, allow_words=True)
        if isinstance(terms, list):  # used at once, so spared the time that a copy takes
            return resolve(self._stored, self._resolver, terms)
        return self.resolve(terms)

    def _one(self, term: str | Resolved, measure: str = "path") -> Resolved:
        resolved = self._resolve_for(measure, term)
        if len(resolved) != 1 or not resolved.scorable(measure_row(measure).reads_words)[0]:
            raise InputError("This takes one known term. Resolve it alone.")
        return resolved


def _check_k(k: int) -> None:
    if k < 1:
        raise InputError(f"k is {k}. Ask for 1 or more.")
