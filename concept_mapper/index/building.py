"""Making the index's arrays, a chunk of names at a time, so that all of UMLS fits in memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np

from concept_mapper.cache import Arrays
from concept_mapper.index.entries import Group, Trust, group_of, trust_of
from concept_mapper.index.hash_table import HashFilter, HashTable
from concept_mapper.text import hashing
from concept_mapper.text.word_forms import split_name, word_forms
from ontology_store.arrays.array_file import Strings
from ontology_store.arrays.ragged import Ragged, offsets_of
from ontology_store.reader import StoredOntology

MAX_NAME_CHARACTERS = 150
NO_CONCEPT = -1
# The columns of the table of concepts, which are the last fields of an Entry.
ONTOLOGY, CONCEPT, LABEL, GROUP, NAME_COUNT, GENERALITY, IS_SUPPLEMENTARY = range(7)
_NAMES_AT_ONCE = 200_000
_MOST_WORDS = 250_000


def build_index(ontologies: Sequence[StoredOntology], phrases: Sequence[str]) -> Arrays:
    """`phrases` name no concept. They are filed so that a scan of text stops at them."""
    concepts = np.concatenate([_concept_rows(place, o) for place, o in enumerate(ontologies)])
    is_common = (concepts[:, IS_SUPPLEMENTARY] == 0) | (concepts[:, GROUP] != Group.OTHER)
    names = _Names()
    rows = _name_rows(ontologies, phrases)
    while chunk := list(islice(rows, _NAMES_AT_ONCE)):
        texts, numbers, levels = zip(*chunk, strict=True)
        names.add(texts, np.array(numbers, np.int32), np.array(levels, np.uint8), is_common)
    arrays = names.arrays()

    owners, trust = arrays["owners"], arrays["trust"]
    named = np.flatnonzero(owners != NO_CONCEPT)
    concepts[owners[named], LABEL] = named  # for a concept whose label is too long to index
    labels = named[trust[named] == Trust.LABEL]
    concepts[owners[labels], LABEL] = labels
    own_names = named[trust[named] < Trust.ALIAS]
    concepts[:, NAME_COUNT] = np.bincount(owners[own_names], minlength=len(concepts))
    return {**arrays, "concepts": concepts}


def _concept_rows(place: int, ontology: StoredOntology) -> np.ndarray:
    rows = np.zeros((ontology.concept_count, 7), np.int32)
    rows[:, ONTOLOGY], rows[:, CONCEPT] = place, np.arange(len(rows))
    for number, concept in enumerate(ontology.all_concepts()):
        rows[number, GROUP] = group_of(ontology.format, concept.types)
        rows[number, IS_SUPPLEMENTARY] = ontology.format == "mesh" and concept.id[0] == "C"
    nodes = ontology.taxonomy.concept_nodes
    generality = np.round(100 * (1 - ontology.ic("seco")[nodes.values])).astype(np.int32)
    np.maximum.at(rows[:, GENERALITY], nodes.rows(), generality)
    return rows


def _name_rows(
    ontologies: Sequence[StoredOntology], phrases: Sequence[str]
) -> Iterator[tuple[str, int, int]]:
    """Each name's text, the row of its concept, and its trust."""
    first_row = 0
    for ontology in ontologies:
        for name in ontology.names():
            if len(name.text) <= MAX_NAME_CHARACTERS:
                yield name.text, first_row + name.concept, trust_of(name)
        first_row += ontology.concept_count
    for phrase in phrases:
        yield phrase, NO_CONCEPT, Trust.ALIAS


class _Names:
    def __init__(self) -> None:
        self._parts: dict[str, list[np.ndarray]] = defaultdict(list)
        self._text = bytearray()
        self._count = 0
        self._prefixes = HashFilter()
        self._word_counts: dict[str, int] = defaultdict(int)

    def add(
        self, texts: Sequence[str], owners: np.ndarray, trust: np.ndarray, is_common: np.ndarray
    ) -> None:
        numbers = np.arange(self._count, self._count + len(texts), dtype=np.uint32)
        self._count += len(texts)
        encoded = [text.encode(errors="replace") for text in texts]
        self._text += b"".join(encoded)
        self._keep(owners=owners, trust=trust, lengths=np.fromiter(map(len, encoded), np.uint16))

        places: dict[str, int] = defaultdict(count().__next__)
        rows = Ragged.from_lists([list(map(places.__getitem__, split_name(t))) for t in texts])
        words = list(map(word_forms, places))
        normal = self._joined_hashes(rows, [word.normal for word in words])
        # The folded key lets "K-ras" find KRAS, whose normal form has lost its s.
        folded = self._joined_hashes(rows, [word.folded for word in words])
        self._keep(spellings=normal, spelt=numbers)
        self._keep(spellings=folded[folded != normal], spelt=numbers[folded != normal])
        sums = np.zeros(len(rows.values) + 1, np.uint64)
        np.cumsum(np.array([w.root_hash for w in words], np.uint64)[rows.values], out=sums[1:])
        self._keep(roots=np.diff(sums[rows.offsets]))

        counted = (is_common[owners] | (owners == NO_CONCEPT))[rows.rows()]
        counts = np.bincount(rows.values[counted], minlength=len(words)).tolist()
        for word, times in zip(words, counts, strict=True):
            if times and word.folded.isalpha() and len(word.folded) > 2:
                self._word_counts[word.folded] += times

    def arrays(self) -> Arrays:
        words = sorted(self._word_counts, key=lambda w: (-self._word_counts[w], w))[:_MOST_WORDS]
        return {
            "names.text": np.frombuffer(self._text, np.uint8),
            "names.offsets": offsets_of(self._whole("lengths")),
            "owners": self._whole("owners"),
            "trust": self._whole("trust"),
            "prefixes": self._prefixes.bits,
            **HashTable.pack("spellings", self._whole("spellings"), self._whole("spelt")),
            **HashTable.pack("roots", self._whole("roots"), np.arange(self._count, dtype="u4")),
            **Strings.pack("words", words),
        }

    def _joined_hashes(self, rows: Ragged, forms: Sequence[str]) -> np.ndarray:
        """The hash of each row's words run together. Its beginnings go into the filter."""
        hashes, shifts = hashing.hashes(forms)
        lengths, joined = rows.lengths(), np.zeros(rows.size, np.uint64)
        beginnings = [joined[:0]]
        for place in range(lengths.max()):
            longer = np.flatnonzero(lengths > place)
            beginnings.append(joined[longer])
            words = rows.values[rows.offsets[longer] + place]
            joined[longer] = joined[longer] * shifts[words] + hashes[words]
        self._prefixes.add(np.concatenate(beginnings))
        return joined

    def _keep(self, **arrays: np.ndarray) -> None:
        for name, array in arrays.items():
            self._parts[name].append(array)

    def _whole(self, name: str) -> np.ndarray:
        return np.concatenate(self._parts.pop(name))
