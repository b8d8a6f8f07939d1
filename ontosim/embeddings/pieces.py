"""The shipped table of word pieces, as a word embedding."""

import numpy as np

from concept_mapper.text.piece_vectors import PieceVectors
from ontosim.embeddings.protocol import Sentences


class PieceEmbedding:
    def __init__(self) -> None:
        self._table = PieceVectors.load()

    def embed(self, sentences: Sentences) -> list[np.ndarray]:
        vectors = self._table.sums([token for tokens in sentences for token in tokens])
        return np.split(vectors, np.cumsum([len(tokens) for tokens in sentences]))[:-1]
