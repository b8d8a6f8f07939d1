"""The words of a term or a name, each in the forms under which it is compared."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from concept_mapper.tables import read_table
from concept_mapper.text.words import WORD, fold, normal_form

LONGEST_SYMBOL = 10
# The head of a phrase stands before these: "cancer of the lung", "ears are low set".
_AFTER_HEAD = frozenset(["of", "in", "on", "to", "for", "with", "is", "are", "was", "were"])
_FILLERS = _AFTER_HEAD | {"the", "and"}
_EQUIVALENT = {
    normal_form(word): normal_form(other) for word, other in read_table("equivalent_words")
}
# Endings that tell a noun from its adjective: ischemia, ischemic; fibrosis, fibrotic.
_ENDING = re.compile(
    r"(?<=.{4})(?:icity|[ts]ical|(?<=m)atic|[ts]ic|ical|ic|ian?|ive|ion|(?:at)?ous|al|ar|ism|[st]e|sy"
    r"|ed|ing|us|[aey])$"
)


class Word(NamedTuple):
    text: str
    folded: str
    normal: str
    root: str  # shared by a noun, its adjective and its equivalents; empty for a filler
    root_hash: int


@lru_cache(maxsize=100_000)
def word_forms(text: str) -> Word:
    folded, normal = fold(text), normal_form(text)
    if folded in _FILLERS and not text.isupper():
        return Word(text, folded, normal, "", 0)
    # The mark keeps "chronic" apart from a word that merely starts as it does.
    root = _ENDING.sub("~", _EQUIVALENT.get(normal, normal))
    digest = blake2b(root.encode(errors="replace"), digest_size=8).digest()
    return Word(text, folded, normal, root, int.from_bytes(digest))


def split_name(name: str) -> list[str]:
    if name.isalnum():
        return [name]
    return WORD.findall(name.replace("'s", "").replace("’s", "").replace("_", " "))


@lru_cache(maxsize=20_000)
def words_of(name: str) -> tuple[Word, ...]:
    return tuple(map(word_forms, split_name(name)))


def joined(words: Iterable[Word]) -> str:
    return " ".join([word.text for word in words])


def roots_hash(words: Iterable[Word]) -> int:
    """The same for any order of the words, and with or without fillers."""
    return sum([word.root_hash for word in words]) % 2**64


def head(words: Sequence[Word]) -> Word:
    """The word that the others modify. A number or a letter after it is passed over."""
    found = words[0]
    for word in words[1:]:
        if word.folded in _AFTER_HEAD:
            break
        if word.root and word.text.isalpha() and len(word.text) > 2:
            found = word
    return found


def is_symbol(text: str) -> bool:
    """Whether case is part of a word: AIDS, p53, mTOR, but not Aspirin."""
    if len(text) > LONGEST_SYMBOL or " " in text:
        return False
    return not (text.isalpha() and len(text) > 2 and text[1:].islower())
