"""The paragraph-vector model that ships, and its inference, which needs no gensim."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from concept_mapper.text.words import content_words

NEGATIVES = 5  # for each word, as in training
NOISE_WORDS = 300


class ParagraphVectors:
    """PV-DBOW (Le and Mikolov, 2014): a text's vector is the one that best predicts its words.

    gensim climbs towards it by random steps. Here each step is the mean of those, over a fixed
    sample of noise words, so a text has one vector wherever it is scored.
    """

    def __init__(self, facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        words = arrays["words"].tobytes().decode().split("\n")
        self._numbers = {word: number for number, word in enumerate(words)}
        self._weights, self._scales = arrays["output_weights"], arrays["scales"]
        self._steps, self._rate = facts["inference"]["steps"], facts["inference"]["rate"]
        counts = arrays["counts"].astype(np.float64)
        # word2vec's chance of keeping a frequent word, and its distribution of noise words.
        rarity = facts["sample"] * counts.sum() / counts
        self._kept = np.minimum(np.sqrt(rarity) + rarity, 1)
        noise = np.cumsum(counts**0.75)
        quantiles = (np.arange(NOISE_WORDS) + 0.5) / NOISE_WORDS
        self._noise = self._rows(noise.searchsorted(quantiles * noise[-1]))

    def infer(self, text: str) -> np.ndarray:
        """Zeros where the model knows none of the text's words."""
        known = Counter(self._numbers[w] for w in content_words(text) if w in self._numbers)
        numbers = np.array(sorted(known), np.int64)
        times = self._kept[numbers] * [known[number] for number in numbers.tolist()]
        vector = np.zeros(self._noise.shape[1])
        if not known:
            return vector
        rows = np.concatenate([self._rows(numbers), self._noise])
        shares = np.append(times / times.sum(), np.full(NOISE_WORDS, NEGATIVES / NOISE_WORDS))
        is_in_text = np.arange(len(rows)) < len(numbers)
        for _ in range(self._steps):
            predicted = 1 / (1 + np.exp(-(rows @ vector)))
            vector += self._rate * (shares * (is_in_text - predicted)) @ rows
        return vector

    def _rows(self, numbers: np.ndarray) -> np.ndarray:
        return self._weights[numbers] * self._scales[numbers, None].astype(np.float64)
