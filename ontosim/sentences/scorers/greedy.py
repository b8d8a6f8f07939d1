"""Greedy matching (Rus and Lintean, 2012): each unit counts by its closest in the other sentence.

Two units are as close as their piece vectors, except where the ontology knows better. Vectors put
hyperthermia next to hypothermia; the ontology has them as siblings, so they do not match.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ontology_store.arrays.ragged import Ragged, ranges
from ontology_store.graph.taxonomy import NO_CONCEPT
from ontosim.sentences import evidence
from ontosim.sentences.context import Context
from ontosim.sentences.piece_sums import UnitVectors, read_unit_vectors
from ontosim.sentences.protocol import Batch, Method, Uses
from ontosim.sentences.units import Units

PARENT_AND_CHILD = 0.5  # at least, as under the measure path
# Any two words are a little alike. That adds to the score, but is not listed as a match.
LEAST_LISTED = 0.5


class _Cells(NamedTuple):
    """Pairs of places, one in each side of a pair of texts, in the order of those pairs."""

    left: np.ndarray
    right: np.ndarray


class _Relations(NamedTuple):
    same: _Cells
    siblings: list[_Cells]  # by ontology
    parent_and_child: list[_Cells]


class GreedyScorer(Method):
    def __init__(self, context: Context) -> None:
        self._context, self._table = context, context.piece_vectors()
        self._setup = context.link_setup(context.options.ontologies)
        self.uses = Uses(self._setup.ontologies, (self._setup,))

    def compare(self, batch: Batch) -> np.ndarray:
        sentences = batch.read_once(self, self._read)
        units = sentences.units
        left, right = units.rows.take(batch.left), units.rows.take(batch.right)
        relations = self._relations(units, left, right)
        best_left, best_right = np.zeros(len(left.values)), np.zeros(len(right.values))
        for rows, columns, cosines in _cosines(sentences, batch, relations.siblings):
            best_left[rows] = cosines.max(axis=1, initial=0)
            best_right[columns] = cosines.max(axis=0, initial=0)
        known = [(cells, PARENT_AND_CHILD) for cells in relations.parent_and_child]
        for cells, least in [*known, (relations.same, 1.0)]:
            best_left[cells.left] = best_left[cells.left].clip(least, 1)
            best_right[cells.right] = best_right[cells.right].clip(least, 1)
        matched, total = np.zeros(left.size), np.zeros(left.size)
        for side, best in ((left, best_left), (right, best_right)):
            pairs, weights = side.rows(), units.weights[side.values]
            matched += np.bincount(pairs, best * weights, side.size)
            total += np.bincount(pairs, weights, side.size)
        return matched / np.where(total > 0, total, 1)

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        batch = Batch([a, b], np.array([0]), np.array([1]), [], {})
        sentences = self._read(batch.texts)
        units = sentences.units
        left, right = units.rows.take(batch.left), units.rows.take(batch.right)
        relations = self._relations(units, left, right)
        ((_, _, table),) = _cosines(sentences, batch, relations.siblings)
        ontology_at: dict[tuple[int, int], int] = {}
        for number, cells in enumerate(relations.parent_and_child):
            table[cells] = table[cells].clip(PARENT_AND_CHILD)
            ontology_at |= dict.fromkeys(zip(*cells, strict=True), number)
        table[relations.same] = np.inf  # so that it wins a tie

        layers = self._context.layers(self._setup.ontologies, "path", 0)
        best = {(i, int(row.argmax())) for i, row in enumerate(table) if len(row)}
        best |= {(int(column.argmax()), j) for j, column in enumerate(table.T) if len(column)}
        matches = []
        for i, j in sorted(cell for cell in best if table[cell] >= LEAST_LISTED):
            why: dict[str, Any] = {"by": "vectors"}
            if left.values[i] == right.values[j]:
                why = {"by": "same unit"}
            elif (i, j) in ontology_at:
                why = layers[ontology_at[i, j]].route(units, left.values[i], right.values[j])
            matches.append({"a": i, "b": j, "similarity": min(float(table[i, j]), 1.0), **why})
        sides = [evidence.describe(units, row, text, layers) for row, text in enumerate((a, b))]
        return evidence.report("concepts", sides, matches)

    def _read(self, texts: list[str]) -> UnitVectors:
        return read_unit_vectors(self._context.ontologies.linker, self._setup, self._table, texts)

    def _relations(self, units: Units, left: Ragged, right: Ragged) -> _Relations:
        used, places = np.unique(np.concatenate([left.values, right.values]), return_inverse=True)
        left = left._replace(values=places[: len(left.values)])
        right = right._replace(values=places[len(left.values) :])
        themselves = Ragged.singletons(used)
        relations = _Relations(_meetings(left, themselves, right, themselves), [], [])
        for name in self._setup.ontologies:
            taxonomy = self._context.ontologies.stored(name).taxonomy
            nodes = units.nodes[name].take(used)
            parents = taxonomy.parents.unite(nodes)
            parents = parents.where(taxonomy.owner[parents.values] != NO_CONCEPT)
            relations.siblings.append(_meetings(left, parents, right, parents))
            up, down = (
                _meetings(left, parents, right, nodes),
                _meetings(left, nodes, right, parents),
            )
            relations.parent_and_child.append(_Cells(*map(np.append, up, down)))
        return relations


def _meetings(left: Ragged, left_keys: Ragged, right: Ragged, right_keys: Ragged) -> _Cells:
    """Where a unit in a row of `left` shares a key with one in the same row of `right`."""
    ours, theirs = left_keys.take(left.values), right_keys.take(right.values)
    our_places, their_places = ours.rows(), theirs.rows()
    wanted = left.rows()[our_places] << 32 | ours.values
    offered = right.rows()[their_places] << 32 | theirs.values
    order = np.argsort(offered)
    offered = offered[order]
    offsets, found = ranges(offered.searchsorted(wanted), offered.searchsorted(wanted, "right"))
    return _Cells(np.repeat(our_places, np.diff(offsets)), their_places[order[found]])


def _cosines(
    sentences: UnitVectors, batch: Batch, siblings: list[_Cells]
) -> Iterator[tuple[slice, slice, np.ndarray]]:
    """For each pair: its places on the left and on the right, and their cosines, 0 for siblings."""
    wordings = Ragged(sentences.units.rows.offsets, sentences.wording_at)
    left, right = wordings.take(batch.left), wordings.take(batch.right)
    rows, columns = map(np.concatenate, zip(*siblings, strict=True))
    order = np.argsort(rows)
    rows, columns = rows[order], columns[order]
    bounds = np.stack([left.offsets, right.offsets, rows.searchsorted(left.offsets)], axis=1)
    for (top, start, first), (bottom, stop, last) in pairwise(bounds.tolist()):
        ours = sentences.vectors.take(left.values[top:bottom], axis=0)
        cosines = ours @ sentences.vectors.take(right.values[start:stop], axis=0).T
        if last > first:
            cosines[rows[first:last] - top, columns[first:last] - start] = 0
        yield slice(top, bottom), slice(start, stop), cosines
