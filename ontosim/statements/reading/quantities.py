"""Reading a quantity, a schedule or a date that starts at a token."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ontosim.statements.reading.dates import is_month, read_date
from ontosim.statements.reading.lexicon import rows
from ontosim.statements.reading.numbers import can_start_number, read_number, word_at, words_at
from ontosim.statements.reading.tokens import PhraseTable, Token
from ontosim.statements.reading.units import (
    NO_UNIT,
    SECONDS_A_DAY,
    Amount,
    Unit,
    read_simple_unit,
    read_unit,
)
from ontosim.statements.records import Kind, Statement

# A schedule is an amount too: so many times a day. "Daily" gives no count, and so may be a total.
RATE = "rate"
_PERIOD_WORDS = {"per", "every", "each", "q", "a", "an", "/"}
_BEFORE_DURATION = re.compile(r"for|in|within|over|after|than|about|of|least|to")
_AFTER_DURATION = {"ago", "later", "before", "after", "prior", "earlier"}
# Units that are as often something else, unless a number stands right before them.
_ONE_OF_A_UNIT = {"time", "tablets", "capsules", "packs", "puffs"}


class Found(NamedTuple):
    statement: Statement
    stop: int  # the place of the next token


class Rate(NamedTuple):
    times_a_day: Amount
    is_counted: bool

    def equals(self, other: "Rate") -> bool:
        return self.times_a_day.equals(other.times_a_day)

    def agrees_with(self, other: "Rate") -> bool:
        return self.times_a_day.agrees_with(other.times_a_day)


@cache
def _bounds() -> PhraseTable[str]:
    table: PhraseTable[str] = PhraseTable()
    for bound, words in rows("bounds"):
        table.add(words, bound)
    return table


@lru_cache(maxsize=50_000)
def may_start_quantity(word: str) -> bool:
    return _may_follow_bound(word) or _bounds().may_start(word) or is_month(word)


def _may_follow_bound(word: str) -> bool:
    return word in _PERIOD_WORDS or word in ("-", "between") or can_start_number(word)


def read_quantity(tokens: Sequence[Token], place: int) -> Found | None:
    if not may_start_quantity(tokens[place].word):
        return None
    size, bounds = _bounds().match(tokens, place)
    word = word_at(tokens, place + size)
    if not word or not _may_follow_bound(word):
        return _date(tokens, place)
    found = _date(tokens, place) or _schedule(tokens, place + size) or _amount(tokens, place + size)
    if found is None or not size:
        return found
    if word in _PERIOD_WORDS and found.statement.kind == Kind.FREQUENCY:
        return None  # "the maximum daily dose"
    statement = found.statement
    if statement.kind == Kind.TIME:
        return None
    if statement.kind == Kind.FREQUENCY:
        rate = statement.value
        statement.value = rate._replace(times_a_day=rate.times_a_day._replace(bound=bounds[0]))
    elif tokens[place].word == "over" and statement.topic == "time" and not _is_age(tokens, found):
        return None  # "over 30 minutes" is a duration, not a limit
    elif bounds[0] == "±":
        statement.topic = f"spread of {statement.topic}"
    else:
        statement.value = statement.value._replace(bound=bounds[0])
    statement.start = tokens[place].start
    return found


def _is_age(tokens: Sequence[Token], found: Found) -> bool:
    return word_at(tokens, found.stop) == "age"


def _found(
    kind: Kind, topic: str, value: object, tokens: Sequence[Token], place: int, stop: int
) -> Found:
    return Found(Statement(kind, topic, tokens[place].start, tokens[stop - 1].end, value), stop)


def _date(tokens: Sequence[Token], place: int) -> Found | None:
    if date := read_date(tokens, place):
        return _found(Kind.TIME, date.topic, date.value, tokens, place, date.stop)
    return None


def _range(tokens: Sequence[Token], place: int) -> tuple[tuple[float, ...], int]:
    """One number, or the two ends of a range; and the place of the next token."""
    joiners = ("-", "to", "or")
    if word_at(tokens, place) == "between":
        place, joiners = place + 1, ("and", "-", "to")
    first = read_number(tokens, place)
    if first is None:
        return (), place
    if word_at(tokens, first.stop) in joiners and (last := read_number(tokens, first.stop + 1)):
        return (first.value, last.value), last.stop
    return (first.value,), first.stop


def _schedule(tokens: Sequence[Token], place: int) -> Found | None:
    """As "[N times] per [N] period", which the shorthand table makes of BID, daily and the rest."""
    counts, stop = _range(tokens, place)
    if counts and word_at(tokens, stop) in ("times", "time", "x"):
        stop += 1
    elif counts and words_at(tokens, stop, 2) == "per hour" and _share_span(tokens, stop):
        return _rate((), counts, 3600, tokens, place, stop + 2)  # "6 hourly"
    elif counts:
        return None
    opener = word_at(tokens, stop)
    if opener not in _PERIOD_WORDS:
        return None
    is_second = word_at(tokens, stop + 1) == "second"
    lengths, stop = ((), stop + 1) if is_second else _range(tokens, stop + 1)
    period, stop = read_simple_unit(tokens, stop)
    if period is None or period.dimension != "time" or 0 in lengths:
        return None
    if opener in ("a", "an") and not counts:
        before, after = word_at(tokens, place - 1), word_at(tokens, stop)
        if lengths or _BEFORE_DURATION.fullmatch(before) or after in _AFTER_DURATION:
            return None
    return _rate(counts, lengths, period.size, tokens, place, stop)


def _share_span(tokens: Sequence[Token], place: int) -> bool:
    return tokens[place].start == tokens[place + 1].start


def _rate(
    counts: Sequence[float],
    lengths: Sequence[float],
    seconds: float,
    tokens: Sequence[Token],
    place: int,
    stop: int,
) -> Found:
    rates = {count / (length or 1) for count in counts or [1] for length in lengths or [1]}
    unit = Unit(RATE, SECONDS_A_DAY / seconds, 0.09 if seconds > 14 * SECONDS_A_DAY else 0)
    amount = Amount(tuple(sorted({min(rates), max(rates)})), unit)
    return _found(Kind.FREQUENCY, RATE, Rate(amount, bool(counts or lengths)), tokens, place, stop)


def _amount(tokens: Sequence[Token], place: int) -> Found | None:
    word = tokens[place].word
    if word in ("a", "an"):
        return _one_of_a_unit(tokens, place)
    is_negative = word == "-" and _is_minus(tokens, place)
    numbers, stop = _range(tokens, place + is_negative)
    if not numbers or (word == "one" and word_at(tokens, place + 1) in ("of", "another")):
        return None
    if is_negative:
        numbers = (-numbers[0], *numbers[1:])
    is_ratio = False
    if len(numbers) == 1 and (ratio := _second_of_ratio(tokens, stop)):
        numbers, stop, is_ratio = (numbers[0], ratio[0]), ratio[1], True
    if numbers[0] < 1 and not is_ratio:
        stop = _past_article(tokens, stop)
    unit, stop = read_unit(tokens, stop)
    if unit and len(numbers) == 1 and word_at(tokens, stop) in ("to", "-", "/"):
        # "5 mg to 10 mg" is "5 to 10 mg"
        last = read_number(tokens, stop + 1)
        if last and (again := read_unit(tokens, last.stop))[0] == unit:
            is_ratio = word_at(tokens, stop) == "/"
            numbers, stop = (numbers[0], last.value), again[1]
    amount = Amount(numbers, unit or NO_UNIT, is_ratio)
    if unit is None and 0 < numbers[0] < 1 and not tokens[place].is_number:
        amount = Amount((numbers[0] * 100,), Unit("share", 1, 0.02))  # "a third of patients"
    return _found(Kind.QUANTITY, amount.topic, amount, tokens, place, stop)


def _one_of_a_unit(tokens: Sequence[Token], place: int) -> Found | None:
    unit, stop = read_simple_unit(tokens, place + 1)
    word = word_at(tokens, place + 1)
    if unit is None or unit.dimension not in _ONE_OF_A_UNIT or len(word) < 3 or word == "second":
        return None
    return _found(Kind.QUANTITY, unit.dimension, Amount((1,), unit), tokens, place, stop)


def _is_minus(tokens: Sequence[Token], place: int) -> bool:
    """A dash that touches its number, and not the word before."""
    if place + 1 == len(tokens) or tokens[place].end != tokens[place + 1].start:
        return False
    before = tokens[place - 1]
    return place == 0 or before.end < tokens[place].start or not before.word[-1].isalnum()


def _second_of_ratio(tokens: Sequence[Token], place: int) -> tuple[float, int] | None:
    """As in 120/80, 1:1000 and 7 out of 10."""
    size = 2 if words_at(tokens, place, 2) == "out of" else 1
    if size == 1 and word_at(tokens, place) not in ("/", ":", "of", "over"):
        return None
    second = read_number(tokens, place + size)
    if second is None:
        return None
    unit, _ = read_simple_unit(tokens, second.stop)
    return None if unit and unit.dimension == "time" else second


def _past_article(tokens: Sequence[Token], place: int) -> int:
    """To the unit in "half of a tablet"."""
    for words in ("of a", "a", "an"):
        size = len(words.split())
        if words_at(tokens, place, size) == words and read_simple_unit(tokens, place + size)[0]:
            return place + size
    return place
