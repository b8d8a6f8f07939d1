"""The spans of a batch of texts that may be names, found by hashing all of them at once.

Positions count tokens from the start of the batch.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from concept_mapper.index.names import NameIndex
from concept_mapper.text.vocabulary import BREAK, JOINER, PARTICIPLE, WORD, Vocabulary
from ontology_store.arrays.ragged import Ragged

MAX_MENTION_WORDS = 10
_MAX_REORDERED_WORDS = 5
_SHORTEST_LISTED_WORD = 5
NOTHING = -1


class Found(NamedTuple):
    """Mentions in order."""

    starts: np.ndarray
    stops: np.ndarray
    rankings: np.ndarray  # into the mapper's `rankings`


class Spans:
    """The longest mention that starts at each token."""

    def __init__(self, token_count: int) -> None:
        self.stops = np.zeros(token_count, np.int64)
        self.rankings = np.full(token_count, NOTHING)

    def add(self, starts: np.ndarray, stops: np.ndarray, rankings: np.ndarray) -> None:
        better = (rankings != NOTHING) & (stops > self.stops[starts])
        self.stops[starts[better]], self.rankings[starts[better]] = stops[better], rankings[better]

    def leftmost(self) -> Found:
        """Of mentions that overlap, the one that starts first wins."""
        starts = np.flatnonzero(self.rankings != NOTHING)
        stops = self.stops[starts]
        keep = np.ones(len(starts), bool)
        keep[1:] = starts[1:] >= np.maximum.accumulate(stops)[:-1]
        # One that begins inside an earlier one needs a look, since that one may itself lose.
        last_kept = np.maximum.accumulate(np.where(keep, stops, 0))
        reach = 0
        for i in np.flatnonzero(~keep & (starts >= last_kept)).tolist():
            if starts[i] >= reach:
                keep[i], reach = True, stops[i]
        return Found(starts[keep], stops[keep], self.rankings[starts[keep]])


class Scan:
    def __init__(self, index: NameIndex, vocabulary: Vocabulary, tokens: Ragged) -> None:
        self._index, self._vocabulary = index, vocabulary
        kinds = vocabulary.kinds[tokens.values]
        kinds[_stops_after_initials(vocabulary, tokens.values, kinds)] = JOINER
        kinds[_slashes_between_words(vocabulary, tokens.values, kinds)] = BREAK
        self.places = np.flatnonzero((kinds == WORD) | (kinds == PARTICIPLE))  # of the words
        self.words = tokens.values[self.places]
        # A mention stays within a stretch that no punctuation or end of text breaks.
        self.stretches = np.cumsum(kinds == BREAK, dtype=np.int32) + tokens.rows()
        # In "drug-induced hypotension" the participle belongs to the word before it.
        is_bound = (kinds[self.places] == PARTICIPLE) & (kinds[self.places - 1] == JOINER)
        is_bound[is_bound] = ~np.isin(self.places[is_bound], tokens.offsets)
        self._is_bound = is_bound

    def spelt_as_names(self) -> Iterator[np.ndarray]:
        """For each length from two up, a table whose rows are the positions of a span's words."""
        vocabulary = self._vocabulary
        hashes, shifts = vocabulary.hashes[self.words], vocabulary.shifts[self.words]
        sizes, room = vocabulary.sizes[self.words], self._room(self.places)
        starts = np.flatnonzero(~self._is_bound & (room > 1))
        joined, size = hashes[starts], sizes[starts]
        for length in range(2, MAX_MENTION_WORDS + 1):
            last = starts + length - 1
            joined, size = joined * shifts[last] + hashes[last], size + sizes[last]
            hits = starts[self._index.spellings.present(joined)]
            yield self.places[hits[:, None] + np.arange(length)]
            # Text may split a short name anywhere, as in "PI-3-K".
            may_go_on = (size < 6) | self._index.prefixes.may_hold(joined)
            growing = (room[starts] > length) & may_go_on
            starts, joined, size = starts[growing], joined[growing], size[growing]
            if not len(starts):
                return

    def with_roots_of_names(self, root_hashes: np.ndarray) -> Iterator[np.ndarray]:
        """The same, in any order, from one word up. Words whose hash is 0 are passed over."""
        hashes = root_hashes[self.words]
        counts = hashes != 0
        places, hashes, is_bound = self.places[counts], hashes[counts], self._is_bound[counts]
        room = self._room(places)
        starts, sums = np.arange(len(places)), np.zeros(len(places), np.uint64)
        for length in range(1, _MAX_REORDERED_WORDS + 1):
            sums = sums + hashes[starts + length - 1]
            hits = starts[self._index.roots.present(sums)]
            yield places[hits[:, None] + np.arange(length)]
            growing = (room[starts] > length) & ~is_bound[starts]
            starts, sums = starts[growing], sums[growing]

    def _room(self, places: np.ndarray) -> np.ndarray:
        """For each of these words, how many of them are left in its stretch."""
        ends = np.flatnonzero(np.diff(self.stretches[places], append=-1)) + 1
        return np.repeat(ends, np.diff(ends, prepend=0)) - np.arange(len(places))


def _stops_after_initials(
    vocabulary: Vocabulary, numbers: np.ndarray, kinds: np.ndarray
) -> list[int]:
    """The full stop in "E. coli" ends nothing."""
    maybe = np.flatnonzero((kinds[1:-1] == BREAK) & (vocabulary.sizes[numbers[:-2]] == 1))
    found = []
    for place in maybe.tolist():
        initial, stop, word = (vocabulary.tokens[number] for number in numbers[place : place + 3])
        if initial.isupper() and stop == "." and word.islower():
            found.append(place + 1)
    return found


def _slashes_between_words(
    vocabulary: Vocabulary, numbers: np.ndarray, kinds: np.ndarray
) -> list[int]:
    """The slash of "nausea/vomiting" lists two things, and that of "Na/K pump" does not."""
    is_long = vocabulary.sizes[numbers] >= _SHORTEST_LISTED_WORD
    maybe = np.flatnonzero((kinds[1:-1] == JOINER) & is_long[:-2] & is_long[2:]) + 1
    return [place for place in maybe.tolist() if vocabulary.tokens[numbers[place]] == "/"]
