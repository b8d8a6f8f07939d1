"""A method on the rating scale, corrected by what the two sentences state."""

from typing import Any

import numpy as np

from ontosim.sentences.protocol import Batch, Method
from ontosim.statements.reader import StatementReader
from ontosim.statements.scale import adjust_scores, explain_adjustment


class AdjustedScorer(Method):
    """A conflict holds a score at 3 or under, and a proven duplicate at 3.5 or over."""

    is_fitted = True

    def __init__(self, method: Method, reader: StatementReader) -> None:
        self._method, self._reader = method, reader
        self.range, self.uses = method.range, method.uses
        self.batch_pairs, self.batch_characters = method.batch_pairs, method.batch_characters

    def compare(self, batch: Batch) -> np.ndarray:
        pairs = [(batch.texts[a], batch.texts[b]) for a, b in batch.pairs()]
        return adjust_scores(self._reader, pairs, self._method.score_batch(batch))

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        reasons = self._method.explain(a, b, notices=[])
        before = reasons.pop("score")
        return reasons | explain_adjustment(self._reader, a, b, before)
