"""A linear model over other methods' scores."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ontosim.sentences.protocol import Batch, SentenceScorer
from ontosim.sentences.scorers.joint import explain_parts

_AUTHOR_YEAR = r"[A-Z][^()\[\];]{1,80}?[ ,](?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    rf"(?<!\w)\[\s?\d{{1,3}}(?:\s?[,;–-]\s?\d{{1,3}})*+\s?\](?![\w-])"  # [3], [4, 7-9]
    rf"|[(\[]\s?(?>{_AUTHOR_YEAR})(?:[;,] ?(?>{_AUTHOR_YEAR}))*+\s?[)\]]"  # (Li et al., 2006)
)


def without_citations(text: str) -> str:
    """Spaces take their place, so that positions in the text still hold."""
    if "(" not in text and "[" not in text:
        return text
    return _CITATION.sub(lambda found: " " * len(found[0]), text)


class Regression(SentenceScorer):
    def __init__(
        self,
        parts: Mapping[str, tuple[float, SentenceScorer]],
        intercept: float,
        scale: Sequence[float],
        calibration: Sequence[Sequence[float]] | None,
        drops_citations: bool,
    ) -> None:
        """`calibration` lists (sum, score) points of a rising curve. With none, scores are sums."""
        self._parts, self._intercept = parts, intercept
        self._curve = None if calibration is None else np.array(calibration, float).T
        self._prepare = without_citations if drops_citations else str
        self.range = (float(scale[0]), float(scale[1]))
        self._identical_is_top = calibration is not None
        self._batch_pairs = min(part._batch_pairs for _, part in parts.values())

    def _score(self, batch: Batch) -> np.ndarray:
        texts = [self._prepare(text) for text in batch.texts]
        pairs = [(texts[a], texts[b]) for a, b in batch.pairs()]
        total = np.full(len(pairs), self._intercept)
        for weight, part in self._parts.values():
            total += weight * part.score(pairs)
        return total if self._curve is None else np.interp(total, *self._curve)

    def _reasons(self, a: str, b: str) -> dict[str, Any]:
        features = explain_parts(self._parts, self._prepare(a), self._prepare(b))
        total = sum((feature["contribution"] for feature in features), self._intercept)
        return {"intercept": self._intercept, "sum": total, "features": features}
