"""The three vectors that `related` has for each term."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from concept_mapper.text.piece_vectors import PieceVectors
from ontology_store.reader import StoredOntology
from ontosim.concepts.related.descriptions import Description, Term, describe
from ontosim.embeddings.encoder import Encoder
from ontosim.embeddings.protocol import unit_length
from ontosim.support.slices import one_at_a_time

CACHED_TERMS = 40_000  # about 150 MB
PARENTS_WEIGHT = 0.5
_TERMS_AT_ONCE = 200
# Encoders differ in the cosine that they give unrelated texts. These show where that lies.
_UNRELATED = (
    "ankle sprain. a torn ligament of the ankle",
    "cataract. clouding of the lens of the eye",
    "eczema. an itchy inflammation of the skin",
    "gallstones. hard deposits in the gallbladder",
    "insomnia. trouble in falling asleep",
    "malaria. an infection spread by mosquitoes",
    "mitral valve. a valve of the heart",
    "tooth decay. damage to the enamel",
    "vasectomy. surgery for male sterilisation",
    "warfarin. an anticoagulant drug",
)


class Vectors(NamedTuple):
    """Of one term, or with a row for each of several. Each is at unit length."""

    words: np.ndarray  # word-piece vectors of the term
    context: np.ndarray  # the same with its concept's name, definition and parents
    encoded: np.ndarray  # the encoder's reading of all that


class TermVectors:
    def __init__(
        self, stored: StoredOntology, wordnet: StoredOntology | None, encoder: Encoder
    ) -> None:
        self.pieces = PieceVectors.load()
        self._stored, self._wordnet, self._encoder = stored, wordnet, encoder
        self._lock = threading.Lock()
        self._cache: LRUCache[Term, Vectors] = LRUCache(CACHED_TERMS)
        unrelated = self._encode(_UNRELATED)
        cosines = (unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)]
        self.unrelated_cosine = float(cosines.mean())
        self._sizes = (self.pieces.dimensions, self.pieces.dimensions, unrelated.shape[1])

    def describe(self, terms: Sequence[Term]) -> list[Description]:
        return describe(terms, self._stored, self._wordnet, self.pieces)

    def of(self, terms: Sequence[Term]) -> Vectors:
        with self._lock:
            found = {term: self._cache[term] for term in terms if term in self._cache}
        new = [term for term in dict.fromkeys(terms) if term not in found]
        for start in one_at_a_time(range(0, len(new), _TERMS_AT_ONCE)):
            part = new[start : start + _TERMS_AT_ONCE]
            computed = dict(zip(part, self._compute(part), strict=True))
            found.update(computed)
            with self._lock:
                self._cache.update(computed)
        stacked = Vectors(*(np.empty((len(terms), size)) for size in self._sizes))
        for row, term in enumerate(terms):
            stacked.words[row], stacked.context[row], stacked.encoded[row] = found[term]
        return stacked

    def _compute(self, terms: Sequence[Term]) -> list[Vectors]:
        descriptions = self.describe(terms)
        words, names, definitions, parents = map(self.pieces.embed, zip(*descriptions, strict=True))
        context = unit_length(words + names + definitions + PARENTS_WEIGHT * parents)
        encoded = self._encode([str(description) for description in descriptions])
        return [Vectors(*rows) for rows in zip(words, context, encoded, strict=True)]

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([one.sentence for one in self._encoder.encode([*texts])], np.float32)
