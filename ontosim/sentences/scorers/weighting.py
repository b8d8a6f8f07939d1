"""SIF (Arora, Liang and Ma, 2017) and tf-idf: averages under saved weights."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from concept_mapper.text.frequency import frequency
from ontology_store.arrays.array_file import Strings
from ontosim.embeddings.protocol import WordEmbedding
from ontosim.sentences.scorers.word_vectors import AverageScorer


def load(
    facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray], embedding: WordEmbedding
) -> AverageScorer:
    weight = word_weights(facts["kind"], facts, arrays)
    return AverageScorer(embedding, facts["keep_stop_words"], weight, arrays.get("component"))


def word_weights(
    kind: str, facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> Callable[[str], float]:
    counts = dict(zip(Strings(arrays, "words"), arrays["counts"].tolist(), strict=True))
    if kind == "tfidf":  # smoothed as in scikit-learn
        documents = facts["documents"]
        return lambda word: math.log((1 + documents) / (1 + counts.get(word, 0))) + 1
    smoothing, general, language = facts["smoothing"], facts["general_words"], facts["language"]
    total = sum(counts.values()) + general

    def weight(word: str) -> float:
        share = (counts.get(word, 0) + general * frequency(word, language)) / total
        return smoothing / (smoothing + share)

    return weight
