"""Numbers that differ, once their units are converted with Pint."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ontosim.statements.sentence import Conflict, Sentence, counterparts, shared_share

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_SPELT = {word: value for value, word in enumerate(_NUMBER_WORDS.split(), 1)}
_SPELT |= {
    "once": 1,
    "twice": 2,
    "thrice": 3,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "fifty": 50,
}
_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?:[.,·]\d{1,15})?|\.\d{1,15}"
# Pint reads almost any word as a unit ("in", "at", "a"), so only these are offered to it.
_UNIT = (
    r"(?:mm ?Hg|°\s?[CF]|(?i:degrees? (?:celsius|fahrenheit|[CF])|percent|per cent|mcg|cc|iu|units?"
    r"|(?:kilo|centi|milli|micro|nano)?(?:gram(?:me)?|lit(?:er|re)|met(?:er|re)|mole)s?"
    r"|seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|wks?|months?|years?|yrs?"
    r"|pounds?|lbs?|inch(?:es)?|mg|kg|ml|dl|meq)"
    r"|[kdcmµμunp]?(?:mol|Gy|Hz|Da|Pa|cal|g|L|l|M|m)[23²³]?|ms|[hdsU%])(?!\w)"
)
_QUANTITY = re.compile(
    rf"(?<![\w.])(?<![^\W\d][-‐–])(?P<sign>(?<!\S)[-−])?(?P<number>{_NUMBER}|(?i:{'|'.join(_SPELT)})\b)"
    rf"(?:\s?(?:[-–/]|to)\s?(?P<second>{_NUMBER}))?"
    rf"(?:[\s-]?(?P<unit>{_UNIT}(?:\s?(?:/|per )\s?{_UNIT}){{0,2}})|(?:st|nd|rd|th|x)?(?!\w))"
)
_POINTER = re.compile(r"(?i:\b(?:fig|figure|table|ref|reference|section|page|eq)s?\.? ?)$")
_BRACKETED_NUMBERS = re.compile(r"\(\d{1,3}(?:[,–-] ?\d{1,3})*\)")
_SPELLINGS = {
    "mcg": "ug",
    "%": "percent",
    "per cent": "percent",
    "mm hg": "mmHg",
    "mmhg": "mmHg",
    "iu": "IU",
    "u": "IU",
    "unit": "IU",
    "units": "IU",
    "wk": "week",
    "wks": "week",
    "gramme": "gram",
    "grammes": "gram",
}
# Conversions are rounded in print: 70 kg is written as 154 lb.
CONVERSION_TOLERANCE = 0.01
SHARED_CONTEXT, SHARED_TOPICS = 0.4, 0.125


class _Quantity(NamedTuple):
    numbers: tuple[float, ...]  # two for a range or a ratio
    unit: str
    text: str
    context: dict[str, float]


def quantity_conflicts(a: Sentence, b: Sentence) -> Iterator[Conflict]:
    left = list(_quantities(a))
    for x, y in counterparts(left, list(_quantities(b)) if left else [], _affinity):
        if not _equal(x, y) and _same_subject(x, y):
            yield Conflict("quantity", x.text, y.text)


def _same_subject(x: _Quantity, y: _Quantity) -> bool:
    """A bare number needs the same neighbours. A unit is evidence itself, so less will do."""
    if not x.unit:
        return shared_share(x.context, y.context) >= SHARED_CONTEXT
    fewer = min(len(x.context), len(y.context))
    return fewer <= 2 or len(x.context.keys() & y.context.keys()) >= fewer * SHARED_TOPICS


def _quantities(sentence: Sentence) -> Iterator[_Quantity]:
    """Not years, citations, or the numbers of figures and tables."""
    text = _BRACKETED_NUMBERS.sub(lambda found: " " * len(found[0]), sentence.text)
    starts = [token.start for token in sentence.tokens]
    for found in _QUANTITY.finditer(text):
        number, unit = found["number"], found["unit"] or ""
        is_year = re.fullmatch(r"(19|20)\d\d", number) and unit in ("", "s")
        if (
            is_year
            and unit != "s"
            and re.match(r" [a-z]+s\b", text[found.end() : found.end() + 20])
        ):
            is_year = not re.match(
                r" (patient|subject|participant|case|cell)s", text[found.end() :]
            )
        if is_year or _POINTER.search(text[max(found.start() - 12, 0) : found.start()]):
            continue
        if number.lower() == "one" and text[found.end() : found.end() + 3] == " of":
            continue
        numbers = [_value(part) for part in (number, found["second"]) if part]
        numbers[0] *= -1 if found["sign"] else 1
        first, last = (
            bisect_right(starts, at) - 1 for at in (found.start("number") + 1, found.end() - 1)
        )
        yield _Quantity(tuple(numbers), unit, found[0], sentence.context(min(first, last), last))


def _value(number: str) -> float:
    if number[0].isalpha():
        return _SPELT.get(number.lower(), math.nan)
    ungrouped = number if number.startswith("0,") else re.sub(r",(?=\d{3}(?!\d))", "", number)
    whole, *fraction = re.split("[.,·]", ungrouped)
    return float(f"{whole or 0}.{''.join(fraction) or 0}")


def _affinity(x: _Quantity, y: _Quantity) -> float:
    """Quantities compete if they measure the same thing, or if only their units differ."""
    if x.unit != y.unit and not (x.unit and y.unit):
        return 0
    if x.unit != y.unit and x.numbers != y.numbers and _scale(x.unit)[0] != _scale(y.unit)[0]:
        return 0
    return (shared_share(x.context, y.context) + 0.01) * (1.5 if _equal(x, y) else 1)


def _equal(x: _Quantity, y: _Quantity) -> bool:
    if x.unit == y.unit or len(x.numbers) != len(y.numbers):
        return x.numbers == y.numbers
    (kind, factor, offset), (other_kind, other_factor, other_offset) = (
        _scale(x.unit),
        _scale(y.unit),
    )
    # Temperatures are compared in kelvins, where one part in a hundred is three degrees.
    tolerance = (
        0 if math.isclose(factor, other_factor) else CONVERSION_TOLERANCE / (30 if offset else 1)
    )
    return kind == other_kind and all(
        math.isclose(m * factor + offset, n * other_factor + other_offset, rel_tol=tolerance + 1e-9)
        for m, n in zip(x.numbers, y.numbers, strict=True)
    )


@cache
def _registry() -> Any:
    import pint

    registry = pint.UnitRegistry()
    registry.define("IU = [biological_activity]")
    return registry


@lru_cache(maxsize=1024)
def _scale(unit: str) -> tuple[str, float, float]:
    """The dimension, and the factor and offset to base units."""
    import pint

    names = []
    for part in re.split(r"\s?(?:/|per (?!cent))\s?", unit):
        lower = part.lower()
        if lower.startswith(("°", "degree")):
            names.append("degF" if lower.endswith(("f", "fahrenheit")) else "degC")
        else:
            name = lower if len(part) > 4 or lower in ("mg", "kg", "ml", "dl", "cc") else part
            names.append(re.sub(r"(\d)$", r"**\1", _SPELLINGS.get(lower, name)))
    try:
        zero, one = (_registry().Quantity(n, "/".join(names)).to_base_units() for n in (0, 1))
    except (pint.PintError, ValueError):  # such as mEq, which then equals only itself
        return unit.lower(), 1.0, 0.0
    return str(one.dimensionality), one.magnitude - zero.magnitude, zero.magnitude
