"""The first stage of linking: the leftmost, longest exact or normalised matches."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from concept_mapper import readings
from concept_mapper.name_index import NameIndex, name_words
from concept_mapper.readings import Reading
from concept_mapper.text import hashing
from concept_mapper.text.vocabulary import BREAK, JOINER, PARTICIPLE, WORD, Vocabulary
from concept_mapper.text.words import fold, normal_form
from ontology_store.arrays.ragged import Ragged

MAX_MENTION_WORDS = 10
NOTHING = -1


class Found(NamedTuple):
    """Mentions in a batch, in order. Positions count tokens from the start of the batch."""

    starts: np.ndarray
    stops: np.ndarray
    readings: np.ndarray  # into the mapper's `readings`


class DictionaryMapper:
    """It remembers each distinct mention, so its owner makes a new one from time to time."""

    def __init__(
        self,
        index: NameIndex,
        vocabulary: Vocabulary,
        allowed: Sequence[Collection[int]] | None = None,
    ) -> None:
        """`allowed` lists, for each of the index's ontologies, the concepts that may be found."""
        self.index = index
        self.vocabulary = vocabulary
        self.readings: list[Reading] = []
        self._allowed = allowed
        self._by_surface: dict[int, int] = {}
        self._of_token = np.empty(0, np.int64)

    @property
    def remembered(self) -> int:
        return len(self._by_surface)

    def find(self, texts: Sequence[str], tokens: Ragged) -> Found:
        kinds = self.vocabulary.kinds[tokens.values]
        places = np.flatnonzero((kinds == WORD) | (kinds == PARTICIPLE))
        numbers = tokens.values[places]
        # A mention stays within a stretch that no punctuation or end of text breaks.
        stretch = (np.cumsum(kinds == BREAK, dtype=np.int32) + tokens.rows())[places]
        ends = np.flatnonzero(np.diff(stretch, append=-1)) + 1
        room = np.repeat(ends, np.diff(ends, prepend=0)) - np.arange(len(places))
        hashes, shifts = self.vocabulary.hashes[numbers], self.vocabulary.shifts[numbers]

        reading = self._read_single_words()[numbers]
        longest = (reading != NOTHING).astype(np.int64)
        # In "drug-induced hypotension" the participle belongs to the word before it.
        is_bound = (kinds[places] == PARTICIPLE) & (kinds[places - 1] == JOINER)
        is_bound[is_bound] = ~np.isin(places[is_bound], tokens.offsets)
        starts = np.flatnonzero(~is_bound & (room > 1))
        joined, sizes = hashes[starts], self.vocabulary.sizes[numbers]
        size = sizes[starts]
        for length in range(2, MAX_MENTION_WORDS + 1):
            last = starts + length - 1
            joined, size = joined * shifts[last] + hashes[last], size + sizes[last]
            hits, slots = self.index.find(joined)
            meanings = self._read_all(numbers, starts[hits], length, slots)
            accepted = starts[hits][meanings != NOTHING]
            longest[accepted], reading[accepted] = length, meanings[meanings != NOTHING]
            # Text may split a short name anywhere, as in "PI-3-K".
            growing = (room[starts] > length) & ((size < 6) | self.index.may_go_on(joined))
            starts, joined, size = starts[growing], joined[growing], size[growing]
            if not len(starts):
                break
        starts = _leftmost(np.flatnonzero(longest), longest)
        return Found(places[starts], places[starts + longest[starts] - 1] + 1, reading[starts])

    def read_term(self, term: str) -> Reading | None:
        """The whole of a term, whatever punctuation it holds."""
        surface = name_words(term)
        keys = ["".join(map(form, surface)) for form in (normal_form, fold)]
        _, slots = self.index.find(hashing.hashes(keys)[0])
        return self._read(surface, sorted(set(slots.tolist())))

    def approximate_term(self, term: str, whole: bool) -> Reading | None:
        """The dictionary alone never guesses."""
        return None

    def remember(self, reading: Reading | None) -> int:
        if reading is None:
            return NOTHING
        self.readings.append(reading)
        return len(self.readings) - 1

    def _read_single_words(self) -> np.ndarray:
        """The reading of each token of the vocabulary, standing alone."""
        known = len(self._of_token)
        fresh = np.full(len(self.vocabulary.tokens) - known, NOTHING)
        hits, slots = self.index.find(self.vocabulary.hashes[known:])
        for hit, slot in zip(hits.tolist(), slots.tolist(), strict=True):
            fresh[hit] = self.remember(self._read([self.vocabulary.tokens[known + hit]], [slot]))
        if len(fresh):
            self._of_token = np.concatenate([self._of_token, fresh])
        return self._of_token

    def _read_all(
        self, numbers: np.ndarray, starts: np.ndarray, length: int, slots: np.ndarray
    ) -> np.ndarray:
        spellings = np.zeros(len(starts), np.uint64)
        for offset in range(length):
            spellings = (spellings + numbers[starts + offset] + np.uint64(1)) * hashing.BASE
        distinct, first, inverse = np.unique(spellings, return_index=True, return_inverse=True)
        meanings = []
        for spelling, example in zip(distinct.tolist(), first.tolist(), strict=True):
            if spelling not in self._by_surface:
                words = numbers[starts[example] : starts[example] + length].tolist()
                surface = [self.vocabulary.tokens[word] for word in words]
                self._by_surface[spelling] = self.remember(self._read(surface, [slots[example]]))
            meanings.append(self._by_surface[spelling])
        return np.array(meanings, np.int64)[inverse]

    def _read(self, surface: Sequence[str], slots: Sequence[int]) -> Reading | None:
        entries = [entry for slot in slots for entry in self.index.entries(slot)]
        if self._allowed is not None:
            entries = [e for e in entries if e.concept in self._allowed[e.ontology]]
        return readings.read(surface, entries, self.index.names)


def _leftmost(starts: np.ndarray, longest: np.ndarray) -> np.ndarray:
    """Of matches that overlap, the one that starts first wins."""
    stops = starts + longest[starts]
    keep = np.ones(len(starts), bool)
    keep[1:] = starts[1:] >= np.maximum.accumulate(stops)[:-1]
    # Only matches that begin inside an earlier one need a look, since that one may itself lose.
    last_kept = np.maximum.accumulate(np.where(keep, stops, 0))
    reach = 0
    for i in np.flatnonzero(~keep & (starts >= last_kept)).tolist():
        if starts[i] >= reach:
            keep[i], reach = True, stops[i]
    return starts[keep]
