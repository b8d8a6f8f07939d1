"""A linear model over other methods' scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ontosim.sentences.citations import without_citations
from ontosim.sentences.protocol import Batch, Method, Uses
from ontosim.sentences.scorers.weighted import Part, explain_parts


class Regression(Method):
    is_fitted = True

    def __init__(
        self,
        parts: Mapping[str, Part],
        intercept: float,
        scale: Sequence[float],
        calibration: Sequence[Sequence[float]] | None,
        drops_citations: bool,
        fitted_pairs: frozenset[str] = frozenset(),
    ) -> None:
        """`calibration` lists (sum, score) points of a rising curve. With none, scores are sums."""
        self._parts, self._intercept = parts, intercept
        self._curve = None if calibration is None else np.array(calibration, float).T
        self._prepare = without_citations if drops_citations else str
        self.range = (float(scale[0]), float(scale[1]))
        self.is_bounded = calibration is not None
        self.batch_pairs = min(part.method.batch_pairs for part in parts.values())
        self.batch_characters = min(part.method.batch_characters for part in parts.values())
        own = Uses(fitted_pairs=fitted_pairs)
        self.uses = Uses.of_all([own, *(part.method.uses for part in parts.values())])

    def compare(self, batch: Batch) -> np.ndarray:
        prepared = batch.rewritten(self._prepare)
        total = np.full(len(batch.left), self._intercept)
        for part in self._parts.values():
            total += part.weight * part.method.score_batch(prepared)
        return total if self._curve is None else np.interp(total, *self._curve)

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        features = explain_parts(self._parts, self._prepare(a), self._prepare(b))
        total = sum((feature["contribution"] for feature in features), self._intercept)
        return {"intercept": self._intercept, "sum": total, "features": features}
