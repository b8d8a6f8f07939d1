"""Texts as rows of token numbers, so that each distinct token is studied once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, islice

import numpy as np

from concept_mapper import hashing
from concept_mapper.words import JOINERS, STOP_WORDS, TOKEN, is_word, normal_form, words
from ontology_store.ragged import Ragged

WORD, PARTICIPLE, JOINER, BREAK = range(4)


def _calmed(text: str) -> str:
    """In a sentence typed all in capitals, WAS is a verb and no gene."""
    if text.isupper() and len(found := words(text)) > 2 and not STOP_WORDS.isdisjoint(found):
        return text.lower()
    return text


def _kind(token: str, form: str) -> int:
    if form:
        return PARTICIPLE if token.endswith("ed") else WORD
    return JOINER if token in JOINERS else BREAK


class Vocabulary:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self.tokens: list[str] = []
        self.forms: list[str] = []  # normal forms; empty for punctuation
        self.kinds = np.empty(0, np.uint8)
        self.hashes = np.empty(0, np.uint64)
        self.shifts = np.empty(0, np.uint64)

    def encode(self, texts: Sequence[str]) -> Ragged:
        rows = [list(map(self._numbers.__getitem__, TOKEN.findall(_calmed(t)))) for t in texts]
        if fresh := len(self._numbers) - len(self.tokens):
            self._study(list(islice(reversed(self._numbers), fresh))[::-1])
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        values = np.fromiter(chain.from_iterable(rows), np.uint32, lengths.sum())
        return Ragged.from_lengths(lengths, values)

    def _study(self, tokens: list[str]) -> None:
        forms = [normal_form(token) if is_word(token) else "" for token in tokens]
        kinds = list(map(_kind, tokens, forms))
        hashes, shifts = hashing.hashes(forms)
        self.tokens += tokens
        self.forms += forms
        self.kinds = np.concatenate([self.kinds, np.array(kinds, np.uint8)])
        self.hashes = np.concatenate([self.hashes, hashes])
        self.shifts = np.concatenate([self.shifts, shifts])


def token_spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in TOKEN.finditer(text)]
