"""Slips of spelling, corrected to the words of the ontology's names.

Two words are compared only if they sound alike, or meet when letters are deleted from them.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from concept_mapper.cache import Arrays
from concept_mapper.candidates.proposals import Slip, Wording
from concept_mapper.index.hash_table import HashTable
from concept_mapper.index.names import NameIndex
from concept_mapper.text import hashing
from concept_mapper.text.qualifiers import ROLES
from concept_mapper.text.word_forms import Word, word_forms

_SHORTEST_WORD, _LONGEST_WORD = 4, 25
_MOST_CORRECTIONS = 5
_MOST_WORDS = 8
_MOST_WORDINGS = 40
_WORDS_AT_ONCE = 20_000
_SOUNDS = {"ph": "f", "pn": "n", "ps": "s", "ch": "k", "c": "k", "q": "k", "x": "ks", "z": "s"}
_SPELT_OTHERWISE = re.compile(r"ph|^p[ns]|ch|[cqxz]")
_SOFT_C = re.compile(r"c(?=[eiy])")
_UNSOUNDED = re.compile(r"[aeiouyhw]")
_DOUBLED = re.compile(r"(.)\1+")


class Correction(NamedTuple):
    word: Word
    edits: int


class Spelling:
    def __init__(self, index: NameIndex) -> None:
        self._words = index.words
        self._table = HashTable(index.derived("spellings", lambda: _build(index.words)), "keys")

    def knows(self, word: Word) -> bool:
        numbers = self._table.get(hashing.hash_of(word.folded))
        return any(self._words[number] == word.folded for number in numbers)

    def corrections(self, word: Word, most_edits: int) -> list[Correction]:
        """The nearest first, and of those the commonest."""
        return self._corrections_of_each([word], most_edits)[0]

    def with_one_slip(self, words: Sequence[Word]) -> dict[Word, Wording]:
        """Those unknown words of running text that one edit after the first letter makes known."""
        unknown = [word for word in words if not self.knows(word)]
        meant = {}
        for word, corrections in zip(unknown, self._corrections_of_each(unknown, 1), strict=True):
            if alike := [c for c in corrections if c.word.folded[0] == word.folded[0]]:
                meant[word] = _applied(Wording((word,)), alike[:1], False)
        return meant

    def _corrections_of_each(self, words: list[Word], most_edits: int) -> list[list[Correction]]:
        keys = [_search_keys(word.folded, most_edits) for word in words]
        hashes = hashing.hashes([key for of_word in keys for key in of_word])[0]
        owners = np.repeat(np.arange(len(words)), list(map(len, keys)))
        present = self._table.present(hashes)
        near: list[set[int]] = [set() for _ in words]
        for owner, hash_ in zip(owners[present].tolist(), hashes[present].tolist(), strict=True):
            near[owner].update(self._table.get(hash_))
        return [self._nearest(w, n, most_edits) for w, n in zip(words, near, strict=True)]

    def _nearest(self, word: Word, numbers: set[int], most_edits: int) -> list[Correction]:
        ranked = sorted((OSA.distance(word.folded, self._words[n]), n) for n in numbers)
        found = [Correction(word_forms(self._words[n]), e) for e, n in ranked if e <= most_edits]
        return [c for c in found if c.word.normal != word.normal][:_MOST_CORRECTIONS]

    def corrected(self, wording: Wording) -> list[Wording]:
        """With every unknown word corrected, the fewest edits first."""
        choices = []
        for word in wording.words[:_MOST_WORDS]:
            is_unknown = _may_be_slip(word) and not self.knows(word)
            corrections = self.corrections(word, _most_edits(word)) if is_unknown else []
            choices.append(corrections or [Correction(word, 0)])
        if len(wording.words) > _MOST_WORDS or sum(map(len, choices)) > len(choices) + 12:
            return []
        wordings = [_applied(wording, chosen, False) for chosen in product(*choices)]
        return sorted((w for w in wordings if w.slips), key=_edits)[:_MOST_WORDINGS]

    def with_one_word_changed(self, wording: Wording) -> list[Wording]:
        """A slip may make another real word: "hart attack"."""
        wordings = []
        for place, word in enumerate(wording.words[:_MOST_WORDS]):
            if _may_be_slip(word) and self.knows(word):
                chosen = [Correction(other, 0) for other in wording.words]
                for correction in self.corrections(word, min(_most_edits(word), 2)):
                    chosen[place] = correction
                    if _cost(word.folded, correction) <= 1:
                        wordings.append(_applied(wording, chosen, True))
        return wordings


def _may_be_slip(word: Word) -> bool:
    is_acronym = word.text.isupper() and len(word.text) < 6
    return bool(word.root) and word.folded not in ROLES and not is_acronym


def _most_edits(word: Word) -> int:
    return 1 if len(word.folded) < 6 else 2 if len(word.folded) < 8 else 3


def _applied(wording: Wording, chosen: Sequence[Correction], is_known: bool) -> Wording:
    slips = [
        Slip(typed.folded, correction.word.folded, _cost(typed.folded, correction), is_known)
        for typed, correction in zip(wording.words, chosen, strict=True)
        if correction.edits
    ]
    words = tuple(correction.word for correction in chosen)
    return wording._replace(words=words, slips=tuple(slips))


def _edits(wording: Wording) -> float:
    return sum(slip.edits for slip in wording.slips)


def _cost(typed: str, correction: Correction) -> float:
    """People misspell by ear, and seldom get the first letter wrong."""
    meant = correction.word.folded
    if _sound(typed) == _sound(meant):
        return correction.edits / 2
    return correction.edits + (typed[0] != meant[0])


def _sound(word: str) -> str:
    respelt = _SPELT_OTHERWISE.sub(lambda found: _SOUNDS[found[0]], _SOFT_C.sub("s", word))
    return "/" + _DOUBLED.sub(r"\1", _UNSOUNDED.sub("", respelt))


def _deletions(words: Iterable[str]) -> set[str]:
    return {word[:place] + word[place + 1 :] for word in words for place in range(len(word))}


def _search_keys(typed: str, most_edits: int) -> set[str]:
    if not (typed.isalpha() and _SHORTEST_WORD <= len(typed) <= _LONGEST_WORD):
        return set()
    keys = {typed, *_deletions([typed])}
    return keys | {_sound(typed), *_deletions(keys)} if most_edits > 1 else keys


def _build(words: Sequence[str]) -> Arrays:
    hashes, numbers = [np.empty(0, np.uint64)], [np.empty(0, np.int64)]
    for start in range(0, len(words), _WORDS_AT_ONCE):
        chunk = range(start, min(start + _WORDS_AT_ONCE, len(words)))
        keys = [_keys(words[number]) for number in chunk]
        hashes.append(hashing.hashes([key for of_word in keys for key in of_word])[0])
        numbers.append(np.repeat(chunk, list(map(len, keys))))
    return HashTable.pack("keys", np.concatenate(hashes), np.concatenate(numbers))


def _keys(word: str) -> list[str]:
    if _SHORTEST_WORD <= len(word) <= _LONGEST_WORD:
        return [word, _sound(word), *_deletions([word])]
    return [word]
