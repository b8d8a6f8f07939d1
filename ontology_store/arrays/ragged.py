"""Lists of integers of unequal length, held in two flat arrays."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The offsets of these ranges laid end to end, and all their numbers."""
    lengths = stops - starts
    offsets = offsets_of(lengths)
    return offsets, np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def distinct(values: np.ndarray) -> np.ndarray:
    """The positions of each value's first appearance, in their original order."""
    return np.sort(np.unique(values, return_index=True)[1])


class Ragged(NamedTuple):
    """Row i is `values[offsets[i]:offsets[i + 1]]`. Offsets are int64 and values uint32."""

    offsets: np.ndarray
    values: np.ndarray

    @classmethod
    def from_lengths(cls, lengths: np.ndarray, values: np.ndarray) -> "Ragged":
        return cls(offsets_of(lengths), values.astype(np.uint32, copy=False))

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int]]) -> "Ragged":
        lengths = np.fromiter(map(len, lists), np.int64, len(lists))
        return cls.from_lengths(
            lengths, np.fromiter(chain.from_iterable(lists), np.uint32, lengths.sum())
        )

    @classmethod
    def from_pairs(cls, rows: np.ndarray, values: np.ndarray, size: int) -> "Ragged":
        """Group values by row, keeping their order within each."""
        order = np.argsort(rows, kind="stable")
        return cls.from_lengths(np.bincount(rows, minlength=size), values[order])

    @classmethod
    def singletons(cls, values: np.ndarray) -> "Ragged":
        return cls(np.arange(len(values) + 1), values.astype(np.uint32, copy=False))

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def row(self, index: int) -> np.ndarray:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def rows(self) -> np.ndarray:
        """The row of each value."""
        return np.repeat(np.arange(self.size), self.lengths())

    def locate(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The offsets that these rows have once taken, and where their values lie now."""
        return ranges(self.offsets[:-1][rows], self.offsets[1:][rows])

    def take(self, rows: np.ndarray) -> "Ragged":
        offsets, places = self.locate(rows)
        return Ragged(offsets, self.values[places])

    def unite(self, groups: "Ragged") -> "Ragged":
        """One row for each group of rows, with their values joined."""
        if len(groups.values) > self.size == len(self.values) and self.lengths().all():
            return Ragged(groups.offsets, self.values[groups.values])  # each row has one value
        taken = self.take(groups.values)
        return Ragged(taken.offsets[groups.offsets], taken.values)

    def extended(self, more: "Ragged") -> "Ragged":
        return Ragged(
            np.concatenate([self.offsets, more.offsets[1:] + self.offsets[-1]]),
            np.concatenate([self.values, more.values]),
        )

    def where(self, keep: np.ndarray) -> "Ragged":
        return Ragged(offsets_of(keep)[self.offsets], self.values[keep])

    def without_repeats(self) -> "Ragged":
        keep = np.zeros(len(self.values), bool)
        keep[distinct(self.rows() << 32 | self.values)] = True
        return self.where(keep)
