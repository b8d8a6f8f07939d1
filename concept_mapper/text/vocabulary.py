"""Texts as rows of token numbers, so that each distinct token is analysed once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, islice

import numpy as np

from concept_mapper.text import hashing
from concept_mapper.text.words import JOINERS, STOP_WORDS, TOKEN, is_word, normal_form, words
from ontology_store.arrays.ragged import Ragged

WORD, PARTICIPLE, JOINER, BREAK = range(4)


def _lower_if_all_capitals(text: str) -> str:
    """In a sentence typed all in capitals, WAS is a verb and no gene."""
    if text.isupper() and len(found := words(text)) > 2 and not STOP_WORDS.isdisjoint(found):
        return text.lower()
    return text


def _kind(token: str, form: str) -> int:
    if form:
        return PARTICIPLE if token.endswith("ed") else WORD
    return JOINER if token in JOINERS else BREAK


def _keys_after(numbers: dict[str, int], known: int) -> list[str]:
    return list(islice(reversed(numbers), len(numbers) - known))[::-1]


class Vocabulary:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._chunks: dict[str, int] = defaultdict(count().__next__)
        self._chunk_tokens = Ragged.from_lists([])
        self.tokens: list[str] = []
        self.forms: list[str] = []  # normal forms; empty for punctuation
        self.kinds = np.empty(0, np.uint8)
        self.sizes = np.empty(0, np.int32)
        self.hashes = np.empty(0, np.uint64)
        self.shifts = np.empty(0, np.uint64)

    @property
    def size(self) -> int:
        return len(self.tokens) + len(self._chunks)

    def encode(self, texts: Sequence[str]) -> Ragged:
        """Splitting at spaces is far quicker than the token pattern, which sees each chunk once."""
        number = self._chunks.__getitem__
        rows = [list(map(number, _lower_if_all_capitals(text).split())) for text in texts]
        if chunks := _keys_after(self._chunks, self._chunk_tokens.size):
            number = self._numbers.__getitem__
            pieces = [
                [number(c)] if c.isalnum() else list(map(number, TOKEN.findall(" " + c)))
                for c in chunks
            ]
            self._chunk_tokens = self._chunk_tokens.extended(Ragged.from_lists(pieces))
            self._add_tokens(_keys_after(self._numbers, len(self.tokens)))
        return self._chunk_tokens.unite(Ragged.from_lists(rows))

    def _add_tokens(self, tokens: list[str]) -> None:
        forms = [normal_form(token) if is_word(token) else "" for token in tokens]
        kinds = list(map(_kind, tokens, forms))
        hashes, shifts = hashing.hashes(forms)
        self.tokens += tokens
        self.forms += forms
        self.kinds = np.concatenate([self.kinds, np.array(kinds, np.uint8)])
        self.sizes = np.concatenate([self.sizes, np.fromiter(map(len, forms), np.int32)])
        self.hashes = np.concatenate([self.hashes, hashes])
        self.shifts = np.concatenate([self.shifts, shifts])


def token_spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in TOKEN.finditer(text)]
