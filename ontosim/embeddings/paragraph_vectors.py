"""The paragraph-vector model that ships, and its inference, which needs no gensim."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from concept_mapper.text.piece_vectors import PieceVectors
from concept_mapper.text.words import content_words
from ontosim.embeddings.protocol import unit_length

NEGATIVES = 5  # for each word, as in training
NOISE_WORDS = 300
START_LENGTH = 2.0


def starting_weights(table: PieceVectors, words: Sequence[str], dimensions: int) -> np.ndarray:
    """Where training starts each word from: the leading dimensions of its pieces' vectors."""
    return START_LENGTH * unit_length(table.sums(words)[:, :dimensions])


class ParagraphVectors:
    """PV-DBOW (Le and Mikolov, 2014): a text's vector is the one that best predicts its words.

    gensim climbs towards it by random steps. Here each step is the mean of those, over a fixed
    sample of noise words, so a text has one vector wherever it is scored. A word that the model
    lacks has its starting weights, moved as training moves those of rare words.
    """

    def __init__(
        self, inference: Mapping[str, Any], arrays: Mapping[str, np.ndarray], table: PieceVectors
    ) -> None:
        words = arrays["words"].tobytes().decode().split("\n")
        self._numbers = {word: number for number, word in enumerate(words)}
        self._arrays, self._table = arrays, table
        self._steps, self._rate = inference["steps"], inference["rate"]
        counts = arrays["counts"].astype(np.float64)
        # word2vec's chance of keeping a frequent word, and its distribution of noise words.
        rarity = inference["subsampling"] * counts.sum() / counts
        self._kept = np.minimum(np.sqrt(rarity) + rarity, 1)
        noise = np.cumsum(counts**0.75)
        quantiles = (np.arange(NOISE_WORDS) + 0.5) / NOISE_WORDS
        self._noise = self._rows(noise.searchsorted(quantiles * noise[-1]))

    def infer(self, text: str) -> np.ndarray:
        """Zeros where the model knows nothing of the text's words."""
        rows, times = self._targets(text)
        vector = np.zeros(self._noise.shape[1])
        if not len(rows):
            return vector
        is_in_text = np.arange(len(rows) + NOISE_WORDS) < len(rows)
        rows = np.concatenate([rows, self._noise])
        shares = np.append(times / times.sum(), np.full(NOISE_WORDS, NEGATIVES / NOISE_WORDS))
        for _ in range(self._steps):
            predicted = 1 / (1 + np.exp(-(rows @ vector)))
            vector += self._rate * (shares * (is_in_text - predicted)) @ rows
        return vector

    def _targets(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """The weights of each distinct word, and how often it is to be predicted."""
        counts = Counter(content_words(text))
        known = sorted(counts.keys() & self._numbers.keys())
        numbers = np.array([self._numbers[word] for word in known], np.int64)
        rows, times = self._rows(numbers), self._kept[numbers] * [counts[word] for word in known]
        if others := sorted(counts.keys() - known):
            starts = starting_weights(self._table, others, rows.shape[1])
            has_pieces = starts.any(axis=1)
            rows = np.concatenate([rows, starts[has_pieces] + self._arrays["rare_word_shift"]])
            times = np.append(times, np.array([counts[word] for word in others])[has_pieces])
        return rows, times

    def _rows(self, numbers: np.ndarray) -> np.ndarray:
        scales = self._arrays["scales"][numbers, None].astype(np.float64)
        return self._arrays["output_weights"][numbers] * scales
