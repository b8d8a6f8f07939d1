"""A polynomial hash modulo 2**64, so that the hash of joined words follows from their own.

"NF-kappaB", "NF kappa B" and "NFκB" then meet with no list of ways to split a name.
"""

from collections.abc import Sequence

import numpy as np

from ontology_store.arrays.ragged import offsets_of

_BASE = 0x9E3779B97F4A7C15
BASE = np.uint64(_BASE)
_STRINGS_AT_ONCE = 50_000


def hash_of(string: str) -> int:
    value = 0
    for byte in string.encode(errors="replace"):
        value = (value + byte) * _BASE & 0xFFFF_FFFF_FFFF_FFFF
    return value


def hashes(strings: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each string's hash and shift, where hash(a + b) = hash(a) * shift(b) + hash(b)."""
    values, shifts = np.empty(len(strings), np.uint64), np.empty(len(strings), np.uint64)
    for start in range(0, len(strings), _STRINGS_AT_ONCE):
        part = slice(start, start + _STRINGS_AT_ONCE)
        encoded = [string.encode(errors="replace") for string in strings[part]]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        offsets = offsets_of(lengths)
        powers = BASE ** np.arange(lengths.max() + 1, dtype=np.uint64)
        from_end = np.repeat(offsets[1:], lengths) - np.arange(offsets[-1])
        sums = np.zeros(offsets[-1] + 1, np.uint64)
        np.cumsum(np.frombuffer(b"".join(encoded), np.uint8) * powers[from_end], out=sums[1:])
        values[part], shifts[part] = np.diff(sums[offsets]), powers[lengths]
    return values, shifts
