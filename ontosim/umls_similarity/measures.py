"""Its measures, as version 1.45 computes them. Several differ from the papers that they cite."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ontosim.umls_similarity.hierarchy import Hierarchy
from ontosim.umls_similarity.information import Information

NO_SCORE = -1.0


@dataclass
class Pair:
    """Two nodes, and what the measures share."""

    a: int
    b: int
    hierarchy: Hierarchy
    information: Information

    @cached_property
    def _edges_through(self) -> dict[int, int]:
        above_a, above_b = self.hierarchy.ancestors(self.a), self.hierarchy.ancestors(self.b)
        return {node: above_a[node] + above_b[node] for node in above_a.keys() & above_b.keys()}

    @cached_property
    def length(self) -> int:
        """The nodes on a shortest path."""
        return 1 if self.a == self.b else min(self._edges_through.values()) + 1

    @cached_property
    def subsumers(self) -> list[int]:
        """Where the shortest paths turn. No other ancestor counts, however deep or informative."""
        return sorted(n for n, edges in self._edges_through.items() if edges + 1 == self.length)

    @property
    def deepest_subsumer(self) -> int:
        return max(self.subsumers, key=self.hierarchy.longest_depth.__getitem__)

    @property
    def most_informative_subsumer(self) -> int:
        return max(self.subsumers, key=self.information.content)

    @property
    def shared_content(self) -> float:
        return self.information.content(self.most_informative_subsumer)

    @property
    def summed_content(self) -> float:
        return self.information.content(self.a) + self.information.content(self.b)

    @property
    def lacks_content(self) -> bool:
        nodes = self.a, self.b, self.most_informative_subsumer
        return not all(map(self.information.content, nodes))

    @property
    def ancestor_overlap(self) -> float:
        either = self.hierarchy.ancestors(self.a).keys() | self.hierarchy.ancestors(self.b).keys()
        return len(self._edges_through) / len(either)


def _path(pair: Pair) -> float:
    return 1 / pair.length


def _upath(pair: Pair) -> float:
    return 1 / pair.hierarchy.undirected_length(pair.a, pair.b)


def _lch(pair: Pair) -> float:
    return -math.log(pair.length / (2 * pair.hierarchy.depth_in_edges))


def _wup(pair: Pair) -> float:
    depth = pair.hierarchy.longest_depth[pair.deepest_subsumer]
    return 2 * depth / (2 * depth + pair.length + 1)


def _pks(pair: Pair) -> float:
    depth = min(map(pair.hierarchy.shortest_depth, pair.subsumers))
    return depth / (depth + pair.length + 1)


def _zhong(pair: Pair) -> float:
    subsumer = pair.deepest_subsumer
    a, b = (pair.hierarchy.ancestors(node)[subsumer] + 1 for node in (pair.a, pair.b))
    return (2**-a + 2**-b) / 2


def _nam(pair: Pair) -> float:
    hierarchy = pair.hierarchy
    depth = min(
        1 if node in hierarchy.roots_and_hung else hierarchy.shortest_depth(node)
        for node in pair.subsumers
    )
    distance = math.log2(pair.length * (hierarchy.depth_in_edges - depth) + 2)
    return 1 / distance if distance else math.inf  # the deepest leaf with itself


def _cmatch(pair: Pair) -> float:
    return pair.ancestor_overlap


def _batet(pair: Pair) -> float:
    return 1 - pair.ancestor_overlap


def _sanchez(pair: Pair) -> float:
    overlap = pair.ancestor_overlap
    return -math.log2(1 - overlap) if overlap < 1 else NO_SCORE  # both are on one cycle


def _res(pair: Pair) -> float:
    return pair.shared_content or NO_SCORE


def _lin(pair: Pair) -> float:
    if pair.lacks_content:
        return NO_SCORE
    return 2 * pair.shared_content / pair.summed_content


def _faith(pair: Pair) -> float:
    if pair.lacks_content or pair.summed_content == pair.shared_content:
        return NO_SCORE
    return pair.shared_content / (pair.summed_content - pair.shared_content)


def _jcn(pair: Pair) -> float:
    if pair.lacks_content:
        return NO_SCORE
    distance = pair.summed_content - 2 * pair.shared_content
    if distance > 0:
        return 1 / distance
    if pair.information.frequency is None:
        return NO_SCORE
    # No distance is left, so it is taken as if the subsumer had been seen 0.01 times less.
    frequency = pair.information.frequency(pair.most_informative_subsumer)
    return 1 / -math.log(1 - 0.01 / frequency) if frequency > 0.01 else NO_SCORE


class Measure(NamedTuple):
    formula: Callable[[Pair], float]
    needs_ic: bool = False
    inverts_distance: bool = False  # so that --original gives the reciprocal
    identity_is_one: bool = True
    # Whether the formula still applies outside the hierarchy
    scores_one_outside: bool = False
    scores_identity_outside: bool = False
    lowest_sense_wins: bool = False

    def score(self, pair: Pair) -> float:
        identical = pair.a == pair.b
        if identical and self.identity_is_one:
            return 1.0
        inside = (pair.a in pair.hierarchy) + (pair.b in pair.hierarchy)
        if (
            inside == 2
            or (inside == 1 and self.scores_one_outside)
            or (identical and self.scores_identity_outside)
        ):
            return self.formula(pair) + 0.0  # -0.0 would print its sign
        return NO_SCORE


MEASURES = {
    "path": Measure(_path),
    "upath": Measure(_upath),
    "cdist": Measure(_path, inverts_distance=True),
    "lch": Measure(_lch, identity_is_one=False, scores_identity_outside=True),
    "wup": Measure(_wup),
    "pks": Measure(_pks),
    "zhong": Measure(_zhong, inverts_distance=True),
    "nam": Measure(_nam, inverts_distance=True, identity_is_one=False, lowest_sense_wins=True),
    "cmatch": Measure(_cmatch, identity_is_one=False, scores_one_outside=True),
    "batet": Measure(_batet),
    "sanchez": Measure(_sanchez, scores_one_outside=True),
    "res": Measure(_res, needs_ic=True, identity_is_one=False),
    "lin": Measure(_lin, needs_ic=True),
    "faith": Measure(_faith, needs_ic=True),
    "jcn": Measure(_jcn, needs_ic=True, inverts_distance=True),
}
