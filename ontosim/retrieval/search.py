"""The sentences closest to a query: an index picks candidates, and the method scores them."""

from typing import NamedTuple

import numpy as np

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.retrieval.index import SentenceIndex
from ontosim.sentences.scorer import SentenceScorer
from ontosim.support.limits import check_text
from ontosim.support.slices import slices

CANDIDATES = 500
# An index is made for quick answers. These hold nearly all of the top ten.
INDEX_CANDIDATES = 60


class Hit(NamedTuple):
    position: int  # in the list or index that was searched
    score: float


def search(
    scorer: SentenceScorer,
    index: SentenceIndex,
    query: str,
    k: int,
    candidates: int | None,
    progress: Progress = no_progress,
) -> list[Hit]:
    """A blank sentence is never a hit."""
    if k < 1:
        raise InputError(f"k is {k}. Ask for 1 sentence or more.")
    check_text(query)
    count = max(candidates, k) if candidates else max(INDEX_CANDIDATES, 3 * k)
    chosen = index.candidates(query, count, progress)
    pairs = [(query, text) for text in chosen.values()]
    scores, positions = np.concatenate([scorer.score(part) for part in slices(pairs)]), list(chosen)
    return [Hit(positions[i], float(scores[i])) for i in np.argsort(-scores, kind="stable")[:k]]
