"""What sentences are found by: their words, their concepts and their vectors."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from concept_mapper.text.frequency import stem_informativeness
from concept_mapper.text.piece_vectors import PieceVectors
from concept_mapper.text.words import content_words, stem
from loaders.files import Progress, no_progress
from ontology_store.arrays.ragged import Ragged
from ontosim.concepts.ontologies import Ontologies
from ontosim.sentences.units import read_concepts

# How much the vectors' cosine counts, beside that of the words and concepts.
VECTOR_SHARE = 0.5
_TEXTS_AT_ONCE = 5_000
_VECTORS_AT_ONCE = 512  # as floats, these stay in the processor's cache


class Keys(NamedTuple):
    vectors: np.ndarray  # by text, at one byte a value
    vector_lengths: np.ndarray
    terms: np.ndarray  # the hash of each text's every stem and concept, all in rising order
    holders: np.ndarray  # the text of each of those
    term_lengths: np.ndarray  # by text: the length of the vector of its terms' weights

    @classmethod
    def joined(cls, parts: "Sequence[Keys]") -> "Keys":
        firsts = np.cumsum([0, *(len(part.vectors) for part in parts[:-1])]).tolist()
        parts = [p._replace(holders=p.holders + n) for p, n in zip(parts, firsts, strict=True)]
        keys = cls(*map(np.concatenate, zip(*parts, strict=True)))
        order = np.argsort(keys.terms, kind="stable")
        return keys._replace(terms=keys.terms[order], holders=keys.holders[order])


class _Terms(NamedTuple):
    holders: np.ndarray
    hashes: np.ndarray
    weights: np.ndarray


class KeyReader:
    """Concepts count only where there are `ontologies`, so that a string method needs no store."""

    def __init__(self, ontologies: Ontologies | None) -> None:
        has_concepts = ontologies is not None and ontologies.linker.default_ontologies()
        self._ontologies = ontologies if has_concepts else None

    @cached_property
    def _table(self) -> PieceVectors:
        return PieceVectors.load()

    @property
    def sources(self) -> dict[str, str]:
        """What the keys depend on. Keys from other sources cannot be compared with these."""
        sources = {"the vector table": self._table.fingerprint}
        if self._ontologies is not None:
            for name in self._ontologies.linker.default_ontologies():
                sources[name] = self._ontologies.stored(name).cache_key
        return sources

    def read(self, texts: Sequence[str], progress: Progress = no_progress) -> Keys:
        parts = []
        for start in range(0, max(len(texts), 1), _TEXTS_AT_ONCE):
            progress("Indexing sentences", start, len(texts))
            stop = min(start + _TEXTS_AT_ONCE, len(texts))
            parts.append(self._keys([texts[position] for position in range(start, stop)]))
        return Keys.joined(parts)

    def likeness(self, query: str, keys: Keys) -> np.ndarray:
        """A quick estimate, from -1 to 1, of how close each text is to the query."""
        terms, vector = self._terms([query]), self._table.embed([query])[0]
        shared = np.zeros(len(keys.vectors), np.float32)
        firsts, lasts = (keys.terms.searchsorted(terms.hashes, side) for side in ("left", "right"))
        for first, last, weight in zip(firsts, lasts, terms.weights, strict=True):
            shared[keys.holders[first:last]] += weight * weight
        shared /= keys.term_lengths * (np.linalg.norm(terms.weights) or 1)
        products = np.empty_like(shared)
        for start in range(0, len(products), _VECTORS_AT_ONCE):
            part = slice(start, start + _VECTORS_AT_ONCE)
            products[part] = keys.vectors[part].astype(np.float32) @ vector
        return VECTOR_SHARE * products / keys.vector_lengths + (1 - VECTOR_SHARE) * shared

    def _keys(self, texts: list[str]) -> Keys:
        vectors, terms = as_bytes(self._table.sums(texts)), self._terms(texts)
        term_lengths = np.sqrt(np.bincount(terms.holders, terms.weights**2, len(texts)))
        return Keys(
            vectors,
            np.maximum(np.linalg.norm(vectors.astype(np.float32), axis=1), 1),
            terms.hashes,
            terms.holders.astype(np.uint32),
            np.where(term_lengths > 0, term_lengths, 1).astype(np.float32),
        )

    def _terms(self, texts: list[str]) -> _Terms:
        """Each text's distinct stems and concepts, weighted by their rarity as in UBSM."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        words = Ragged.from_lists([[numbers[word] for word in content_words(t)] for t in texts])
        stems = list(map(stem, numbers))
        parts = [_hashed(words, stems, np.array(list(map(stem_informativeness, stems))))]
        if self._ontologies is not None and texts:
            setup = self._ontologies.link_setup(mapper="dictionary")
            units = read_concepts(self._ontologies.linker, setup, texts)
            used, places = np.unique(units.rows.values, return_inverse=True)
            # A word that is left over is labelled by its stem, and so counts once.
            labels = [units.labels[unit] for unit in used.tolist()]
            parts.append(_hashed(Ragged(units.rows.offsets, places), labels, units.weights[used]))
        terms = _Terms(*map(np.concatenate, zip(*parts, strict=True)))
        _, distinct = np.unique(terms.holders << 32 | terms.hashes, return_index=True)
        return _Terms(*(column[distinct] for column in terms))


def as_bytes(vectors: np.ndarray) -> np.ndarray:
    """Each row is scaled to fill the range of int8, which keeps its direction."""
    greatest = np.abs(vectors).max(axis=1, keepdims=True)
    return np.rint(vectors * (127 / np.where(greatest > 0, greatest, 1))).astype(np.int8)


def _hashed(rows: Ragged, labels: list[str], weights: np.ndarray) -> _Terms:
    hashes = np.array([zlib.crc32(label.encode(errors="replace")) for label in labels], np.uint32)
    return _Terms(rows.rows(), hashes[rows.values], weights[rows.values])
