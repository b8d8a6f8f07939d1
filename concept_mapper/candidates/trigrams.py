"""scispaCy's candidate generator, over a knowledge base made from the store.

scispaCy's own index builder fails on SciPy 1.11 and later, and its HNSW index lives in memory.
The generator accepts any index, so it gets an exact sparse search over a mapped file.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scispacy.candidate_generation import CandidateGenerator
from scispacy.linking_utils import KnowledgeBase
from sklearn.feature_extraction.text import TfidfVectorizer

from concept_mapper.cache import Arrays, cached
from concept_mapper.candidates.trigram_search import TrigramSearch
from concept_mapper.name_index import NameIndex, name_words
from concept_mapper.readings import is_symbol
from concept_mapper.text.words import fold
from ontology_store.arrays.array_file import Strings
from ontology_store.arrays.ragged import Ragged

NEIGHBOURS = 20
_LONGEST_ALIAS = 50
# Codes, formulas and the proteins of single species are either matched exactly or not at all.
_SYSTEMATIC = re.compile(r"[^\W\d]\d|\d[^\s,]|[(\[]|\d,\S| protein, ")


def _vectorizer(**options: Any) -> TfidfVectorizer:
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32, **options)


def plain(text: str) -> str:
    return " ".join(map(fold, name_words(text)))


def _build(names: Sequence[str]) -> Arrays:
    short = (n for n in names if len(n) <= _LONGEST_ALIAS and not _SYSTEMATIC.search(n))
    spelt_out = (name for name in short if " " in name or not is_symbol(name))
    by_form = {plain(name): name for name in spelt_out}
    forms = sorted(by_form.keys() - {""})
    if not forms:  # given an empty list, scispaCy would download its own UMLS index
        forms, by_form = ["-"], {"-": "-"}
    vectorizer = _vectorizer()
    postings = vectorizer.fit_transform(forms).T.tocsr()
    return {
        "weights": postings.data,
        "columns": postings.indices,
        "offsets": postings.indptr,
        "idf": vectorizer.idf_,
        **Strings.pack("trigrams", list(vectorizer.get_feature_names_out())),
        **Strings.pack("aliases", [by_form[form] for form in forms]),
    }


class _EntryOf:
    """The knowledge base's `alias_to_cuis`. Its entities are the dictionary's names.

    Most candidates are turned down, so the dictionary is asked for concepts only afterwards.
    """

    def __getitem__(self, alias: str) -> list[str]:
        return [alias]


class Candidates:
    def __init__(self, index: NameIndex) -> None:
        arrays = cached(index.cache_folder, "linker", index.ontologies, lambda: _build(index.names))
        trigrams, aliases = Strings(arrays, "trigrams"), Strings(arrays, "aliases")
        vectorizer = _vectorizer(vocabulary=list(trigrams))
        vectorizer.idf_ = arrays["idf"]
        postings = Ragged(
            arrays["offsets"], arrays["columns"].astype(np.int32, copy=False).view(np.uint32)
        )
        search = TrigramSearch(postings, arrays["weights"], len(aliases))
        knowledge_base = KnowledgeBase([])
        knowledge_base.alias_to_cuis = _EntryOf()
        self._generator = CandidateGenerator(search, vectorizer, aliases, knowledge_base)

    def near(self, mentions: Sequence[str]) -> list[list[tuple[float, str]]]:
        """For each mention, the similarity and text of its nearest names, best first."""
        nearest = []
        for found in self._generator([plain(mention) for mention in mentions], NEIGHBOURS):
            names = {pair for c in found for pair in zip(c.similarities, c.aliases, strict=True)}
            nearest.append(sorted((n for n in names if n[0] > 0), key=lambda n: (-n[0], n[1])))
        return nearest
