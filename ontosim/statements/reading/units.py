"""Units, and amounts in one normal form."""

import math
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from ontosim.statements.reading.lexicon import rows, topic_of
from ontosim.statements.reading.numbers import read_number, word_at
from ontosim.statements.reading.tokens import PhraseTable, Token, tokenize

COUNT = "count"
SECONDS_A_DAY = 86_400
# "About 50" agrees with anything this close.
ESTIMATE_TOLERANCE = 0.1
# Four weeks is no conflict with a month, but neither is it a duplicate.
DUPLICATE_TOLERANCE = 0.02


class Unit(NamedTuple):
    dimension: str
    size: float
    rounding: float = 0.0

    def per(self, other: "Unit", count: float = 1) -> "Unit":
        dimension = f"{self.dimension}/{other.dimension}"
        return Unit(dimension, self.size / other.size / count, self.rounding)


NO_UNIT = Unit(COUNT, 1)


class Amount(NamedTuple):
    numbers: tuple[float, ...]  # as written; two for a range or a ratio
    unit: Unit
    is_ratio: bool = False
    bound: str = ""  # one of < ≤ > ≥ ~

    @property
    def values(self) -> list[float]:
        if self.unit.dimension == "fahrenheit":
            return [(number - 32) / 1.8 for number in self.numbers]
        return [number * self.unit.size for number in self.numbers]

    @property
    def topic(self) -> str:
        return "temperature" if self.unit.dimension == "fahrenheit" else self.unit.dimension

    def equals(self, other: "Amount") -> bool:
        tolerance = min(self._rounding(other), DUPLICATE_TOLERANCE)
        return self.bound == other.bound and self._has_values_of(other, tolerance)

    def agrees_with(self, other: "Amount") -> bool:
        """Whether they are equal, or one is a single value that the other allows."""
        bounds = {self.bound, other.bound}
        tolerance = ESTIMATE_TOLERANCE if "~" in bounds else self._rounding(other)
        same_direction = bounds <= {"", "~"} or bounds <= {"", "<", "≤"} or bounds <= {"", ">", "≥"}
        is_strict = bounds in ({"", "<"}, {"", ">"})
        if same_direction and not is_strict and self._has_values_of(other, tolerance):
            return True
        return self.allows(other) or other.allows(self)

    def _rounding(self, other: "Amount") -> float:
        return 0 if self.unit == other.unit else max(self.unit.rounding, other.unit.rounding)

    def _has_values_of(self, other: "Amount", tolerance: float) -> bool:
        if self.is_ratio != other.is_ratio or len(self.numbers) != len(other.numbers):
            return False
        pairs = zip(self.values, other.values, strict=True)
        return all(math.isclose(x, y, rel_tol=tolerance + 1e-14) for x, y in pairs)

    def allows(self, other: "Amount") -> bool:
        if self.is_ratio:  # 20 of 80 patients are 20 patients
            return self.values[:1] == other.values
        if len(other.numbers) > 1 or other.bound not in ("", "~"):
            return False
        values, value = self.values, other.values[0]
        if self.bound in ("<", "≤"):
            return value < values[-1]
        if self.bound in (">", "≥"):
            return value > values[0]
        return values[0] <= value <= values[-1]


@cache
def _units() -> PhraseTable[Unit]:
    table: PhraseTable[Unit] = PhraseTable()
    for dimension, size, rounding, name in rows("units"):
        unit = Unit(dimension, float(size), float(rounding))
        table.add(name, unit)
        if len(name) > 1 and name[-1].isalpha() and name.islower():
            table.add(f"{name}s", unit)
    return table


def read_simple_unit(tokens: Sequence[Token], place: int) -> tuple[Unit | None, int]:
    """The unit, and the place of the next token."""
    size, units = _units().match(tokens, place)
    return (units[0], place + size) if size else (None, place)


def read_unit(tokens: Sequence[Token], place: int) -> tuple[Unit | None, int]:
    """With its denominators: "mg/kg/min", "mg/5 mL". "Per day" is left, being a schedule."""
    unit, place = read_simple_unit(tokens, place)
    while unit and word_at(tokens, place) in ("/", "per"):
        count = None if word_at(tokens, place + 1) == "second" else read_number(tokens, place + 1)
        below, stop = read_simple_unit(tokens, count.stop if count else place + 1)
        if below is None or (count and not count.value):
            break
        if below.dimension == "time" and (count or below.size >= SECONDS_A_DAY):
            break
        if count and below.dimension == unit.dimension:  # 875 mg/125 mg
            break
        unit, place = unit.per(below, count.value if count else 1), stop
    return unit, place


class _Equivalence(NamedTuple):
    subject: frozenset[str]
    written: Unit
    meant: Unit


@cache
def _equivalences() -> list[_Equivalence]:
    found = []
    for written, equals, rounding, subject in rows("substances"):
        number, meant = equals.split()
        unit = _named(meant)
        unit = Unit(unit.dimension, unit.size * float(number), float(rounding))
        found.append(_Equivalence(frozenset(map(topic_of, subject.split())), _named(written), unit))
    return found


def _named(name: str) -> Unit:
    return read_unit(tokenize(name), 0)[0] or NO_UNIT


def for_subject(amount: Amount, subject: Collection[str]) -> Amount:
    """The amount in its subject's usual unit: for potassium, 20 mEq is 20 mmol."""
    unit = amount.unit
    if unit.dimension == COUNT and topic_of("temperature") in subject:
        return amount._replace(unit=_named("°F" if amount.numbers[0] > 50 else "°C"))
    for words, written, meant in _equivalences():
        if written.dimension == unit.dimension and words.issubset(subject):
            return amount._replace(unit=meant._replace(size=meant.size * unit.size / written.size))
    return amount
