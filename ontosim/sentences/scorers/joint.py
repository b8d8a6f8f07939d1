"""WBSM, UBSM and COM (Sogancioglu, Ozturk and Ozgur, 2017)."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from measures.concepts import MEASURE_TABLE
from measures.joint_vector import joint_cosines
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import InputError
from ontosim.sentences import evidence
from ontosim.sentences.context import Context
from ontosim.sentences.evidence import Layer
from ontosim.sentences.protocol import Batch, Method, Uses
from ontosim.sentences.scorers.weighted import Part, WeightedScorer
from ontosim.sentences.units import Units, read_concepts, read_words


def build(context: Context, kind: str, measure: str | None, plain: str | None) -> Method:
    if kind != "com":
        return _build_part(context, kind, measure or "path", bool(plain))
    weights = context.options.weights or {"wbsm": 0.5, "ubsm": 0.5}
    total = sum(weights.values())
    if not 0 < total < math.inf or min(weights.values()) < 0:
        raise InputError("COM's weights must be 0 or more, and not all 0. Correct them.")
    parts = {
        name: Part(weight / total, _build_part(context, name, measure or "path", bool(plain)))
        for name, weight in weights.items()
        if weight
    }
    return WeightedScorer(parts)


def _build_part(context: Context, name: str, measure: str, plain: bool) -> Method:
    """`name` is wbsm, ubsm, or one ontology."""
    threshold, linker = context.options.threshold, context.ontologies.linker
    if threshold is None:
        threshold = 0.0 if plain else MEASURE_TABLE[measure].unit_threshold
    if name == "wbsm":
        name = context.wordnet().name
    if name != "ubsm" and (stored := context.ontologies.stored(name)).format == "wordnet":
        uses = Uses((name,))

        def read(texts: list[str]) -> Units:
            return read_words(linker, stored, texts)[0]

    else:
        setup = context.link_setup(context.options.ontologies if name == "ubsm" else [name])
        uses = Uses(setup.ontologies, (setup,))

        def read(texts: list[str]) -> Units:
            return read_concepts(linker, setup, texts)

    layers = context.layers(uses.ontologies, measure, threshold)
    return JointVectorScorer(read, layers, threshold, not plain, uses)


class JointVectorScorer(Method):
    def __init__(
        self,
        read: Callable[[list[str]], Units],
        layers: Sequence[Layer],
        threshold: float,
        weighted: bool,
        uses: Uses,
    ) -> None:
        self._read, self._layers, self.uses = read, layers, uses
        self._threshold, self._weighted = threshold, weighted

    def compare(self, batch: Batch) -> np.ndarray:
        units = batch.read_once(self, self._read)
        order = batch.sides()
        sides = units.rows.take(order)
        others = units.rows.take(order.reshape(-1, 2)[:, ::-1].ravel())
        best = np.zeros(len(sides.values))
        for layer in self._layers:
            # The best match in a sentence is the score against the set of all its nodes.
            nodes = units.nodes[layer.name]
            scores = layer.measure.one_to_many(nodes.unite(others), nodes, sides)
            np.maximum(best, scores, out=best)
        best[best <= self._threshold] = 0
        return joint_cosines(sides, best, self._weights(units))

    def _weights(self, units: Units) -> np.ndarray:
        return units.weights if self._weighted else np.ones(len(units.weights))

    def reasons(self, a: str, b: str) -> dict[str, Any]:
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
        over_words = self._layers[0].hierarchy.stored.format == "wordnet"
        return evidence.report("words" if over_words else "concepts", sides, matches)


def _matrix(layer: Layer, units: Units, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    nodes: Ragged = units.nodes[layer.name]
    return layer.measure.matrix(nodes.take(left), nodes.take(right))
