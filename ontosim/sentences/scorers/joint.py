"""WBSM, UBSM and COM (Sogancioglu, Ozturk and Ozgur, 2017)."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from measures.joint_vector import joint_cosines
from ontology_store.arrays.ragged import Ragged
from ontosim.sentences import evidence
from ontosim.sentences.evidence import Layer
from ontosim.sentences.protocol import Batch, SentenceScorer
from ontosim.sentences.units import Units

# Scaled scores at or under these count as 0. The measures differ in what they give unrelated
# concepts, so each is set to let through about what path lets through: the same concept, a
# parent or a child, and a sibling.
THRESHOLDS = {
    "path": 0.3,
    "rada": 0.93,
    "lch": 0.66,
    "wup": 0.8,
    "res": 0.7,
    "lin": 0.8,
    "jcn": 0.85,
}


class JointVectorScorer(SentenceScorer):
    def __init__(
        self,
        read: Callable[[list[str]], Units],
        layers: Sequence[Layer],
        threshold: float,
        weighted: bool,
    ) -> None:
        self._read, self._layers = read, layers
        self._threshold, self._weighted = threshold, weighted

    def _score(self, batch: Batch) -> np.ndarray:
        units = self._read(batch.texts)
        order = batch.sides()
        sides = units.rows.take(order)
        others = units.rows.take(order.reshape(-1, 2)[:, ::-1].ravel())
        best = np.zeros(len(sides.values))
        for ontology, measure in self._layers:
            # The best match in a sentence is the score against the set of all its nodes.
            nodes = units.nodes[ontology.name]
            np.maximum(best, measure.one_to_many(nodes.unite(others), nodes, sides), out=best)
        best[best <= self._threshold] = 0
        return joint_cosines(sides, best, self._weights(units))

    def _weights(self, units: Units) -> np.ndarray:
        return units.weights if self._weighted else np.ones(len(units.weights))

    def _reasons(self, a: str, b: str) -> dict[str, Any]:
        units = self._read([a, b])
        units = units._replace(weights=self._weights(units))
        left, right = units.rows.row(0), units.rows.row(1)
        same = left[:, None] == right
        by_layer = np.stack(
            [same * 1.0, *(_matrix(layer, units, left, right) for layer in self._layers)]
        )
        scores = by_layer.max(axis=0)
        # Of equal scores, the very same unit is the partner.
        preference = scores + same
        best = {(i, int(row.argmax())) for i, row in enumerate(preference) if len(row)}
        best |= {(int(column.argmax()), j) for j, column in enumerate(preference.T) if len(column)}
        matches = []
        for i, j in sorted(best):
            if same[i, j]:
                matches.append({"a": i, "b": j, "similarity": 1.0, "by": "same unit"})
            elif scores[i, j] > self._threshold:
                route = self._layers[by_layer[1:, i, j].argmax()].route(units, left[i], right[j])
                matches.append({"a": i, "b": j, "similarity": float(scores[i, j]), **route})
        sides = [
            evidence.describe(units, row, text, self._layers) for row, text in enumerate((a, b))
        ]
        over_words = self._layers[0].ontology._stored.format == "wordnet"
        return evidence.report("words" if over_words else "concepts", sides, matches)


def _matrix(layer: Layer, units: Units, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    nodes: Ragged = units.nodes[layer.ontology.name]
    return layer.measure.matrix(nodes.take(left), nodes.take(right))


class WeightedScorer(SentenceScorer):
    """COM: a weighted mean of other methods."""

    def __init__(self, parts: Mapping[str, tuple[float, SentenceScorer]]) -> None:
        self._parts = parts

    def _score(self, batch: Batch) -> np.ndarray:
        return np.sum([weight * part._bounded(batch) for weight, part in self._parts.values()], 0)

    def _reasons(self, a: str, b: str) -> dict[str, Any]:
        return {"intercept": 0.0, "features": explain_parts(self._parts, a, b)}


def explain_parts(
    parts: Mapping[str, tuple[float, SentenceScorer]], a: str, b: str
) -> list[dict[str, Any]]:
    explained = []
    for name, (weight, part) in parts.items():
        reasons = part.explain(a, b)
        added = weight * reasons["score"]
        explained.append({"method": name, "weight": weight, "contribution": added, **reasons})
    return explained
