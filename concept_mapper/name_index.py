"""Every name of some ontologies, found by the hash of its words run together."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from concept_mapper.cache import Arrays, cached
from concept_mapper.text import hashing
from concept_mapper.text.words import WORD, fold, normal_form
from ontology_store.arrays.array_file import Strings
from ontology_store.arrays.ragged import Ragged
from ontology_store.reader import StoredOntology
from ontology_store.records import Rank

MAX_NAME_CHARACTERS = 150
_FILTER_BITS = 24
_FILTER_SHIFT = np.uint64(64 - _FILTER_BITS)


class Entry(NamedTuple):
    name: str
    ontology: int  # its place in the index's list
    concept: int
    rank: int
    label: int  # the number of the concept's preferred name


def name_words(name: str) -> list[str]:
    if name.isalnum():
        return [name]
    return WORD.findall(name.replace("'s", "").replace("’s", ""))


class NameIndex:
    def __init__(self, ontologies: Sequence[StoredOntology], cache_folder: Path) -> None:
        self.ontologies = ontologies
        self.cache_folder = cache_folder
        arrays = cached(cache_folder, "dictionary", ontologies, lambda: _build(ontologies))
        self.names = Strings(arrays, "names")
        self._keys, self._whole, self._starts = arrays["keys"], arrays["whole"], arrays["starts"]
        # Reading single numbers is several times quicker from a memoryview than from numpy.
        self._offsets, self._entries = arrays["offsets"].data, arrays["entries"].data
        self._facts = arrays["facts"].ravel().data

    def find(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of the hashes belong to a name, and the slot of each that does."""
        maybe = np.flatnonzero(_passes(self._whole, hashes))
        maybe = maybe[np.argsort(hashes[maybe])]
        slots = np.minimum(np.searchsorted(self._keys, hashes[maybe]), len(self._keys) - 1)
        hit = self._keys[slots] == hashes[maybe]
        return maybe[hit], slots[hit]

    def may_go_on(self, hashes: np.ndarray) -> np.ndarray:
        """False where no name starts with these words and has more."""
        return _passes(self._starts, hashes)

    def entries(self, slot: int) -> list[Entry]:
        numbers = self._entries[self._offsets[slot] : self._offsets[slot + 1]]
        return [Entry(self.names[n], *self._facts[4 * n : 4 * n + 4]) for n in numbers]


def _bit_table(hashes: np.ndarray) -> np.ndarray:
    """Small enough for the processor's cache, it turns away most hashes before any search."""
    present = np.zeros(1 << _FILTER_BITS, bool)
    present[hashes >> _FILTER_SHIFT] = True
    return np.packbits(present, bitorder="little")


def _passes(table: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    bits = (hashes >> _FILTER_SHIFT).view(np.int64)
    return (table[bits >> 3] >> (bits.astype(np.uint8) & 7) & 1).view(bool)


def _build(ontologies: Sequence[StoredOntology]) -> Arrays:
    normal, folded = cache(normal_form), cache(fold)
    names: list[str] = []
    facts, keys, owners = [], [], []
    starts: set[str] = set()
    for place, ontology in enumerate(ontologies):
        for concept, name, rank in ontology.all_names():
            if len(name) > MAX_NAME_CHARACTERS or not (parts := name_words(name)):
                continue
            # The unstemmed key lets "K-ras" find KRAS, whose normal form has lost its s.
            for key in {"".join(map(normal, parts)), "".join(map(folded, parts))}:
                keys.append(key)
                owners.append(len(names))
            starts.update(accumulate(map(normal, parts[:-1])))
            names.append(name)
            facts.append((place, concept, rank, 0))
    table = np.array(facts, np.int32).reshape(-1, 4)
    concepts = table[:, 0].astype(np.int64) << 32 | table[:, 1]
    by_rank = np.lexsort((table[:, 2] != Rank.LABEL, concepts))
    table[:, 3] = by_rank[np.searchsorted(concepts[by_rank], concepts)]

    distinct, slots = np.unique(hashing.hashes(keys)[0], return_inverse=True)
    entries = Ragged.from_pairs(slots, np.array(owners), len(distinct))
    return {
        "keys": distinct,
        "whole": _bit_table(distinct),
        "starts": _bit_table(hashing.hashes(list(starts))[0]),
        "offsets": entries.offsets,
        "entries": entries.values,
        "facts": table,
        **Strings.pack("names", names),
    }
