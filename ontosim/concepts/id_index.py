"""A hash table of ids, held in arrays. A dictionary is slower than the measures that it feeds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

_AT_ONCE = 8_192  # these stay in the processor's cache
_MOST_WORDS = 4  # a longer id is left to the store's own look-up
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing (Knuth, TAOCP 6.4)
# By how many of a word's eight bytes belong to the text.
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


class IdIndex:
    """An id is kept as 64-bit words of its UTF-8, with zeros after its end."""

    def __init__(self, ids: Sequence[str]) -> None:
        """An id's number is its position."""
        self._word_count = min(max(map(len, ids)) // 8 + 1, _MOST_WORDS)
        self._words = self._packed(ids)
        self._bits = (4 * len(ids)).bit_length()
        self._slots = np.full(1 << self._bits, -1, np.int32)
        # One with no zero byte after it may have been cut short.
        waiting = np.flatnonzero((self._words[-1] <= _MASKS[7]) & (self._words[0] > 0))
        slots = self._hashed(self._words)[waiting]
        while len(waiting):
            is_free = self._slots[slots] < 0
            self._slots[slots[is_free]] = waiting[is_free]
            is_left = self._slots[slots] != waiting
            waiting, slots = waiting[is_left], (slots[is_left] + 1) % len(self._slots)

    def find(self, terms: Sequence[Any]) -> np.ndarray:
        """The number of each term that is an id, letter for letter, and -1 for the others."""
        numbers = np.full(len(terms), -1, np.int32)
        for start in range(0, len(terms), _AT_ONCE):
            words = self._packed(terms[start : start + _AT_ONCE])
            waiting, slots = start + np.arange(len(words[0])), self._hashed(words)
            while len(waiting):
                found = self._slots.take(slots)
                numbers[waiting] = found
                differs = np.zeros(len(found), bool)
                for word, own in zip(words, self._words, strict=True):
                    differs |= word != own.take(found)
                left = np.flatnonzero(differs & (found >= 0))
                waiting, slots = waiting[left], (slots[left] + 1) % len(self._slots)
                words = [word[left] for word in words]
        return numbers

    def _packed(self, terms: Sequence[Any]) -> list[np.ndarray]:
        padding = bytes(8 * self._word_count + 1)
        try:
            data = "\0".join(terms).encode(errors="surrogatepass") + padding
        except TypeError:  # such as a missing value
            return self._packed([term if isinstance(term, str) else "" for term in terms])
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 0)[: 1 - len(padding)]
        if len(ends) > len(terms):
            return self._packed(["" if "\0" in term else term for term in terms])
        starts = np.concatenate([[0], ends[:-1] + 1])
        word_at_byte: np.ndarray = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        return [
            word_at_byte[starts + skip] & _MASKS.take(ends - starts - skip, mode="clip")
            for skip in range(0, 8 * self._word_count, 8)
        ]

    def _hashed(self, words: list[np.ndarray]) -> np.ndarray:
        mixed = np.zeros(len(words[0]), np.uint64)
        for word in words:
            mixed = (mixed ^ word) * _MULTIPLIER
            mixed ^= mixed >> np.uint64(32)
        return ((mixed * _MULTIPLIER) >> np.uint64(64 - self._bits)).view(np.int64)
