"""The blend. scripts/fit_related.py fits its weights."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from concept_mapper.cache import cached
from ontology_store.arrays.ragged import Ragged
from ontology_store.reader import StoredOntology
from ontology_store.records import name_key
from ontosim.concepts.hierarchy import Hierarchy
from ontosim.concepts.related.classes import Classes
from ontosim.concepts.related.descriptions import Term
from ontosim.concepts.related.term_vectors import TermVectors, Vectors
from ontosim.concepts.resolved import Resolved, is_words
from ontosim.concepts.results import ConceptExplanation, ScorePart
from ontosim.concepts.term_measure import HierarchyMeasure, TermMeasure, best_of
from ontosim.embeddings.encoder import DEFAULT_ENCODER, Encoder
from ontosim.embeddings.protocol import unit_length
from ontosim.support.locations import cache_folder

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
LIN_POWER = 3  # a distant common ancestor says nothing of how related two terms are
EXTRA_CANDIDATES = 100  # that `nearest` scores in full, beyond the k asked for
_FIRST_PASS_DIMENSIONS = 128
_ROWS_AT_ONCE = 5_000
_CELLS_AT_ONCE = 1_000_000

Parts = Mapping[str, np.ndarray]


class _Prepared(NamedTuple):
    vectors: Vectors
    classes: csr_array
    identity: np.ndarray  # equal for the same words, and for exact names of one concept


class Related(TermMeasure):
    """The logistic function of a weighted sum of parts; 1 for a term with itself."""

    reads_words = True

    def __init__(
        self, hierarchy: Hierarchy, ontologies: Iterable[StoredOntology], encoder: str | None = None
    ) -> None:
        wordnet = next((one for one in ontologies if one.format == "wordnet"), None)
        self._stored = hierarchy.stored
        self._vectors = TermVectors(self._stored, wordnet, Encoder(encoder or DEFAULT_ENCODER))
        self._classes = Classes(self._stored)
        self._lin = HierarchyMeasure(hierarchy, hierarchy.measure("lin", "seco", scaled=False))
        fitted = json.loads(WEIGHTS_FILE.read_bytes())
        self._bias, self._weights = fitted["bias"], fitted["weights"]

    def pairs(self, a: Resolved, b: Resolved) -> np.ndarray:
        scores = np.empty(len(a))
        for start in range(0, len(a), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            left, right = a[rows], b[rows]
            is_same = _identity(left) == _identity(right)
            scores[rows] = self._blend(self.parts(left, right), is_same)
        return scores

    def parts(self, a: Resolved, b: Resolved) -> Parts:
        """The value of each part, for each pair."""
        left, right = self._prepare(a), self._prepare(b)
        cosines = (
            np.einsum("ij,ij->i", x, y) for x, y in zip(left.vectors, right.vectors, strict=True)
        )
        classes = (left.classes * right.classes).sum(axis=1)
        return self._named(Vectors(*cosines), self._lin.pairs(a, b), classes)

    def against(self, b: Resolved) -> Callable[[Resolved], np.ndarray]:
        right, lin = self._prepare(b), self._lin.against(b)

        def block(a: Resolved) -> np.ndarray:
            left = self._prepare(a)
            cosines = (x @ y.T for x, y in zip(left.vectors, right.vectors, strict=True))
            classes = (left.classes @ right.classes.T).toarray()
            parts = self._named(Vectors(*cosines), lin(a), classes)
            return self._blend(parts, left.identity[:, None] == right.identity)

        def matrix(a: Resolved) -> np.ndarray:
            scores = np.empty((len(a), len(b)))
            step = min(_CELLS_AT_ONCE // (len(b) + 1) + 1, _ROWS_AT_ONCE)
            for start in range(0, len(a), step):
                scores[start : start + step] = block(a[start : start + step])
            return scores

        return matrix

    def explain(self, a: Resolved, b: Resolved) -> ConceptExplanation:
        route = self._lin.explain(a, b)
        left, right = self._vectors.describe(_terms(a) + _terms(b))
        shared = self._classes.shared(self._prepare(a).classes, self._prepare(b).classes, 3)
        details = {
            "words": f"{left.words} / {right.words}",
            "context": f"{left} / {right}",
            "hierarchy": route.ancestor.name if route.ancestor else "",
            "classes": "; ".join(shared),
        }
        parts = [
            ScorePart(name, value, self._weights[name] * value, details.get(name, ""))
            for name, value in ((name, float(own[0])) for name, own in self.parts(a, b).items())
        ]
        parts.append(ScorePart("bias", 1.0, self._bias, ""))
        without_concept = [side.terms[0] for side in (a, b) if not side.known[0]]
        score = float(self.pairs(a, b)[0])
        return ConceptExplanation(
            score, route.ancestor, route.path, route.concepts, parts, without_concept
        )

    def nearest(self, term: Resolved, candidates: np.ndarray, k: int) -> dict[int, float]:
        """A first pass over all takes the vector of a concept's name for all three of its own."""
        query, weights = self._prepare(term), self._weights
        cosines = self._name_cosines(query.vectors.context[0])[candidates]
        rough = (weights["words"] + weights["context"] + weights["encoder"]) * cosines
        rough += weights["hierarchy"] * self._lin.to_concepts(term, candidates) ** LIN_POWER
        classes = self._classes.vectors @ query.classes.toarray()[0]
        rough += weights["classes"] * classes[candidates]
        likely = np.array(sorted(best_of(candidates, rough, k + EXTRA_CANDIDATES)), int)
        concepts = Resolved.of_concepts(self._stored, Ragged.singletons(likely))
        return best_of(likely, self.against(concepts)(term)[0], k)

    def _prepare(self, terms: Resolved) -> _Prepared:
        vectors = self._vectors.of(_terms(terms))
        return _Prepared(vectors, self._classes.vectors_of(terms.numbers), _identity(terms))

    def _named(self, cosines: Vectors, lin: np.ndarray, classes: np.ndarray) -> Parts:
        unrelated = self._vectors.unrelated_cosine
        return {
            "words": cosines.words,
            "context": cosines.context,
            "encoder": (cosines.encoded - unrelated) / (1 - unrelated),
            "hierarchy": lin**LIN_POWER,
            "classes": classes,
        }

    def _blend(self, parts: Parts, is_same: np.ndarray) -> np.ndarray:
        total = self._bias + sum(self._weights[name] * values for name, values in parts.items())
        return np.where(is_same, 1.0, 1 / (1 + np.exp(-total)))

    def _name_cosines(self, vector: np.ndarray) -> np.ndarray:
        short = unit_length(vector[:_FIRST_PASS_DIMENSIONS]).astype(np.float32) / 127
        return np.einsum("ij,j->i", self._name_vectors, short)

    @cached_property
    def _name_vectors(self) -> np.ndarray:
        """A byte for each value, in a mapped file: 128 MB for a million concepts."""
        pieces, stored = self._vectors.pieces, self._stored

        def build() -> dict[str, np.ndarray]:
            table = np.empty((stored.concept_count, _FIRST_PASS_DIMENSIONS), np.int8)
            for start in range(0, len(table), _ROWS_AT_ONCE):
                numbers = range(start, min(start + _ROWS_AT_ONCE, len(table)))
                rows = stored.concepts(numbers)
                vectors = pieces.sums([rows[number].name for number in numbers])
                table[numbers] = np.round(127 * unit_length(vectors[:, :_FIRST_PASS_DIMENSIONS]))
            return {"vectors": table}

        folder = cache_folder() / "indexes"
        return cached(folder, "concept-vectors", [stored], build, pieces.fingerprint)["vectors"]


def _terms(resolved: Resolved) -> list[Term]:
    """A term that names several concepts is described by the first."""
    offsets, numbers = resolved.numbers.offsets.tolist(), resolved.numbers.values.tolist()
    return [
        Term(term.strip() if is_words(term) else "", numbers[start] if is_known else None)
        for term, start, is_known in zip(resolved.terms, offsets[:-1], resolved.known, strict=True)
    ]


def _identity(resolved: Resolved) -> np.ndarray:
    keys = []
    for given, term in zip(resolved.terms, _terms(resolved), strict=True):
        is_exact = term.concept is not None and given not in resolved.approximate
        keys.append(term.concept if is_exact else hash((name_key(given), term.concept)))
    return np.array(keys, np.int64)
