"""Search and dedupe: tf-idf picks candidates, and the method scores them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from concept_mapper.text.words import content_words, stem
from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.sentences.registry import Registry
from ontosim.sentences.scorers.regression import Regression
from ontosim.statements.conflicts import find_conflicts
from ontosim.support.limits import check_text

SEARCH_CANDIDATES = 500
NEIGHBOURS = 30
# Default thresholds, as shares of a method's scale. A regression crowds close pairs near its top.
DUPLICATE_SHARE, DUPLICATE_SHARE_OF_RATINGS = 0.8, 3.75 / 4
# A pair is scored if its tf-idf cosine is within this of the threshold's share of the scale.
_SLACK = 0.65
_CELLS_AT_ONCE = 20_000_000
_TEXTS_AT_ONCE = 5_000


class Hit(NamedTuple):
    position: int  # in the list that was searched
    score: float


def search(
    registry: Registry,
    method: str,
    query: str,
    sentences: Sequence[str],
    k: int = 10,
    candidates: int = SEARCH_CANDIDATES,
    progress: Progress = no_progress,
) -> list[Hit]:
    if k < 1:
        raise InputError(f"k is {k}. Ask for 1 sentence or more.")
    scorer, chosen = registry.scorer(method), np.arange(len(sentences))
    if len(sentences) > max(candidates, k):
        vectors = _tfidf(registry, [query, *sentences], progress)
        overlap = (vectors[1:] @ vectors[0].T).toarray().ravel()
        chosen = np.sort(np.argsort(-overlap, kind="stable")[: max(candidates, k)])
    scores = scorer.score([(query, sentences[i]) for i in chosen])
    return [Hit(int(chosen[i]), float(scores[i])) for i in np.argsort(-scores, kind="stable")[:k]]


def close_pairs(
    registry: Registry,
    method: str,
    texts: Sequence[str],
    threshold: float | None,
    progress: Progress,
) -> list[tuple[int, int]]:
    """The pairs of these distinct texts that reach the threshold, the closest first."""
    scorer = registry.scorer(method)
    low, high = max(scorer.range[0], 0), scorer.range[1]
    if threshold is None:
        share = DUPLICATE_SHARE_OF_RATINGS if isinstance(scorer, Regression) else DUPLICATE_SHARE
        threshold = low + (high - low) * share
    if not low < threshold <= high:
        raise InputError(
            f"The threshold is {threshold}. Give one above {low:g} and up to {high:g}."
        )
    floor = max((threshold - low) / (high - low) - _SLACK, 0.05)
    pairs = _candidates(_tfidf(registry, texts, progress), floor, progress)
    scores = np.empty(len(pairs))
    for start in range(0, len(pairs), _TEXTS_AT_ONCE):
        progress("Scoring candidates", start, len(pairs))
        part = slice(start, start + _TEXTS_AT_ONCE)
        scores[part] = scorer.score([(texts[a], texts[b]) for a, b in pairs[part].tolist()])
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= threshold)]
    return [(a, b) for a, b in pairs[order].tolist()]


def dedupe(
    registry: Registry,
    method: str,
    sentences: Sequence[str],
    threshold: float | None = None,
    progress: Progress = no_progress,
) -> list[list[int]]:
    """Groups of two or more positions. No two sentences in a group conflict."""
    positions: dict[str, list[int]] = {}
    for position, sentence in enumerate(sentences):
        check_text(sentence)
        if sentence.strip():
            positions.setdefault(sentence, []).append(position)
    texts = list(positions)
    links = close_pairs(registry, method, texts, threshold, progress)
    store = registry.shared.store_if_used()
    group_of = [[number] for number in range(len(texts))]
    refused = set()  # groups only grow, so two that conflict always will
    for done, (a, b) in enumerate(links):
        progress("Checking for conflicts", done, len(links))
        small, large = sorted((group_of[a], group_of[b]), key=len)
        if small is large or frozenset((small[0], large[0])) in refused:
            continue
        across = [(texts[i], texts[j]) for i, j in product(small, large)]
        if any(find_conflicts([(texts[a], texts[b])], store)) or any(find_conflicts(across, store)):
            refused.add(frozenset((small[0], large[0])))
            continue
        large += small
        for number in small:
            group_of[number] = large
    groups = {group[0]: group for group in group_of}.values()
    merged = (sorted(p for number in group for p in positions[texts[number]]) for group in groups)
    return sorted(group for group in merged if len(group) > 1)


def _tfidf(registry: Registry, texts: Sequence[str], progress: Progress) -> csr_matrix:
    """Over stems and, where the method links concepts, over those, so that synonyms meet."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    stem_of = lru_cache(maxsize=200_000)(stem)
    setups = [
        setup._replace(mapper="dictionary", spacy_model=None)
        for setup in registry.shared.setups_used
    ]

    def features() -> Iterator[list[str]]:
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            progress("Indexing sentences", start, len(texts))
            part = list(texts[start : start + _TEXTS_AT_ONCE])
            for text in part:
                check_text(text)
            units = [registry.shared.reader.concepts(part, setup) for setup in setups[:1]]
            for row, text in enumerate(part):
                concepts = [u.labels[unit] for u in units for unit in u.rows.row(row).tolist()]
                yield [*map(stem_of, content_words(text)), *concepts] or [text.lower()]

    if not texts:
        return csr_matrix((0, 0))
    return TfidfVectorizer(analyzer=list, binary=True, dtype=np.float32).fit_transform(features())


def _candidates(vectors: csr_matrix, floor: float, progress: Progress) -> np.ndarray:
    """Each row's nearest rows at or above `floor`, as distinct pairs, a block of rows at a time."""
    count, postings = vectors.shape[0], vectors.T.tocsr()
    found = [np.empty(0, np.int64)]
    step = max(_CELLS_AT_ONCE // max(count, 1), 1)
    for start in range(0, count, step):
        progress("Finding candidates", start, count)
        block = vectors[start : start + step] @ postings
        for row in range(block.shape[0]):
            span = slice(block.indptr[row], block.indptr[row + 1])
            near = block.data[span] >= floor
            others, overlap = block.indices[span][near].astype(np.int64), block.data[span][near]
            others = others[np.lexsort((others, -overlap))[: NEIGHBOURS + 1]]
            others = others[others != start + row]
            found.append(np.minimum(others, start + row) << 32 | np.maximum(others, start + row))
    packed = np.unique(np.concatenate(found))
    return np.stack([packed >> 32, packed & 0xFFFFFFFF], axis=1)
