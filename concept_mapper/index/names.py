"""Every name of some ontologies, found by its spelling or by its words in any order."""

import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from concept_mapper.cache import Arrays, cached
from concept_mapper.index import building
from concept_mapper.index.entries import Entry, Group
from concept_mapper.index.hash_table import HashFilter, HashTable
from concept_mapper.tables import read_table
from concept_mapper.text.hashing import hash_of
from concept_mapper.text.word_forms import Word, is_symbol, roots_hash
from ontology_store.arrays.array_file import Strings
from ontology_store.reader import StoredOntology

# The searches by trigram and by vector cover this many names, however large the ontology.
MOST_SEARCHED_NAMES = 200_000
_LONGEST_SEARCHED_NAME = 60
# Codes, formulas and the proteins of single species are either matched exactly or not at all.
_SYSTEMATIC = re.compile(r"\d\d\d|[(\[]|\d,\S|\d-\w+-\d| protein, ")


class NameIndex:
    def __init__(self, ontologies: Sequence[StoredOntology], cache_folder: Path) -> None:
        self.ontologies = ontologies
        self._cache_folder = cache_folder
        phrases = _listed_phrases()
        self._tables_key = str(zlib.crc32(repr((phrases, read_table("equivalent_words"))).encode()))
        self._arrays = self.derived("names", lambda: building.build_index(ontologies, phrases))
        self.names = Strings(self._arrays, "names")
        self.words = Strings(self._arrays, "words")  # in lower case, the commonest first
        self.spellings = HashTable(self._arrays, "spellings")
        self.roots = HashTable(self._arrays, "roots")
        self.prefixes = HashFilter(self._arrays["prefixes"])  # of names that have more words
        self._owners, self._trust = self._arrays["owners"].data, self._arrays["trust"].data
        self._concepts = self._arrays["concepts"].ravel().data
        self._first_rows = np.cumsum([0, *(o.concept_count for o in ontologies)]).tolist()

    def derived(self, kind: str, build: Callable[[], Arrays], other_inputs: str = "") -> Arrays:
        """An index that is made from these names, and is cached beside them."""
        key = self._tables_key + other_inputs
        return cached(self._cache_folder, kind, self.ontologies, build, key)

    def spelt_as(self, words: Sequence[Word]) -> list[Entry]:
        """Whatever the case, spacing, punctuation and number."""
        normal = "".join([word.normal for word in words])
        folded = "".join([word.folded for word in words])
        numbers = self.spellings.get(hash_of(normal))
        if folded != normal:
            numbers = list(dict.fromkeys(numbers + self.spellings.get(hash_of(folded))))
        return self.entries(numbers)

    def with_roots(self, words: Iterable[Word]) -> list[Entry]:
        """Whatever the order, the fillers and the endings."""
        hash_ = roots_hash(words)
        return self.entries(self.roots.get(hash_)) if hash_ else []

    def entries(self, numbers: Iterable[int]) -> list[Entry]:
        found = []
        for number in numbers:
            if (row := self._owners[number]) != building.NO_CONCEPT:
                concept = self._concepts[7 * row : 7 * row + 7]
                found.append(Entry(self.names[number], self._trust[number], *concept))
        return found

    def label_entry(self, ontology: int, concept: int) -> Entry:
        row = self._first_rows[ontology] + concept
        facts = self._concepts[7 * row : 7 * row + 7]
        return Entry(self.names[facts[building.LABEL]], self._trust[facts[building.LABEL]], *facts)

    @cached_property
    def searched_names(self) -> list[int]:
        """One name for each set of roots, from the concepts that are likeliest to be meant."""
        numbers, hashes = self.roots.numbers, self.roots.hashes
        owners = self._arrays["owners"][numbers]
        lengths = np.diff(self._arrays["names.offsets"])[numbers]
        concepts = self._arrays["concepts"]
        is_minor = concepts[:, building.IS_SUPPLEMENTARY] > 0
        is_minor &= concepts[:, building.GROUP] != Group.DISORDER
        is_minor |= concepts[:, building.GROUP] == Group.GENE
        priority = np.where(is_minor, 0, 1000) + concepts[:, building.NAME_COUNT]
        usable = np.flatnonzero(
            (owners != building.NO_CONCEPT) & (lengths <= _LONGEST_SEARCHED_NAME)
        )
        usable = usable[np.unique(hashes[usable], return_index=True)[1]]
        chosen = []
        for number in numbers[usable[np.argsort(-priority[owners[usable]], kind="stable")]]:
            name = self.names[number]
            if not _SYSTEMATIC.search(name) and (" " in name or not is_symbol(name)):
                chosen.append(int(number))
                if len(chosen) == MOST_SEARCHED_NAMES:
                    break
        return chosen


def _listed_phrases() -> list[str]:
    abbreviations = [row[0] for row in read_table("abbreviations")]
    plurals = [abbreviation + "s" for abbreviation in abbreviations]
    return list(
        dict.fromkeys(abbreviations + plurals + [row[0] for row in read_table("lay_terms")])
    )
