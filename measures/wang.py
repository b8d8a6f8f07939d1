"""Wang et al. (2007).

An ancestor's value to a node is the best product of edge weights on the way up. Two nodes score
the sum of their values over their common ancestors, over the sum of all their values. A root that
is no concept does not count, as in the paper, whose example would otherwise gain a virtual one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from measures.protocol import Measure, MeasureInputs, Route
from ontology_store.arrays.kernel import Kernel
from ontology_store.arrays.ragged import Ragged, offsets_of
from ontology_store.graph.taxonomy import NO_CONCEPT

IS_A_WEIGHT, PART_OF_WEIGHT = 0.8, 0.6
_STEPS_PER_PAIR = 30


class Ancestry(NamedTuple):
    """Sets of nodes, and the ancestors of each distinct node in them."""

    sets: Ragged  # of rows of `ancestors`
    ancestors: Ragged  # ascending
    values: np.ndarray  # for each of `ancestors.values`
    totals: np.ndarray  # of each row's values


class Wang(Measure):
    def __init__(self, inputs: MeasureInputs) -> None:
        taxonomy, edges = inputs.taxonomy, inputs.typed_edges()
        self._taxonomy, self._is_a_alone = taxonomy, edges is None
        self._counts = (taxonomy.depth > 1) | (taxonomy.owner != NO_CONCEPT)
        self._parents = edges.parents if edges else taxonomy.parents
        is_a = edges.is_a if edges else np.ones(len(self._parents.values), bool)
        self._weights = np.where(is_a, IS_A_WEIGHT, PART_OF_WEIGHT)

    def pairs(self, a: Ragged, b: Ragged) -> np.ndarray:
        spans = np.arange(a.size + 1)
        return _score(self._ancestry(a), self._ancestry(b), spans[:-1], spans)

    def one_to_many(self, a: Ragged, b: Ragged, partners: Ragged) -> np.ndarray:
        others, spans = self._ancestry(b.take(partners.values)), partners.offsets
        return _score(self._ancestry(a), others, spans[:-1], spans)

    def against(self, b: Ragged) -> Callable[[Ragged], np.ndarray]:
        columns = self._ancestry(b)

        def matrix(a: Ragged) -> np.ndarray:
            firsts, spans = np.zeros(a.size, np.int64), np.arange(a.size + 1) * b.size
            return _score(self._ancestry(a), columns, firsts, spans).reshape(a.size, b.size)

        return matrix

    def route(self, a: np.ndarray, b: np.ndarray) -> Route | None:
        """Between the best two nodes, through the ancestor that gives most to their score."""
        scores = self.matrix(Ragged.singletons(a), Ragged.singletons(b))
        if not scores.any():
            return None
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        left, right = self._values_of(a[row]), self._values_of(b[column])
        ancestor = max(sorted(left.keys() & right), key=lambda node: left[node] + right[node])
        up, down = self._way_up(int(a[row]), ancestor), self._way_up(int(b[column]), ancestor)
        return Route(ancestor, up + down[-2::-1])

    def _ancestry(self, sets: Ragged) -> Ancestry:
        nodes, rows = np.unique(sets.values, return_inverse=True)
        ancestors, values = self._from_taxonomy(nodes) if self._is_a_alone else self._climb(nodes)
        counts = self._counts[ancestors.values]
        ancestors, values = ancestors.where(counts), values[counts]
        totals = np.bincount(ancestors.rows(), values, len(nodes)).astype(np.float64)
        return Ancestry(Ragged(sets.offsets, rows.astype(np.uint32)), ancestors, values, totals)

    def _from_taxonomy(self, nodes: np.ndarray) -> tuple[Ragged, np.ndarray]:
        offsets, links = self._taxonomy.ancestors.locate(nodes)
        powers = IS_A_WEIGHT ** np.arange(self._taxonomy.depth.max())
        values = powers[self._taxonomy.distances[links]]
        return Ragged(offsets, self._taxonomy.ancestors.values[links]), values

    def _climb(self, nodes: np.ndarray) -> tuple[Ragged, np.ndarray]:
        """All the nodes go up an edge at a time, for as long as some value improves.

        A key is a row in its high half and an ancestor in its low half. Cycles do no harm.
        """
        keys, values = np.arange(len(nodes)) << 32 | nodes, np.ones(len(nodes))
        improved = np.ones(len(nodes), bool)
        while improved.any():
            offsets, edges = self._parents.locate(keys[improved] & 0xFFFFFFFF)
            starts = np.repeat(np.flatnonzero(improved), np.diff(offsets))
            known = len(keys)
            keys = np.concatenate([keys, keys[starts] >> 32 << 32 | self._parents.values[edges]])
            values = np.concatenate([values, values[starts] * self._weights[edges]])
            order = np.lexsort((-values, keys))
            best = order[np.diff(keys[order], prepend=-1) != 0]
            keys, values, improved = keys[best], values[best], best >= known
        offsets = offsets_of(np.bincount(keys >> 32, minlength=len(nodes)))
        return Ragged(offsets, keys.astype(np.uint32)), values

    def _values_of(self, node: int) -> dict[int, float]:
        found = self._ancestry(Ragged.singletons(np.array([node])))
        return dict(zip(found.ancestors.values.tolist(), found.values.tolist(), strict=True))

    def _way_up(self, node: int, ancestor: int) -> list[int]:
        path = [node]
        while path[-1] != ancestor:
            _, edges = self._parents.locate(np.array(path[-1:]))
            parents = self._parents.values[edges].tolist()
            values = [self._values_of(parent).get(ancestor, 0) for parent in parents]
            path.append(parents[np.argmax(self._weights[edges] * values)])
        return path


def _score(a: Ancestry, b: Ancestry, firsts: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Set i of `a` against the sets of `b` from firsts[i] on, as many as fill span i."""
    steps = spans[-1] * _STEPS_PER_PAIR
    return KERNEL.run(a.sets.size, steps, (a, b, firsts, spans), np.empty(spans[-1]))


def _between_nodes(a: Ancestry, x: int, b: Ancestry, y: int) -> float:
    i, j, shared = a.ancestors.offsets[x], b.ancestors.offsets[y], 0.0
    while i < a.ancestors.offsets[x + 1] and j < b.ancestors.offsets[y + 1]:
        left, right = a.ancestors.values[i], b.ancestors.values[j]
        if left == right:
            shared += a.values[i] + b.values[j]
        i += left <= right
        j += right <= left
    return shared / (a.totals[x] + b.totals[y])


def wang(
    start: int,
    stop: int,
    a: Ancestry,
    b: Ancestry,
    firsts: np.ndarray,
    spans: np.ndarray,
    _: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(start, stop):
        for place in range(spans[row], spans[row + 1]):
            column, best = firsts[row] + place - spans[row], 0.0
            for x in range(a.sets.offsets[row], a.sets.offsets[row + 1]):
                for y in range(b.sets.offsets[column], b.sets.offsets[column + 1]):
                    best = max(best, _between_nodes(a, a.sets.values[x], b, b.sets.values[y]))
            out[place] = best


KERNEL = Kernel(wang, _between_nodes)
