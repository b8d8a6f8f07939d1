"""The names whose word-piece vectors are nearest to a wording's."""

from collections.abc import Sequence

import numpy as np

from concept_mapper.cache import Arrays
from concept_mapper.index.names import NameIndex
from concept_mapper.text.piece_vectors import PieceVectors

NEIGHBOURS = 20
# The table's first dimensions hold most of it. The ranker compares in all of them.
_DIMENSIONS = 128
_NAMES_AT_ONCE = 16_384


class VectorSearch:
    def __init__(self, index: NameIndex, vectors: PieceVectors) -> None:
        self._index, self._vectors = index, vectors
        arrays = index.derived("vectors", self._build, vectors.fingerprint)
        self._numbers, self._table = arrays["numbers"], arrays["table"]

    def nearest(self, texts: Sequence[str]) -> list[list[str]]:
        queries = self._embed(texts)
        # Whole numbers this small multiply exactly, so no result depends on the rest of the batch.
        cosines = np.empty((len(texts), len(self._table)), np.float32)
        for start in range(0, len(self._table), _NAMES_AT_ONCE):
            part = slice(start, start + _NAMES_AT_ONCE)
            cosines[:, part] = queries @ self._table[part].astype(np.float32).T
        return [
            [self._index.names[number] for number in self._numbers[best_places(row, NEIGHBOURS)]]
            for row in cosines
        ]

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        vectors = self._vectors.sums(texts)[:, :_DIMENSIONS]
        lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return np.clip(np.round(vectors / lengths * 250), -127, 127)

    def _build(self) -> Arrays:
        numbers = self._index.searched_names
        table = np.empty((len(numbers), _DIMENSIONS), np.int8)
        for start in range(0, len(numbers), _NAMES_AT_ONCE):
            part = slice(start, start + _NAMES_AT_ONCE)
            table[part] = self._embed([self._index.names[number] for number in numbers[part]])
        return {"numbers": np.array(numbers, np.uint32), "table": table}


def best_places(scores: np.ndarray, count: int) -> np.ndarray:
    """Of the highest scores, leaving out any under half of the best."""
    places = np.flatnonzero(scores > scores.max(initial=0) / 2)
    return places[np.argsort(-scores[places], kind="stable")[:count]]
