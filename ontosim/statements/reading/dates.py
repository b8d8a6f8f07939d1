"""Dates and times of day."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ontosim.statements.reading.numbers import word_at, words_at
from ontosim.statements.reading.tokens import Token

_MONTH_NAMES = """
january february march april may june july august september october november december
"""
_MONTHS = {name: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}
_MONTHS |= {name[:3]: number for name, number in _MONTHS.items()} | {"sept": 9}
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>[0-3]?\d)(?: (?:st|nd|rd|th))?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?: \.(?= \d))?"
# Matched against tokens joined by spaces.
_DATES = [
    re.compile(rf"{pattern}(?= |$)")
    for pattern in (
        rf"{_YEAR} [-/] (?P<month>[01]?\d) [-/] {_DAY}",
        rf"(?P<month>[0-3]?\d) [-/] {_DAY} [-/] {_YEAR}",
        rf"(?P<month>[0-3]?\d) / {_DAY} / (?P<year>\d\d)",
        rf"{_MONTH} {_DAY}(?:(?: ,)? {_YEAR})?",
        rf"{_DAY}(?: of)? {_MONTH}(?:(?: ,| -)? {_YEAR})?",
        rf"{_MONTH}(?: of)? {_YEAR}",
    )
]
_CLOCK = re.compile(r"(\d\d?)(?: : ([0-5]\d))?( am| pm)?(?= |$)")
_BEFORE_YEAR = {"in", "since", "until", "from", "by", "before", "after", "year", "during"}
_LONGEST_DATE = 7


class Date(NamedTuple):
    """A part that is not given is None."""

    year: int | None
    month: int | None
    day: int | None
    may_be_day_first: bool = False  # as in 03/04/2020

    def agrees_with(self, other: "Date") -> bool:
        readings = [self[:3]]
        if self.may_be_day_first != other.may_be_day_first:
            readings.append((self.year, self.day, self.month))
        return any(
            all(x is None or y is None or x == y for x, y in zip(parts, other[:3], strict=True))
            for parts in readings
        )

    def equals(self, other: "Date") -> bool:
        return self[:3] == other[:3]


class FoundDate(NamedTuple):
    topic: str
    value: Date | str
    stop: int


def is_month(word: str) -> bool:
    return word in _MONTHS


def read_date(tokens: Sequence[Token], place: int) -> FoundDate | None:
    word = tokens[place].word
    if word not in _MONTHS and not word.isdecimal():
        return None
    words, before = words_at(tokens, place, _LONGEST_DATE), word_at(tokens, place - 1)
    for pattern in _DATES:
        if (found := pattern.match(words)) and (date := _date(found.groupdict())):
            if found["month"] == "may" and not date.year and "may" in _written(tokens, place):
                return None  # "2 may be enough"
            return FoundDate("date", date, place + found[0].count(" ") + 1)
    if word in _MONTHS:
        return (
            FoundDate("date", Date(None, _MONTHS[word], None), place + 1)
            if before == "in"
            else None
        )
    if before in _BEFORE_YEAR and re.fullmatch(_YEAR, word) and not _is_count(tokens, place):
        return FoundDate("date", Date(int(word), None, None), place + 1)
    return _clock(words, before, place)


def _written(tokens: Sequence[Token], place: int) -> list[str]:
    return [token.text for token in tokens[place : place + 4]]


def _is_count(tokens: Sequence[Token], place: int) -> bool:
    """As in "in 2000 patients" and "from 2000 mg"."""
    following = word_at(tokens, place + 1)
    return following in ("mg", "mcg", "ml", "iu") or (len(following) > 3 and following[-1] == "s")


def _date(parts: dict[str, str | None]) -> Date | None:
    name = str(parts["month"])
    month = _MONTHS.get(name) or int(name)
    year, day = (int(part) if (part := parts.get(key)) else None for key in ("year", "day"))
    if year is not None and year < 100:
        year += 2000 if year < 50 else 1900
    is_ambiguous = name.isdecimal() and next(iter(parts)) == "month"
    if is_ambiguous and day is not None and month > 12:
        month, day, is_ambiguous = day, month, False
    if not 1 <= month <= 12 or not (day is None or 1 <= day <= 31):
        return None
    return Date(year, month, day, is_ambiguous and (day or 0) <= 12)


def _clock(words: str, before: str, place: int) -> FoundDate | None:
    found = _CLOCK.match(words)
    if not found or not (found[3] or (found[2] and before == "at")) or int(found[1]) > 24:
        return None
    hour = int(found[1])
    if found[3]:
        hour = hour % 12 + (12 if found[3] == " pm" else 0)
    return FoundDate("clock", f"{hour}:{found[2] or '00'}", place + found[0].count(" ") + 1)
