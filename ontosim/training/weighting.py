"""Fitting the weights of SIF and tf-idf, and SIF's component."""

import random
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from concept_mapper.text.words import words
from ontology_store.arrays.array_file import Strings
from ontology_store.errors import InputError
from ontosim.embeddings.protocol import WordEmbedding
from ontosim.sentences.scorers.weighting import word_weights
from ontosim.sentences.scorers.word_vectors import AverageScorer

SMOOTHING = 0.001
# A corpus's counts are added to this many words of general text. Alone, a small corpus makes
# its own topic words look as empty as "the".
GENERAL_WORDS = 3_000_000
COMPONENT_SAMPLE = 10_000


def fit(
    kind: str, texts: Iterable[str], embedding: WordEmbedding, language: str, keep_stop_words: bool
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The facts and arrays to save. `kind` is "sif" or "tfidf"."""
    counts: Counter[str] = Counter()
    sample: list[str] = []
    chance, documents = random.Random(0), 0
    for documents, text in enumerate(texts, 1):
        counts.update(words(text) if kind == "sif" else set(words(text)))
        if len(sample) < COMPONENT_SAMPLE:
            sample.append(text)
        elif (place := chance.randrange(documents)) < COMPONENT_SAMPLE:
            sample[place] = text
    facts = {"documents": documents, "language": language, "keep_stop_words": keep_stop_words}
    vocabulary = sorted(counts)
    arrays = {"counts": np.array([counts[word] for word in vocabulary], np.int64)}
    arrays |= Strings.pack("words", vocabulary)
    if kind == "sif":
        from sklearn.utils.extmath import randomized_svd

        facts |= {"smoothing": SMOOTHING, "general_words": GENERAL_WORDS}
        scorer = AverageScorer(embedding, keep_stop_words, word_weights(kind, facts, arrays))
        averages = scorer.vectors(list(dict.fromkeys(sample)))
        if averages.any(axis=1).sum() < 3:
            raise InputError("SIF needs three or more different texts with known words. Add more.")
        arrays["component"] = randomized_svd(averages, 1, n_iter=10, random_state=0)[2][0]
    return facts, arrays
