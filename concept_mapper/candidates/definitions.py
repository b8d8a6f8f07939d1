"""Abbreviations that a text defines, in either order, after Schwartz and Hearst (2003).

scispaCy has the same algorithm, but importing spaCy takes longer than linking most texts.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_BRACKETED = re.compile(r"(?<=\s)[(\[]\s?([^()\[\],;]{2,80}?)\s?[)\],;]")
_SHORT_FORM = re.compile(r"\w[\w/+'’.-]{1,11}(?: \w{1,3})?")
_CLAUSE_END = re.compile(r"[()\[\]]\s|\s[(\[]|[.;:] ")
_WORD = re.compile(r"[^\W_]+")
_LOOK_BACK = 150


class Definition(NamedTuple):
    short_form: str
    long_form: str


def definitions(text: str) -> Iterator[Definition]:
    for found in _BRACKETED.finditer(text):
        inside = found[1]
        before = text[max(found.start() - _LOOK_BACK, 0) : found.start()]
        before_words = _CLAUSE_END.split(before)[-1].split()
        last_word = before_words[-1] if before_words else ""
        if is_short_form(inside) and (long_form := _long_form(inside, before_words)):
            yield Definition(inside, long_form)
        elif is_short_form(last_word) and _long_form(last_word, inside.split()) == inside:
            yield Definition(last_word, inside)


def is_short_form(text: str) -> bool:
    has_capital = any(map(str.isupper, text)) and sum(map(str.isalnum, text)) > 1
    return has_capital and _SHORT_FORM.fullmatch(text) is not None


def _long_form(short_form: str, words: list[str]) -> str | None:
    """An ending of the words whose initials are the short form's letters, or that holds them."""
    letters = [letter for letter in short_form.lower() if letter.isalnum()]
    text = " ".join(words[-min(len(letters) + 5, 2 * len(letters)) :])
    lower = "".join(letter.lower()[0] for letter in text)
    starts = [word.start() for word in _WORD.finditer(lower)]
    # Initials come first, or the two letters of "SS" would both be found in "sclerosis".
    initials = [lower[start] for start in starts[-len(letters) :]]
    start = starts[-len(letters)] if initials == letters else _first_letter(letters, lower, starts)
    if start is None and sorted(initials) == sorted(letters):  # myotonic dystrophy (DM)
        start = starts[-len(letters)]
    if start is None:
        return None
    long_form = text[text.rfind(" ", 0, start) + 1 :]
    is_longer = len(long_form) > len(letters) + 1
    return long_form if is_longer and short_form not in _WORD.findall(long_form) else None


def _first_letter(letters: list[str], text: str, word_starts: list[int]) -> int | None:
    """The start of the last word from which the letters follow in order."""
    place = len(text)
    for letter in reversed(letters[1:]):
        place = text.rfind(letter, 0, max(place, 0))
    return max((s for s in word_starts if s < place and text[s] == letters[0]), default=None)
