"""Paragraph vectors (Le and Mikolov, 2014) and word2vec, trained with gensim."""

import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import Doc2Vec, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.doc2vec_inner import train_document_dbow

from concept_mapper.text.words import content_words, words
from loaders.files import Progress
from ontology_store.arrays.array_file import Strings
from ontology_store.arrays.kernel import thread_count
from ontology_store.errors import InputError
from ontosim.embeddings.protocol import unit_length
from ontosim.sentences.protocol import Batch, SentenceScorer
from ontosim.sentences.scorers.word_vectors import cosines, warn_of_unknown, without_component

GENSIM_LONGEST_TEXT = 10_000  # words; gensim drops the rest without a word
# Frequent words are thinned only in a large corpus, where there are enough of the others.
SUBSAMPLING, SUBSAMPLED_FROM_WORDS = 1e-4, 1_000_000
INFERENCE = {"epochs": 100, "first_rate": 0.005, "last_rate": 0.0001}


def _pieces(tokens: list[str]) -> list[list[str]]:
    return [tokens[i : i + GENSIM_LONGEST_TEXT] for i in range(0, len(tokens), GENSIM_LONGEST_TEXT)]


def train(
    kind: str,
    texts: Iterable[str],
    dimensions: int,
    epochs: int,
    min_count: int,
    progress: Progress,
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The facts and arrays to save. `kind` is "doc2vec" or "word2vec"."""

    class Epochs(CallbackAny2Vec):
        done = 0

        def on_epoch_begin(self, model: Any) -> None:
            progress(f"Training {kind}", self.done, epochs)
            self.done += 1

    with tempfile.TemporaryDirectory() as folder:
        corpus, total = Path(folder, "corpus.txt"), 0
        with corpus.open("w", encoding="utf-8") as file:
            for text in texts:
                for piece in _pieces(content_words(text) if kind == "doc2vec" else words(text)):
                    total += len(piece)
                    file.write(" ".join(piece) + "\n")
        sample = SUBSAMPLING if total >= SUBSAMPLED_FROM_WORDS else 0
        settings = {
            "vector_size": dimensions,
            "epochs": epochs,
            "min_count": min_count,
            "sample": sample,
        }
        # Training word vectors alongside gives the shared output weights far more to learn from.
        model = (
            Doc2Vec(dm=0, dbow_words=1, **settings)
            if kind == "doc2vec"
            else Word2Vec(sg=1, **settings)
        )
        model.workers = thread_count()
        model.build_vocab(corpus_file=str(corpus))
        if len(model.wv) < 2:
            raise InputError(
                f"The corpus has under two words that occur {min_count} times. "
                "Give more text, or lower --min-count."
            )
        model.train(
            corpus_file=str(corpus),
            total_examples=model.corpus_count,
            total_words=model.corpus_total_words,
            epochs=epochs,
            callbacks=[Epochs()],
        )
    facts, arrays = {"words": total, **settings}, Strings.pack("words", model.wv.index_to_key)
    if kind == "word2vec":
        return facts, arrays | {"vectors": model.wv.vectors}
    return facts | {"inference": INFERENCE}, arrays | {
        "counts": model.wv.expandos["count"].astype(np.int64),
        "output_weights": model.syn1neg,
        "mean_direction": unit_length(model.dv.vectors.mean(axis=0, dtype=np.float64)),
    }


class Doc2VecScorer(SentenceScorer):
    """gensim's infer_vector starts from Python's salted hash and a shared random stream.

    Here each text starts from zero with a fresh stream, so its vector is always the same.
    """

    range = (-1.0, 1.0)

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

    def _score(self, batch: Batch) -> np.ndarray:
        with self._lock:
            vectors = np.stack([self._infer(text) for text in batch.texts])
        if unknown := [
            text for text, vector in zip(batch.texts, vectors, strict=True) if not vector.any()
        ]:
            warn_of_unknown(unknown)
        # What all documents have in common says nothing about two of them.
        return cosines(without_component(vectors, self._direction), batch)

    def _infer(self, text: str) -> np.ndarray:
        """A long text's vector is its pieces', weighted by their lengths."""
        total = np.zeros(self._model.vector_size)
        for piece in _pieces(content_words(text)):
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
