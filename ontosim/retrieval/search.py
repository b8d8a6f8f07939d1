"""The sentences closest to a query: tf-idf picks candidates, and the method scores them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.concepts.ontologies import Ontologies
from ontosim.retrieval.candidates import tfidf
from ontosim.sentences.scorer import SentenceScorer
from ontosim.support.limits import check_text


class Hit(NamedTuple):
    position: int  # in the list that was searched
    score: float


def search(
    scorer: SentenceScorer,
    ontologies: Ontologies,
    query: str,
    sentences: Sequence[str],
    k: int,
    candidates: int,
    progress: Progress = no_progress,
) -> list[Hit]:
    """A blank sentence is never a hit."""
    if k < 1:
        raise InputError(f"k is {k}. Ask for 1 sentence or more.")
    check_text(query)
    chosen = np.flatnonzero([bool(sentence.strip()) for sentence in sentences])
    if len(chosen) > max(candidates, k):
        vectors = tfidf(scorer, ontologies, [query, *(sentences[i] for i in chosen)], progress)
        overlap = (vectors[1:] @ vectors[0].T).toarray().ravel()
        chosen = np.sort(chosen[np.argsort(-overlap, kind="stable")[: max(candidates, k)]])
    scores = scorer.score([(query, sentences[i]) for i in chosen])
    return [Hit(int(chosen[i]), float(scores[i])) for i in np.argsort(-scores, kind="stable")[:k]]
