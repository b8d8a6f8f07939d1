"""A measure as the concept queries use it: on resolved terms, with concepts in its answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from measures.protocol import Measure
from ontology_store.arrays.ragged import Ragged
from ontosim.concepts.hierarchy import Hierarchy
from ontosim.concepts.resolved import Resolved
from ontosim.concepts.results import Concept, ConceptExplanation

_CONCEPTS_AT_ONCE = 200_000


class TermMeasure(ABC):
    """What it gives a term that is not `scorable` has no meaning."""

    reads_words = False

    @abstractmethod
    def pairs(self, a: Resolved, b: Resolved) -> np.ndarray: ...

    @abstractmethod
    def against(self, b: Resolved) -> Callable[[Resolved], np.ndarray]:
        """A function that gives the matrix of any terms against `b`, which is prepared once."""

    @abstractmethod
    def explain(self, a: Resolved, b: Resolved) -> ConceptExplanation: ...

    @abstractmethod
    def nearest(self, term: Resolved, candidates: np.ndarray, k: int) -> dict[int, float]:
        """The scores of the best k of these concepts, best first."""

    def scorable(self, terms: Resolved) -> np.ndarray:
        return terms.scorable(self.reads_words)

    def matrix_against(self, b: Resolved) -> Callable[[Resolved], np.ndarray]:
        """As `against`, with NaN where there is no score."""
        matrix, unscorable = self.against(b), np.flatnonzero(~self.scorable(b))

        def with_gaps(a: Resolved) -> np.ndarray:
            scores = matrix(a)
            scores[~self.scorable(a)] = scores[:, unscorable] = np.nan
            return scores

        return with_gaps

    def best_matches(self, terms: Resolved, columns: np.ndarray) -> Callable[[Ragged], np.ndarray]:
        """A function that gives groups' best score with each column. Both list rows of `terms`."""
        matrix = self.against(terms[columns])
        return lambda groups: np.stack(
            [matrix(terms[groups.row(row)]).max(axis=0) for row in range(groups.size)]
        )


class HierarchyMeasure(TermMeasure):
    def __init__(self, hierarchy: Hierarchy, measure: Measure) -> None:
        self._hierarchy, self._measure = hierarchy, measure

    def pairs(self, a: Resolved, b: Resolved) -> np.ndarray:
        return self._measure.pairs(a.nodes, b.nodes)

    def against(self, b: Resolved) -> Callable[[Resolved], np.ndarray]:
        matrix = self._measure.against(b.nodes)
        return lambda a: matrix(a.nodes)

    def best_matches(self, terms: Resolved, columns: np.ndarray) -> Callable[[Ragged], np.ndarray]:
        # A set of nodes already scores the best of its members.
        matrix = self._measure.against(terms.nodes.take(columns))
        return lambda groups: matrix(terms.nodes.unite(groups))

    def explain(self, a: Resolved, b: Resolved) -> ConceptExplanation:
        ancestor, path = self._hierarchy.route(self._measure, a.nodes.values, b.nodes.values)
        senses: list[Concept | None] = (
            [path[0], path[-1]] if path else [next(iter(side.concepts(0)), None) for side in (a, b)]
        )
        return ConceptExplanation(float(self.pairs(a, b)[0]), ancestor, path, senses)

    def nearest(self, term: Resolved, candidates: np.ndarray, k: int) -> dict[int, float]:
        return best_of(candidates, self.to_concepts(term, candidates), k)

    def to_concepts(self, term: Resolved, concepts: np.ndarray) -> np.ndarray:
        concept_nodes, scores = term.stored.taxonomy.concept_nodes, np.empty(len(concepts))
        for start in range(0, len(concepts), _CONCEPTS_AT_ONCE):
            part = concepts[start : start + _CONCEPTS_AT_ONCE]
            partners = Ragged.from_lengths(np.array([len(part)]), part)
            found = self._measure.one_to_many(term.nodes, concept_nodes, partners)
            scores[start : start + len(part)] = found
        return scores


def best_of(numbers: np.ndarray, scores: np.ndarray, k: int) -> dict[int, float]:
    """The k best, best first. Equal scores keep their order."""
    least = np.partition(scores, -k)[-k] if k < len(scores) else -np.inf
    good = np.flatnonzero(scores >= least)
    best = good[np.argsort(-scores[good], kind="stable")[:k]]
    return dict(zip(numbers[best].tolist(), scores[best].tolist(), strict=True))
