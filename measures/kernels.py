"""The inner loops of the measures in best_ancestor.py.

Each measure is the best, over common ancestors, of a formula of that ancestor and a cost. The cost
is the sum of what each side pays to reach it: edges, or the IC of the node it starts from. A set
of nodes pays the least of its members, so sets cost no loop over pairs.
"""

import math
from typing import NamedTuple

import numpy as np

from ontology_store.arrays.kernel import Kernel
from ontology_store.arrays.ragged import Ragged

PATH, RADA, LCH, WUP, RES, LIN, JCN, JCN_LINEAR = range(8)
JCN_CAP = 1e7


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
    """Leave at each ancestor its cost and the row's stamp, so that nothing needs clearing."""
    offsets, ancestors = formula.ancestors
    stamp, by_ic = row + 1.0, formula.kind >= RES
    for member in range(np.uint64(sets.offsets[row]), np.uint64(sets.offsets[row + 1])):
        node = sets.values[member]
        own = formula.weight[node]
        for link in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
            above, cost = ancestors[link], own if by_ic else float(formula.distances[link])
            earlier = marks[above, 1] if marks[above, 0] == stamp else cost
            marks[above, 0], marks[above, 1] = stamp, min(earlier, cost)


def _best(formula: Formula, sets: Ragged, row: int, marks: np.ndarray, marked_row: int) -> float:
    offsets, ancestors = formula.ancestors
    kind, stamp, best = formula.kind, marked_row + 1.0, 0.0
    for member in range(np.uint64(sets.offsets[row]), np.uint64(sets.offsets[row + 1])):
        node = sets.values[member]
        own = formula.weight[node]
        for link in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
            above = ancestors[link]
            if marks[above, 0] == stamp:
                cost = marks[above, 1] + (own if kind >= RES else float(formula.distances[link]))
                score = closeness(kind, formula.weight[above], formula.ceiling[above], cost)
                best = max(best, score)
    return best


def _by_information(formula: Formula, a: int, b: int, marks: np.ndarray, stamp: float) -> float:
    """Between two single nodes only the greatest shared IC matters, which takes no branches."""
    offsets, ancestors = formula.ancestors
    for link in range(np.uint64(offsets[a]), np.uint64(offsets[a + 1])):
        marks[ancestors[link], 0] = stamp
    shared = -1.0
    for link in range(np.uint64(offsets[b]), np.uint64(offsets[b + 1])):
        above = ancestors[link]
        weight = formula.weight[above]
        shared = max(shared, weight if marks[above, 0] == stamp else -1.0)
    if shared < 0.0:
        return 0.0
    return closeness(
        formula.kind, shared, formula.ceiling[a], formula.weight[a] + formula.weight[b]
    )


def _descend(
    kind: int,
    formula: Formula,
    node: int,
    cost: float,
    below: Ragged,
    costs: np.ndarray,
    out: np.ndarray,
) -> None:
    weight, ceiling = formula.weight[node], formula.ceiling[node]
    for place in range(np.uint64(below.offsets[node]), np.uint64(below.offsets[node + 1])):
        column = below.values[place]
        out[column] = max(out[column], closeness(kind, weight, ceiling, cost + costs[place]))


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
        are_single = a.offsets[row + 1] - a.offsets[row] == b.offsets[row + 1] - b.offsets[row] == 1
        if are_single and formula.kind >= RES:
            x, y = a.values[a.offsets[row]], b.values[b.offsets[row]]
            out[row] = _by_information(formula, x, y, marks, row + 1.0)
        else:
            _mark(formula, a, row, marks)
            out[row] = _best(formula, b, row, marks, row)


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
            out[place] = _best(formula, b, partners.values[place], marks, row)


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
        for column in range(len(scores)):
            scores[column] = 0.0
        for link in range(above.offsets[row], above.offsets[row + 1]):
            node, cost = above.values[link], costs_up[link]
            if kind != LIN:
                _descend(kind, formula, node, cost, below, costs_down, scores)
            elif formula.weight[node] > 0.0 or cost == 0.0:  # else a root, which gives only zeros
                # As a constant, the commonest kind compiles to a loop with no branches.
                _descend(LIN, formula, node, cost, below, costs_down, scores)


PAIRS = Kernel(pairs, closeness, _by_information, _mark, _best)
ONE_TO_MANY = Kernel(one_to_many, closeness, _mark, _best)
MATRIX = Kernel(matrix, closeness, _descend)
