"""The inner loops of every concept measure.

Each measure is the best, over common ancestors, of a formula of that ancestor and a cost. The cost
is the sum of what each side pays to reach it: edges, or the IC of the node it starts from. A set
of nodes pays the least of its members, so sets cost no loop over pairs.
"""

import math
from typing import NamedTuple

import numpy as np

from ontology_store.kernel import Kernel
from ontology_store.ragged import Ragged

PATH, RADA, LCH, WUP, RES, LIN, JCN, JCN_LINEAR = range(8)
JCN_CAP = 1e7
UNMARKED = np.inf


class Formula(NamedTuple):
    kind: int
    ancestors: Ragged
    distances: np.ndarray
    weight: np.ndarray  # by node: 2D for RADA and LCH, depth for WUP, else IC
    ceiling: np.ndarray  # by node: what a score through it is divided by


def closeness(kind: int, weight: float, ceiling: float, cost: float) -> float:
    if kind == PATH:
        return 1.0 / (cost + 1.0)
    if kind == LIN:
        return 2.0 * weight / cost if cost > 0.0 else 1.0
    if kind == WUP:
        return 2.0 * weight / (2.0 * weight + cost)
    if kind == RES:
        return weight / ceiling
    if kind == RADA:
        return (weight - cost - 1.0) / ceiling
    if kind == LCH:
        return math.log(weight / (cost + 1.0)) / ceiling
    distance = cost - 2.0 * weight
    if kind == JCN:
        return 1.0 / distance if distance > 1.0 / JCN_CAP else JCN_CAP
    return 1.0 - distance / ceiling


def _mark(formula: Formula, sets: Ragged, row: int, marks: np.ndarray) -> None:
    offsets, ancestors = formula.ancestors
    for member in range(sets.offsets[row], sets.offsets[row + 1]):
        node = sets.values[member]
        for link in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
            cost = formula.weight[node] if formula.kind >= RES else float(formula.distances[link])
            marks[ancestors[link]] = min(marks[ancestors[link]], cost)


def _unmark(formula: Formula, sets: Ragged, row: int, marks: np.ndarray) -> None:
    offsets, ancestors = formula.ancestors
    for member in range(sets.offsets[row], sets.offsets[row + 1]):
        node = sets.values[member]
        for link in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
            marks[ancestors[link]] = UNMARKED


def _best(formula: Formula, sets: Ragged, row: int, marks: np.ndarray) -> float:
    offsets, ancestors = formula.ancestors
    kind = formula.kind
    best = 0.0
    for member in range(sets.offsets[row], sets.offsets[row + 1]):
        node = sets.values[member]
        for link in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
            above = ancestors[link]
            if marks[above] != UNMARKED:
                cost = formula.weight[node] if kind >= RES else float(formula.distances[link])
                cost += marks[above]
                score = closeness(kind, formula.weight[above], formula.ceiling[above], cost)
                best = max(best, score)
    return best


def pairs(
    start: int,
    stop: int,
    formula: Formula,
    a: Ragged,
    b: Ragged,
    marks: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(start, stop):
        _mark(formula, a, row, marks)
        out[row] = _best(formula, b, row, marks)
        _unmark(formula, a, row, marks)


def one_to_many(
    start: int,
    stop: int,
    formula: Formula,
    a: Ragged,
    b: Ragged,
    partners: Ragged,
    marks: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(start, stop):
        _mark(formula, a, row, marks)
        for place in range(partners.offsets[row], partners.offsets[row + 1]):
            out[place] = _best(formula, b, partners.values[place], marks)
        _unmark(formula, a, row, marks)


def matrix(
    start: int,
    stop: int,
    formula: Formula,
    above: Ragged,
    costs_up: np.ndarray,
    below: Ragged,
    costs_down: np.ndarray,
    _: np.ndarray,
    out: np.ndarray,
) -> None:
    """For each row, go down from each of its ancestors to the columns under it."""
    kind = formula.kind
    for row in range(start, stop):
        scores = out[row]
        for link in range(above.offsets[row], above.offsets[row + 1]):
            node, cost = above.values[link], costs_up[link]
            weight, ceiling = formula.weight[node], formula.ceiling[node]
            if weight == 0.0 and cost > 0.0 and (kind == LIN or kind == RES):  # noqa: SIM109
                continue  # a root gives every column 0
            for place in range(np.uint64(below.offsets[node]), np.uint64(below.offsets[node + 1])):
                column = below.values[place]
                score = closeness(kind, weight, ceiling, cost + costs_down[place])
                scores[column] = max(scores[column], score)


PAIRS = Kernel(pairs, closeness, _mark, _unmark, _best)
ONE_TO_MANY = Kernel(one_to_many, closeness, _mark, _unmark, _best)
MATRIX = Kernel(matrix, closeness)
