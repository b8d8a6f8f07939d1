"""Numbers in digits, words and fractions."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit, text2num

from ontosim.statements.reading.tokens import Token

_FRACTIONS = {"half": 1 / 2, "third": 1 / 3, "thirds": 1 / 3, "quarter": 1 / 4, "quarters": 1 / 4}
_MULTIPLES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_TYPED_FRACTION = re.compile(r"([1-3])/([2-4])")
_LONGEST_NUMBER_IN_WORDS = 8
MAX_DIGITS = 15  # more would not be told apart as floats


class Number(NamedTuple):
    value: float
    stop: int  # the place of the next token


def word_at(tokens: Sequence[Token], place: int) -> str:
    return tokens[place].word if 0 <= place < len(tokens) else ""


def words_at(tokens: Sequence[Token], place: int, count: int) -> str:
    return " ".join(token.word for token in tokens[place : place + count])


@lru_cache(maxsize=50_000)
def can_start_number(word: str) -> bool:
    return word[-1].isdecimal() or word == "half" or _in_words(word) is not None


def read_number(tokens: Sequence[Token], place: int) -> Number | None:
    if place >= len(tokens) or not can_start_number(tokens[place].word):
        return None
    if fraction := _fraction(tokens, place):
        return fraction
    whole = _digits(tokens, place) if tokens[place].is_number else _words(tokens, place)
    if whole is None:
        return None
    value, stop = whole
    following = word_at(tokens, stop)
    if following in _MULTIPLES:
        return Number(value * _MULTIPLES[following], stop + 1)
    if following in _FRACTIONS and value in (1, 2, 3) and not tokens[place].is_number:
        return Number(value * _FRACTIONS[following], stop + 1)
    if words_at(tokens, stop, 3) == "and a half":
        return Number(value + 0.5, stop + 3)
    if following != "half" and (fraction := _fraction(tokens, stop)):
        return Number(value + fraction.value, fraction.stop)
    return whole


def _fraction(tokens: Sequence[Token], place: int) -> Number | None:
    """Only the usual ones: "7/10" is a score."""
    word = word_at(tokens, place)
    if word == "half":
        return None if word_at(tokens, place + 1) in ("life", "lives") else Number(0.5, place + 1)
    size = 3 if word_at(tokens, place + 1) == "/" else 1
    found = _TYPED_FRACTION.fullmatch(words_at(tokens, place, size).replace(" ", ""))
    if not found or found[1] >= found[2] or word_at(tokens, place + size) == "/":
        return None
    return Number(int(found[1]) / int(found[2]), place + size)


def _digits(tokens: Sequence[Token], place: int) -> Number | None:
    word = "".join(tokens[place].word.split())
    if len(word) > MAX_DIGITS:
        return None
    if not word.startswith("0,"):
        word = re.sub(r",(?=\d{3})", "", word)
    try:
        return Number(float(word.replace(",", ".").replace("·", ".")), place + 1)
    except ValueError:
        return None


def _words(tokens: Sequence[Token], place: int) -> Number | None:
    longest = None
    for size in range(1, min(_LONGEST_NUMBER_IN_WORDS, len(tokens) - place) + 1):
        if tokens[place + size - 1].word == "and":
            continue
        value = _in_words(words_at(tokens, place, size))
        if value is None:
            break
        longest = Number(value, place + size)
    return longest


def _in_words(words: str) -> int | None:
    if len(words) < 3:  # text2num reads "o" as zero
        return None
    if words.endswith(("st", "nd", "rd", "th")) and " " not in words:
        ordinal = re.fullmatch(r"(\d+)[a-z]{2}", alpha2digit(words, "en", 0))
        if ordinal:
            return int(ordinal[1])
    try:
        return text2num(words, "en")
    except ValueError:
        return None
