"""Concept measures between sets of nodes. The score of two sets is the best over their pairs."""

import math
from typing import NamedTuple

import numpy as np

from measures import kernels
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import unknown_choice
from ontology_store.graph.taxonomy import Taxonomy

_KINDS = {
    "path": kernels.PATH,
    "rada": kernels.RADA,  # Rada et al. (1989), as the BIOSSES paper prints it
    "lch": kernels.LCH,  # Leacock and Chodorow (1998)
    "wup": kernels.WUP,  # Wu and Palmer (1994)
    "res": kernels.RES,  # Resnik (1995)
    "lin": kernels.LIN,  # Lin (1998)
    "jcn": kernels.JCN,  # Jiang and Conrath (1997)
}
MEASURES = tuple(_KINDS)


def check_measure(name: str) -> None:
    if name not in _KINDS:
        raise unknown_choice("measure", name, MEASURES)


class Route(NamedTuple):
    """The nodes behind a score: from one side up to the common ancestor and down to the other."""

    ancestor: int
    path: list[int]


class Measure:
    """One measure over one taxonomy. With `scaled`, scores lie in [0, 1]."""

    def __init__(
        self, name: str, taxonomy: Taxonomy, ic: np.ndarray, scaled: bool, floor: float = 0
    ) -> None:
        """Scores up to `floor` may come out lower than they are, which saves work."""
        check_measure(name)
        kind, weight, ceiling = _KINDS[name], ic, np.ones(taxonomy.size)
        if name in ("rada", "lch"):
            weight = 2 * taxonomy.component_max(taxonomy.depth)
        elif name == "wup":
            weight = taxonomy.depth.astype(np.float64)
        if scaled and name == "rada":
            ceiling = weight - 1
        elif scaled and name == "lch":
            # math.log, as in the kernel, so that a concept with itself is exactly 1.
            spans, which = np.unique(weight, return_inverse=True)
            ceiling = np.array([math.log(span) for span in spans])[which]
        elif scaled and name in ("res", "jcn"):
            ceiling = np.maximum(taxonomy.component_max(ic), np.finfo(float).tiny)
            if name == "jcn":  # the linear form of Seco et al. (2004)
                kind, ceiling = kernels.JCN_LINEAR, 2 * ceiling
        self._taxonomy = taxonomy
        ancestors, distances = taxonomy.ancestors, taxonomy.distances
        if name == "path" and floor > 0:
            near = distances <= min(1 / floor - 1, distances.max())
            ancestors, distances = ancestors.where(near), distances[near]
        self._formula = kernels.Formula(kind, ancestors, distances, weight, ceiling)
        self._steps_per_node = max(len(distances) / taxonomy.size, 8)

    def pairs(self, a: Ragged, b: Ragged) -> np.ndarray:
        steps = (2 * len(a.values) + len(b.values)) * self._steps_per_node
        inputs = (self._formula, a, b)
        return kernels.PAIRS.run(a.size, steps, inputs, np.empty(a.size), self._marks)

    def one_to_many(self, a: Ragged, b: Ragged, partners: Ragged) -> np.ndarray:
        """Row i of `a` against each row of `b` that row i of `partners` lists."""
        nodes = 2 * len(a.values) + len(partners.values) * len(b.values) / max(b.size, 1)
        inputs, out = (self._formula, a, b, partners), np.empty(len(partners.values))
        steps = nodes * self._steps_per_node
        return kernels.ONE_TO_MANY.run(a.size, steps, inputs, out, self._marks)

    def matrix(self, a: Ragged, b: Ragged) -> np.ndarray:
        above, costs_up, _ = self._reach(a)
        reached, costs, _ = self._reach(b)
        order = np.argsort(reached.values, kind="stable")
        sizes = np.bincount(reached.values, minlength=self._taxonomy.size)
        below = Ragged.from_lengths(sizes, reached.rows()[order])
        inputs = (self._formula, above, costs_up, below, costs[order])
        steps = sizes[above.values].sum()
        return kernels.MATRIX.run(a.size, steps, inputs, np.empty((a.size, b.size)))

    def route(self, a: np.ndarray, b: np.ndarray) -> Route | None:
        """What gives two sets their score, or None if they share no ancestor."""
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
