"""Picking the sentences that are worth scoring, by tf-idf."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_matrix

from concept_mapper.text.words import content_words, stem
from loaders.files import Progress
from ontosim.concepts.ontologies import Ontologies
from ontosim.sentences.scorer import SentenceScorer
from ontosim.sentences.units import read_concepts

NEIGHBOURS = 30
_CELLS_AT_ONCE = 20_000_000
_TEXTS_AT_ONCE = 5_000


def tfidf(
    scorer: SentenceScorer, ontologies: Ontologies, texts: Sequence[str], progress: Progress
) -> csr_matrix:
    """Over stems and, where the method links concepts, over those, so that synonyms meet."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    stem_of = lru_cache(maxsize=200_000)(stem)
    setups = [setup._replace(mapper="dictionary", spacy_model=None) for setup in scorer.uses.links]

    def features() -> Iterator[list[str]]:
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            progress("Indexing sentences", start, len(texts))
            part = list(texts[start : start + _TEXTS_AT_ONCE])
            units = [read_concepts(ontologies.linker, setup, part) for setup in setups[:1]]
            for row, text in enumerate(part):
                concepts = [u.labels[unit] for u in units for unit in u.rows.row(row).tolist()]
                yield [*map(stem_of, content_words(text)), *concepts] or [text.lower()]

    if not texts:
        return csr_matrix((0, 0))
    return TfidfVectorizer(analyzer=list, binary=True, dtype=np.float32).fit_transform(features())


def near_pairs(vectors: csr_matrix, floor: float, progress: Progress) -> np.ndarray:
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
