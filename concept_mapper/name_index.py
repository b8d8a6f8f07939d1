"""Every name of some ontologies, found by the hash of its words run together."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from concept_mapper import hashing
from concept_mapper.cache import Arrays, cached
from concept_mapper.words import WORD, fold, normal_form
from ontology_store.array_file import Strings
from ontology_store.ragged import Ragged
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
    return WORD.findall(name.replace("'s", "").replace("’s", ""))


class NameIndex:
    def __init__(self, ontologies: Sequence[StoredOntology], cache_folder: Path) -> None:
        self.ontologies = ontologies
        self.cache_folder = cache_folder
        arrays = cached(cache_folder, "dictionary", ontologies, lambda: _build(ontologies))
        self.names = Strings(arrays, "names")
        self._keys, self._filter, self._facts = arrays["keys"], arrays["filter"], arrays["facts"]
        self._entries = Ragged(arrays["offsets"], arrays["entries"])

    def find(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of the hashes belong to a name, and the slot of each that does."""
        # A bit table that fits the processor's cache turns away most hashes before the search.
        bits = (hashes >> _FILTER_SHIFT).astype(np.int32)
        maybe = np.flatnonzero(self._filter[bits >> 3] >> (bits & 7).astype(np.uint8) & 1)
        maybe = maybe[np.argsort(bits[maybe])]
        slots = np.minimum(np.searchsorted(self._keys, hashes[maybe]), len(self._keys) - 1)
        hit = self._keys[slots] == hashes[maybe]
        return maybe[hit], slots[hit]

    def entries(self, slot: int) -> list[Entry]:
        numbers = self._entries.row(slot).tolist()
        return [Entry(self.names[number], *self._facts[number].tolist()) for number in numbers]


def _build(ontologies: Sequence[StoredOntology]) -> Arrays:
    normal, folded = cache(normal_form), cache(fold)
    names, facts, keys, owners = [], [], [], []
    for place, ontology in enumerate(ontologies):
        for concept, name, rank in ontology.all_names():
            if len(name) > MAX_NAME_CHARACTERS or not (parts := name_words(name)):
                continue
            # The unstemmed key lets "K-ras" find KRAS, whose normal form has lost its s.
            for key in {"".join(map(normal, parts)), "".join(map(folded, parts))}:
                keys.append(key)
                owners.append(len(names))
            names.append(name)
            facts.append((place, concept, rank, len(facts)))
    table = np.array(facts, np.int32).reshape(-1, 4)
    concepts = table[:, 0].astype(np.int64) << 32 | table[:, 1]
    by_rank = np.lexsort((table[:, 2] != Rank.LABEL, concepts))
    table[:, 3] = by_rank[np.searchsorted(concepts[by_rank], concepts)]

    distinct, slots = np.unique(hashing.hashes(keys)[0], return_inverse=True)
    entries = Ragged.from_pairs(slots, np.array(owners), len(distinct))
    present = np.zeros(1 << _FILTER_BITS, bool)
    present[distinct >> _FILTER_SHIFT] = True
    return {
        "keys": distinct,
        "filter": np.packbits(present, bitorder="little"),
        "offsets": entries.offsets,
        "entries": entries.values,
        "facts": table,
        **Strings.pack("names", names),
    }
