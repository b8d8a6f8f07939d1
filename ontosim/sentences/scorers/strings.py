"""The string measures of the BIOSSES paper, and LiBlock (Lara-Clares et al., 2022)."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from concept_mapper.text.words import content_words
from ontosim.sentences.context import Context
from ontosim.sentences.protocol import Batch, Method


def _trigrams(words: list[str]) -> Counter[str]:
    padded = f"##{' '.join(words)}##" if words else ""
    return Counter([padded[i : i + 3] for i in range(len(padded) - 2)])


def _block(a: Counter[str], b: Counter[str]) -> float:
    """1 - L1 / total, which equals twice the shared counts over the total."""
    return 2 * sum([min(a[key], b[key]) for key in a.keys() & b.keys()]) / (a.total() + b.total())


def _liblock(a: Counter[str], b: Counter[str]) -> float:
    return (_block(a, b) + len(a.keys() & b.keys()) / math.sqrt(len(a) * len(b))) / 2


# What a sentence's words become, and how two of those compare.
STRING_MEASURES: dict[str, tuple[Callable[[list[str]], Any], Callable[[Any, Any], float]]] = {
    "qgram": (_trigrams, _block),
    "block": (Counter, _block),
    "jaccard": (set, lambda a, b: len(a & b) / len(a | b)),
    "overlap": (set, lambda a, b: len(a & b) / min(len(a), len(b))),
    "levenshtein": (" ".join, Levenshtein.normalized_similarity),
    "liblock": (Counter, _liblock),
}


def build(context: Context, measure: str) -> Method:
    return StringScorer(measure)


class StringScorer(Method):
    batch_pairs = 2_000

    def __init__(self, measure: str) -> None:
        self._prepare, self._compare = STRING_MEASURES[measure]

    def compare(self, batch: Batch) -> np.ndarray:
        forms = batch.read_once(self, self._read)
        pairs = ((forms[a], forms[b]) for a, b in batch.pairs())
        return np.array([self._compare(a, b) if a and b else 0.0 for a, b in pairs])

    def _read(self, texts: list[str]) -> list[Any]:
        return [self._prepare(content_words(text)) for text in texts]

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        return {"shared_words": sorted(set(content_words(a)) & set(content_words(b)))}
