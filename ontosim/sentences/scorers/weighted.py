"""A weighted mean of other methods, as COM is."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ontosim.sentences.protocol import Batch, Method, Uses


class Part(NamedTuple):
    weight: float
    method: Method


class WeightedScorer(Method):
    def __init__(self, parts: Mapping[str, Part]) -> None:
        self._parts = parts
        self.uses = Uses.of_all(part.method.uses for part in parts.values())

    def compare(self, batch: Batch) -> np.ndarray:
        shares = [part.weight * part.method.score_batch(batch) for part in self._parts.values()]
        return np.sum(shares, axis=0)

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        return {"intercept": 0.0, "features": explain_parts(self._parts, a, b)}


def explain_parts(parts: Mapping[str, Part], a: str, b: str) -> list[dict[str, Any]]:
    explained = []
    for name, (weight, method) in parts.items():
        reasons = method.explain(a, b, notices=[])  # the whole has given the same notices
        added = weight * reasons["score"]
        explained.append({"method": name, "weight": weight, "contribution": added, **reasons})
    return explained
