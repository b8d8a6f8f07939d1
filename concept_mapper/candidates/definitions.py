"""Abbreviations that a text defines, in either order, after Schwartz and Hearst (2003).

scispaCy has the same algorithm, but importing spaCy takes longer than linking most texts.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_BRACKETED = re.compile(r"(?<=\s)[(\[]\s?([^()\[\],;]{2,80}?)\s?[)\],;]")
_SHORT_FORM = re.compile(r"\w[\w/+'’.-]{1,11}(?: \w{1,3})?")
_CLAUSE_END = re.compile(r"[()\[\]]\s|\s[(\[]|[.;:] ")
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
        if _is_short_form(inside) and (long_form := _long_form(inside, before_words)):
            yield Definition(inside, long_form)
        elif _is_short_form(last_word) and _long_form(last_word, inside.split()) == inside:
            yield Definition(last_word, inside)


def _is_short_form(text: str) -> bool:
    has_capital = any(map(str.isupper, text))
    return has_capital and _SHORT_FORM.fullmatch(text) is not None


def _long_form(short_form: str, words: list[str]) -> str | None:
    """The shortest ending of the words that holds the short form's letters in order."""
    letters = [letter for letter in short_form.lower() if letter.isalnum()]
    text = " ".join(words[-min(len(letters) + 5, 2 * len(letters)) :])
    lower = "".join(letter.lower()[0] for letter in text)
    if short_form in words[-1:] or len(text) < len(letters) + 2:
        return None
    # Initials come first, or the two letters of "SS" would both be found in "sclerosis".
    starts = [word.start() for word in re.finditer(r"[^\W_]+", lower)]
    if [lower[start] for start in starts[-len(letters) :]] == letters:
        start = starts[-len(letters)]
    else:
        place = len(lower)
        for letter in reversed(letters[1:]):
            place = lower.rfind(letter, 0, max(place, 0))
        beginnings = [start for start in starts if start < place and lower[start] == letters[0]]
        if not beginnings:
            return None
        start = beginnings[-1]
    return text[text.rfind(" ", 0, start) + 1 :]
