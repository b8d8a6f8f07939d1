"""Groups of sentences that say the same thing."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.concepts.ontologies import Ontologies
from ontosim.retrieval.candidates import near_pairs, tfidf
from ontosim.sentences.scorer import SentenceScorer
from ontosim.statements.conflicts import find_conflicts

# Default thresholds, as shares of a method's scale. A regression crowds close pairs near its top.
DUPLICATE_SHARE, DUPLICATE_SHARE_OF_RATINGS = 0.8, 3.75 / 4
# A pair is scored if its tf-idf cosine is within this of the threshold's share of the scale.
_SLACK = 0.65
_PAIRS_AT_ONCE = 5_000


def close_pairs(
    scorer: SentenceScorer,
    ontologies: Ontologies,
    texts: Sequence[str],
    threshold: float | None,
    progress: Progress,
) -> list[tuple[int, int]]:
    """The pairs of these distinct texts that reach the threshold, the closest first."""
    low, high = max(scorer.range[0], 0), scorer.range[1]
    if threshold is None:
        share = DUPLICATE_SHARE_OF_RATINGS if scorer.is_fitted else DUPLICATE_SHARE
        threshold = low + (high - low) * share
    if not low < threshold <= high:
        raise InputError(
            f"The threshold is {threshold}. Give one above {low:g} and up to {high:g}."
        )
    floor = max((threshold - low) / (high - low) - _SLACK, 0.05)
    pairs = near_pairs(tfidf(scorer, ontologies, texts, progress), floor, progress)
    scores = np.empty(len(pairs))
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        progress("Scoring candidates", start, len(pairs))
        part = slice(start, start + _PAIRS_AT_ONCE)
        scores[part] = scorer.score([(texts[a], texts[b]) for a, b in pairs[part].tolist()])
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= threshold)]
    return [(a, b) for a, b in pairs[order].tolist()]


def dedupe(
    scorer: SentenceScorer,
    ontologies: Ontologies,
    sentences: Sequence[str],
    threshold: float | None = None,
    progress: Progress = no_progress,
) -> list[list[int]]:
    """Groups of two or more positions. No two sentences in a group conflict."""
    positions: dict[str, list[int]] = {}
    for position, sentence in enumerate(sentences):
        if sentence.strip():
            positions.setdefault(sentence, []).append(position)
    texts = list(positions)
    links = close_pairs(scorer, ontologies, texts, threshold, progress)
    group_of = [[number] for number in range(len(texts))]
    refused = set()  # groups only grow, so two that conflict always will
    for done, (a, b) in enumerate(links):
        progress("Checking for conflicts", done, len(links))
        small, large = sorted((group_of[a], group_of[b]), key=len)
        if small is large or frozenset((small[0], large[0])) in refused:
            continue
        across = [(texts[i], texts[j]) for i, j in product(small, large)]
        if any(find_conflicts([(texts[a], texts[b])], ontologies)) or any(
            find_conflicts(across, ontologies)
        ):
            refused.add(frozenset((small[0], large[0])))
            continue
        large += small
        for number in small:
            group_of[number] = large
    groups = {group[0]: group for group in group_of}.values()
    merged = (sorted(p for number in group for p in positions[texts[number]]) for group in groups)
    return sorted(group for group in merged if len(group) > 1)
