"""Paragraph vectors (Le and Mikolov, 2014), inferred with gensim."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gensim.models import Doc2Vec
from gensim.models.doc2vec_inner import train_document_dbow

from concept_mapper.text.words import content_words
from ontology_store.arrays.array_file import Strings
from ontosim.embeddings.protocol import unit_length
from ontosim.sentences.scorers.vectors import VectorMethod, without_component

GENSIM_LONGEST_TEXT = 10_000  # words; gensim drops the rest without a word


def gensim_pieces(tokens: list[str]) -> list[list[str]]:
    return [tokens[i : i + GENSIM_LONGEST_TEXT] for i in range(0, len(tokens), GENSIM_LONGEST_TEXT)]


class Doc2VecScorer(VectorMethod):
    """gensim's infer_vector starts from Python's salted hash and a shared random stream.

    Here each text starts from zero with a fresh stream, so its vector is always the same.
    """

    def __init__(self, facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        vocabulary, weights = list(Strings(arrays, "words")), arrays["output_weights"]
        if weights.dtype != np.float32 or not len(vocabulary) == len(weights) == len(
            arrays["counts"]
        ):
            raise ValueError("the arrays disagree")  # gensim's C code would read past their ends
        model = Doc2Vec(
            dm=0, vector_size=weights.shape[1], sample=facts["sample"], min_count=1, sorted_vocab=0
        )
        model.raw_vocab = dict(zip(vocabulary, arrays["counts"].tolist(), strict=True))
        model.prepare_vocab()
        model.syn1neg = np.array(weights)
        model.wv.vectors = np.zeros_like(weights)
        model.wv.vectors_lockf = np.ones(1, np.float32)
        self._model, self._direction = model, arrays["mean_direction"]
        inference = facts["inference"]
        self._rates = np.linspace(
            inference["first_rate"], inference["last_rate"], inference["epochs"]
        )
        self._lock = threading.Lock()

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        with self._lock:
            vectors = np.stack([self._infer(text) for text in texts])
        # What all documents have in common says nothing about two of them.
        return without_component(vectors, self._direction)

    def _infer(self, text: str) -> np.ndarray:
        """A long text's vector is its pieces', weighted by their lengths."""
        total = np.zeros(self._model.vector_size)
        for piece in gensim_pieces(content_words(text)):
            total += len(piece) * unit_length(self._infer_piece(piece))
        return total

    def _infer_piece(self, piece: list[str]) -> np.ndarray:
        vector = np.zeros((1, self._model.vector_size), np.float32)
        work, unlocked = np.zeros_like(vector[0]), np.ones(1, np.float32)
        self._model.random.seed(0)
        for rate in self._rates:
            train_document_dbow(
                self._model,
                piece,
                [0],
                rate,
                work,
                learn_words=False,
                learn_hidden=False,
                doctag_vectors=vector,
                doctags_lockf=unlocked,
            )
        return vector[0]
