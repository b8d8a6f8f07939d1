"""Words, split into the longest pieces that a vocabulary has."""

import re
from collections.abc import Sequence

from concept_mapper.text.words import fold

CONTINUATION = "##"
_WORD = re.compile(r"[^\W_]+")
_LETTERS_OR_DIGITS = re.compile(r"\d+|\D+")
_LONGEST_PIECE = 32
# A word this long may also continue another, as "carcinoma" does in "hepatocarcinoma".
_SHORTEST_COMPOUND_PART = 6


def plain_words(text: str) -> list[str]:
    """Lower case, without accents or punctuation, and with Greek letters spelt out."""
    return _WORD.findall(fold(text))


class WordPieces:
    """WordPiece, as in BERT, but "bcl2" splits as "bcl-2" does unless it is a piece itself."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self._numbers = dict(zip(pieces, range(len(pieces)), strict=True))

    def split(self, word: str) -> list[int]:
        """The numbers of a plain word's pieces. Characters that no piece has are passed over."""
        if word in self._numbers:
            return [self._numbers[word]]
        return [piece for run in _LETTERS_OR_DIGITS.findall(word) for piece in self._split_run(run)]

    def _split_run(self, run: str) -> list[int]:
        pieces, start = [], 0
        while start < len(run):
            for end in range(min(len(run), start + _LONGEST_PIECE), start, -1):
                number = self._number(run[start:end], continues=start > 0)
                if number is not None:
                    pieces.append(number)
                    break
            start = end
        return pieces

    def _number(self, part: str, continues: bool) -> int | None:
        if not continues:
            return self._numbers.get(part)
        number = self._numbers.get(CONTINUATION + part)
        if number is None and len(part) >= _SHORTEST_COMPOUND_PART:
            return self._numbers.get(part)
        return number
