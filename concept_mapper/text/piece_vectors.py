"""The shipped table of word-piece vectors. A text's vector is the sum of its pieces' vectors.

scripts/train_piece_vectors.py makes the table, and docs/sentences.md says from what.
"""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path

import numpy as np

from concept_mapper.text.word_pieces import WordPieces, plain_words
from ontology_store.arrays import array_file
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import OntosimError

SHIPPED = Path(__file__).with_name("piece_vectors.arrays")
# The sixteen values that best stand for a normal distribution (Max, 1960). A byte holds two.
_POSITIVE_LEVELS = np.array([0.1284, 0.3881, 0.6568, 0.9424, 1.2562, 1.6181, 2.069, 2.7326])
_LEVELS = np.concatenate([-_POSITIVE_LEVELS[::-1], _POSITIVE_LEVELS]).astype(np.float32)
_BYTE_VALUES = np.stack([_LEVELS[np.arange(256) >> 4], _LEVELS[np.arange(256) & 15]], axis=1)
_TEXTS_AT_ONCE = 20_000
_REMEMBERED_CHUNKS, _SHORT = 100_000, 30  # about 30 MB at most
_ROWS_AT_ONCE = 512  # these stay in the processor's cache


class PieceVectors:
    """Case, accents, punctuation and word order make no difference to a vector."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._arrays = arrays
        self._splitter = WordPieces(arrays["pieces"].tobytes().decode().split("\n"))
        self._split_short = lru_cache(_REMEMBERED_CHUNKS)(self._split)

    @classmethod
    def from_table(cls, pieces: Sequence[str], table: np.ndarray) -> "PieceVectors":
        """Keeps four bits of each value, and a scale for each row and column."""
        column_scales = (table / np.linalg.norm(table, axis=1, keepdims=True)).std(axis=0)
        even = table / column_scales
        even /= even.std(axis=1, keepdims=True)
        levels = np.searchsorted((_LEVELS[1:] + _LEVELS[:-1]) / 2, even).astype(np.uint8)
        lengths = np.linalg.norm(_LEVELS[levels] * column_scales, axis=1)
        return cls(
            {
                "pieces": np.frombuffer("\n".join(pieces).encode(), np.uint8),
                "codes": levels[:, 0::2] << 4 | levels[:, 1::2],
                "row_scales": (np.linalg.norm(table, axis=1) / lengths).astype(np.float16),
                "column_scales": column_scales.astype(np.float32),
            }
        )

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "PieceVectors":
        try:
            return cls(array_file.read(path)[1])
        except (OSError, ValueError) as error:
            raise OntosimError(f"Cannot read {path} ({error}). Reinstall ontosim.") from error

    def save(self, path: Path) -> None:
        array_file.write(path, {"format": "ontosim-piece-vectors", "version": 1}, self._arrays)

    @property
    def dimensions(self) -> int:
        return len(self._arrays["column_scales"])

    @property
    def fingerprint(self) -> str:
        """Changes when the table does, so that it can key what is made from the table."""
        return f"{zlib.crc32(self._arrays['row_scales'].data):08x}"

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A float32 row at unit length for each text; zeros where no piece is known."""
        vectors = self.sums(texts)
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return np.divide(vectors, lengths, out=vectors, where=lengths > 0)

    def sums(self, texts: Sequence[str]) -> np.ndarray:
        """The vectors before scaling. An informative word's is long, and that of "the" short."""
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = slice(start, start + _TEXTS_AT_ONCE)
            vectors[part] = self.sums_of_pieces(self.pieces(texts[part]))
        return vectors

    def sums_of_pieces(self, pieces: Ragged) -> np.ndarray:
        is_used = np.zeros(len(self._arrays["codes"]), bool)
        is_used[pieces.values] = True
        used = np.flatnonzero(is_used)
        places = np.empty(len(is_used), np.uint32)
        places[used] = np.arange(len(used))
        return row_sums(self.rows(used), Ragged(pieces.offsets, places[pieces.values]))

    def pieces(self, texts: Sequence[str]) -> Ragged:
        """The numbers of each text's pieces."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        # Splitting at spaces is far quicker than finding words, which then sees each chunk once.
        chunks = Ragged.from_lists([list(map(numbers.__getitem__, t.split())) for t in texts])
        split = [self._split_short(c) if len(c) <= _SHORT else self._split(c) for c in numbers]
        return Ragged.from_lists(split).unite(chunks)

    def pieces_of_words(self, words: Sequence[str]) -> Ragged:
        """As `pieces`, for a caller that asks for each word only once."""
        return Ragged.from_lists(list(map(self._split, words)))

    def rows(self, pieces: np.ndarray) -> np.ndarray:
        values = _BYTE_VALUES.take(self._arrays["codes"][pieces], axis=0)
        values = values.reshape(len(pieces), self.dimensions)
        values *= self._arrays["column_scales"]
        values *= self._arrays["row_scales"][pieces, None].astype(np.float32)
        return values

    def _split(self, chunk: str) -> tuple[int, ...]:
        return tuple([piece for word in plain_words(chunk) for piece in self._splitter.split(word)])


def row_sums(table: np.ndarray, groups: Ragged) -> np.ndarray:
    """The sum of the table's rows in each group, added in order whatever else is in the call."""
    lengths = groups.lengths()
    sums = np.zeros((groups.size, table.shape[1]), table.dtype)
    for length in np.unique(lengths[lengths > 0]).tolist():
        alike = np.flatnonzero(lengths == length)
        rows = groups.values[groups.offsets[alike, None] + np.arange(length)]
        step = max(_ROWS_AT_ONCE // length, 1)
        for start in range(0, len(alike), step):
            part = slice(start, start + step)
            sums[alike[part]] = table.take(rows[part], axis=0).sum(axis=1)
    return sums
