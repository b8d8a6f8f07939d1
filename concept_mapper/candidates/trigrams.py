"""The names that share most character trigrams with a wording, by scispaCy's candidate generator.

scispaCy's own index builder fails on SciPy 1.11 and later, and its HNSW index lives in memory.
The generator accepts any index, so it gets an exact sparse search over a mapped file.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scispacy.candidate_generation import CandidateGenerator
from sklearn.feature_extraction.text import TfidfVectorizer

from concept_mapper.cache import Arrays
from concept_mapper.candidates.knowledge_base import StoreKnowledgeBase
from concept_mapper.candidates.vectors import NEIGHBOURS, best_places
from concept_mapper.index.names import NameIndex
from concept_mapper.text.word_forms import words_of
from ontology_store.arrays.array_file import Strings


class TrigramSearch:
    def __init__(self, index: NameIndex) -> None:
        arrays = index.derived("trigrams", lambda: _build(index))
        self._generator = None
        if not len(arrays["aliases.text"]):
            return  # given no aliases, scispaCy would download its own UMLS index
        trigrams, aliases = Strings(arrays, "trigrams"), Strings(arrays, "aliases")
        vectorizer = _vectorizer(vocabulary=list(trigrams))
        vectorizer.idf_ = arrays["idf"]
        parts = (arrays["weights"], arrays["columns"], arrays["offsets"])
        search = _ExactSearch(csr_matrix(parts, shape=(len(trigrams), len(aliases))))
        self._generator = CandidateGenerator(search, vectorizer, aliases, StoreKnowledgeBase(index))

    def nearest(self, texts: Sequence[str]) -> list[list[str]]:
        if self._generator is None:
            return [[] for _ in texts]
        return [
            list(dict.fromkeys(alias for candidate in found for alias in candidate.aliases))
            for found in self._generator(list(texts), NEIGHBOURS)
        ]


class _ExactSearch:
    def __init__(self, postings: csr_matrix) -> None:
        """`postings` has a row for each trigram, and a column for each name."""
        self._postings = postings

    def knnQueryBatch(self, vectors: Any, k: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """As nmslib's: the places of names, and their cosine distances."""
        for vector in vectors:
            cosines = self._postings[vector.indices].T @ vector.data
            # The generator mishandles a batch whose rows differ in length, or are empty.
            places = np.resize(best_places(cosines, k), k)
            yield places, 1 - cosines[places]


def _vectorizer(**options: Any) -> TfidfVectorizer:
    return TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32, preprocessor=_plain, **options
    )


def _plain(text: str) -> str:
    return " ".join([word.normal for word in words_of(text) if word.root])


def _build(index: NameIndex) -> Arrays:
    aliases = [index.names[number] for number in index.searched_names]
    aliases = [alias for alias in aliases if _plain(alias)]
    if not aliases:
        return Strings.pack("aliases", [])
    vectorizer = _vectorizer()
    postings = vectorizer.fit_transform(aliases).T.tocsr()
    return {
        "weights": postings.data,
        "columns": postings.indices,
        "offsets": postings.indptr,
        "idf": vectorizer.idf_,
        **Strings.pack("trigrams", list(vectorizer.get_feature_names_out())),
        **Strings.pack("aliases", aliases),
    }
