"""Numbers filed under 64-bit hashes, in arrays that can be memory-mapped."""

from bisect import bisect_left

import numpy as np

from concept_mapper.cache import Arrays

_FILTER_BITS = 24
_FILTER_SHIFT = np.uint64(64 - _FILTER_BITS)


class HashFilter:
    """Small enough for the processor's cache, it turns away most hashes before any search."""

    def __init__(self, bits: np.ndarray | None = None) -> None:
        self.bits = np.zeros(1 << (_FILTER_BITS - 3), np.uint8) if bits is None else bits

    def add(self, hashes: np.ndarray) -> None:
        present = np.zeros(1 << _FILTER_BITS, bool)
        present[hashes >> _FILTER_SHIFT] = True
        self.bits |= np.packbits(present, bitorder="little")

    def may_hold(self, hashes: np.ndarray) -> np.ndarray:
        places = (hashes >> _FILTER_SHIFT).view(np.int64)
        return (self.bits[places >> 3] >> (places.astype(np.uint8) & 7) & 1).view(bool)


class HashTable:
    def __init__(self, arrays: Arrays, name: str) -> None:
        self.hashes, self.numbers = arrays[f"{name}.hashes"], arrays[f"{name}.numbers"]
        self._filter = HashFilter(arrays[f"{name}.filter"])
        # Reading single numbers is several times quicker from a memoryview than from numpy.
        self._hashes, self._numbers = self.hashes.data, self.numbers.data

    @staticmethod
    def pack(name: str, hashes: np.ndarray, numbers: np.ndarray) -> Arrays:
        order = np.argsort(hashes, kind="stable")
        hash_filter = HashFilter()
        hash_filter.add(hashes)
        return {
            f"{name}.hashes": hashes[order],
            f"{name}.numbers": numbers[order].astype(np.uint32, copy=False),
            f"{name}.filter": hash_filter.bits,
        }

    def get(self, hash_: int) -> list[int]:
        start = stop = bisect_left(self._hashes, hash_)
        while stop < len(self._hashes) and self._hashes[stop] == hash_:
            stop += 1
        return self._numbers[start:stop].tolist()

    def present(self, hashes: np.ndarray) -> np.ndarray:
        """The places of those hashes that the table has."""
        maybe = np.flatnonzero(self._filter.may_hold(hashes))
        maybe = maybe[np.argsort(hashes[maybe])]
        slots = np.minimum(np.searchsorted(self.hashes, hashes[maybe]), len(self.hashes) - 1)
        return maybe[self.hashes[slots] == hashes[maybe]]
