"""What a word embedding is, and how several are stacked."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

Sentences = Sequence[Sequence[str]]


class WordEmbedding(Protocol):
    def embed(self, sentences: Sentences) -> list[np.ndarray]:
        """For each sentence, a row for each of its tokens. An unknown token's row is zero."""


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Along the last axis. Zero stays zero."""
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return vectors / np.where(lengths > 0, lengths, 1)


class Stack:
    """Joins vectors, each scaled to unit length first so that no embedding drowns the others."""

    def __init__(self, parts: Sequence[WordEmbedding]) -> None:
        self._parts = parts

    def embed(self, sentences: Sentences) -> list[np.ndarray]:
        by_sentence = zip(*(part.embed(sentences) for part in self._parts), strict=True)
        return [np.hstack([unit_length(vectors) for vectors in own]) for own in by_sentence]
