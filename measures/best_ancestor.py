"""The measures that are a formula of one common ancestor, the best: all but Wang's."""

import math
from collections.abc import Callable

import numpy as np

from measures import kernels
from measures.protocol import Measure, MeasureInputs, Route
from ontology_store.arrays.ragged import Ragged
from ontology_store.graph.taxonomy import Taxonomy


def path(inputs: MeasureInputs) -> Measure:
    taxonomy = inputs.taxonomy
    ancestors, distances = taxonomy.ancestors, taxonomy.distances
    if inputs.floor > 0:
        near = distances <= min(1 / inputs.floor - 1, distances.max())
        ancestors, distances = ancestors.where(near), distances[near]
    ones = np.ones(taxonomy.size)
    return BestAncestor(taxonomy, kernels.Formula(kernels.PATH, ancestors, distances, ones, ones))


def rada(inputs: MeasureInputs) -> Measure:
    """Rada et al. (1989), as the BIOSSES paper prints it."""
    span = _twice_the_depth(inputs.taxonomy)
    return _measure(kernels.RADA, inputs.taxonomy, span, span - 1 if inputs.scaled else None)


def lch(inputs: MeasureInputs) -> Measure:
    """Leacock and Chodorow (1998)."""
    span = _twice_the_depth(inputs.taxonomy)
    if not inputs.scaled:
        return _measure(kernels.LCH, inputs.taxonomy, span)
    # math.log, as in the kernel, so that a concept with itself is exactly 1.
    spans, which = np.unique(span, return_inverse=True)
    ceiling = np.array([math.log(value) for value in spans])[which]
    return _measure(kernels.LCH, inputs.taxonomy, span, ceiling)


def wup(inputs: MeasureInputs) -> Measure:
    """Wu and Palmer (1994)."""
    return _measure(kernels.WUP, inputs.taxonomy, inputs.taxonomy.depth.astype(np.float64))


def res(inputs: MeasureInputs) -> Measure:
    """Resnik (1995)."""
    ceiling = _greatest_ic(inputs) if inputs.scaled else None
    return _measure(kernels.RES, inputs.taxonomy, inputs.ic, ceiling)


def lin(inputs: MeasureInputs) -> Measure:
    """Lin (1998)."""
    return _measure(kernels.LIN, inputs.taxonomy, inputs.ic)


def jcn(inputs: MeasureInputs) -> Measure:
    """Jiang and Conrath (1997). Scaled, it has the linear form of Seco et al. (2004)."""
    if inputs.scaled:
        return _measure(kernels.JCN_LINEAR, inputs.taxonomy, inputs.ic, 2 * _greatest_ic(inputs))
    return _measure(kernels.JCN, inputs.taxonomy, inputs.ic)


def _twice_the_depth(taxonomy: Taxonomy) -> np.ndarray:
    return 2 * taxonomy.component_max(taxonomy.depth)


def _greatest_ic(inputs: MeasureInputs) -> np.ndarray:
    return np.maximum(inputs.taxonomy.component_max(inputs.ic), np.finfo(float).tiny)


def _measure(
    kind: int, taxonomy: Taxonomy, weight: np.ndarray, ceiling: np.ndarray | None = None
) -> Measure:
    if ceiling is None:
        ceiling = np.ones(taxonomy.size)
    formula = kernels.Formula(kind, taxonomy.ancestors, taxonomy.distances, weight, ceiling)
    return BestAncestor(taxonomy, formula)


class BestAncestor(Measure):
    def __init__(self, taxonomy: Taxonomy, formula: kernels.Formula) -> None:
        self._taxonomy, self._formula = taxonomy, formula
        self._steps_per_node = max(len(formula.distances) / taxonomy.size, 8)

    def pairs(self, a: Ragged, b: Ragged) -> np.ndarray:
        steps = (2 * len(a.values) + len(b.values)) * self._steps_per_node
        inputs = (self._formula, a, b)
        return kernels.PAIRS.run(a.size, steps, inputs, np.empty(a.size), self._marks)

    def one_to_many(self, a: Ragged, b: Ragged, partners: Ragged) -> np.ndarray:
        nodes = 2 * len(a.values) + len(partners.values) * len(b.values) / max(b.size, 1)
        inputs, out = (self._formula, a, b, partners), np.empty(len(partners.values))
        steps = nodes * self._steps_per_node
        return kernels.ONE_TO_MANY.run(a.size, steps, inputs, out, self._marks)

    def against(self, b: Ragged) -> Callable[[Ragged], np.ndarray]:
        reached, costs, _ = self._reach(b)
        order = np.argsort(reached.values, kind="stable")
        sizes = np.bincount(reached.values, minlength=self._taxonomy.size)
        below, costs_down = Ragged.from_lengths(sizes, reached.rows()[order]), costs[order]

        def matrix(a: Ragged) -> np.ndarray:
            above, costs_up, _ = self._reach(a)
            inputs = (self._formula, above, costs_up, below, costs_down)
            steps = sizes[above.values].sum()
            return kernels.MATRIX.run(a.size, steps, inputs, np.empty((a.size, b.size)))

        return matrix

    def route(self, a: np.ndarray, b: np.ndarray) -> Route | None:
        sets = Ragged.from_lengths(np.array([len(a), len(b)]), np.concatenate([a, b]))
        reached, costs, starts = self._reach(sets)
        common, left, right = np.intersect1d(reached.row(0), reached.row(1), return_indices=True)
        if not len(common):
            return None
        right = right + reached.offsets[1]
        kind, _, _, weight, ceiling = self._formula
        scores = [
            kernels.closeness(kind, weight[node], ceiling[node], cost)
            for node, cost in zip(common, costs[left] + costs[right], strict=True)
        ]
        best = max(range(len(common)), key=lambda i: (scores[i], common[i]))  # deepest of equals
        ancestor = int(common[best])
        up = self._taxonomy.way_up(int(starts[left[best]]), ancestor)
        down = self._taxonomy.way_up(int(starts[right[best]]), ancestor)
        return Route(ancestor, up + down[-2::-1])

    def _marks(self) -> np.ndarray:
        return np.zeros((self._taxonomy.size, 2))

    def _reach(self, sets: Ragged) -> tuple[Ragged, np.ndarray, np.ndarray]:
        """Each set's distinct ancestors, the least cost of reaching each, and from which node."""
        spans, links = self._taxonomy.ancestors.locate(sets.values)
        starts = np.repeat(sets.values, np.diff(spans))
        reached = Ragged(spans[sets.offsets], self._taxonomy.ancestors.values[links])
        edges = self._taxonomy.distances[links].astype(np.float64)
        costs = self._formula.weight[starts] if self._formula.kind >= kernels.RES else edges
        if sets.lengths().max(initial=0) <= 1:
            return reached, costs, starts
        order = np.lexsort((edges, costs, reached.rows() << 32 | reached.values))
        reached = Ragged(reached.offsets, reached.values[order])
        first = np.diff(reached.rows() << 32 | reached.values, prepend=-1) != 0
        return reached.where(first), costs[order][first], starts[order][first]
