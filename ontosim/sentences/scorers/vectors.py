"""Methods that give each text one vector, and score a pair by their cosine."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ontosim.embeddings.protocol import unit_length
from ontosim.sentences.context import Context
from ontosim.sentences.piece_sums import sentence_sums
from ontosim.sentences.protocol import Batch, Method, are_blank

_PAIRS_AT_ONCE = 500


class VectorMethod(Method):
    """A subclass supplies `vectors`."""

    range = (-1.0, 1.0)

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """A row of any length for each text; zeros where none of its words is known."""
        raise NotImplementedError

    def embed(self, texts: Sequence[str], notices: list[str]) -> np.ndarray:
        vectors = unit_length(self.vectors(texts))
        empty = [texts[row] for row in np.flatnonzero(~vectors.any(axis=1))]
        if unknown := list(compress(empty, ~are_blank(empty))):
            notices.append(no_known_word(unknown))
        return vectors

    def compare(self, batch: Batch) -> np.ndarray:
        vectors = batch.read_once(self, lambda texts: self.embed(texts, batch.notices))
        scores = np.empty(len(batch.left))
        for start in range(0, len(scores), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            scores[part] = (vectors[batch.left[part]] * vectors[batch.right[part]]).sum(axis=1)
        return scores


def no_known_word(texts: Sequence[str]) -> str:
    return f"{len(texts)} texts, such as {texts[0]!r:.40}, have no known word and so no vector."


def without_component(vectors: np.ndarray, component: np.ndarray) -> np.ndarray:
    return vectors - (vectors * component).sum(axis=1, keepdims=True) * component


class PieceScorer(VectorMethod):
    def __init__(self, context: Context) -> None:
        self._cache, self._table = context.ontologies.token_cache, context.piece_vectors()

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        return sentence_sums(self._cache, self._table, texts)
