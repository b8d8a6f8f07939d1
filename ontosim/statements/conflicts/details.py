"""Quantities, schedules, routes, sides and dates that differ for one subject."""

import math
from collections.abc import Iterator

from ontosim.statements.alignment import Alignment
from ontosim.statements.conflicts.setting import Setting, conflict, details_agree
from ontosim.statements.reading.lexicon import topic_class
from ontosim.statements.reading.quantities import RATE
from ontosim.statements.reading.units import COUNT
from ontosim.statements.records import Conflict, Kind, Statement

# A number with no unit may be one of these.
_OFTEN_UNSAID = {"mass", "mass/volume", "substance/volume", "share", "activity", "pressure"}


def detail_conflicts(alignment: Alignment) -> Iterator[Conflict]:
    for x, y in alignment.pairs:
        if x.is_term or x.is_denied != y.is_denied or details_agree(x, y):
            continue
        if _have_one_subject(alignment, x, y) and not _same_daily_dose(alignment, x, y):
            yield conflict(alignment, x.kind, [x], [y])
    for side in (alignment.a, alignment.b):
        for x in side.statements:
            if x.is_term or x in alignment.partner:
                continue
            theirs = _details_of_partner(alignment, x)
            for y in theirs:
                is_clash = _is_unlike_quantity(alignment, x, y) or _is_standing(x, y, theirs)
                if is_clash and _have_one_subject(alignment, x, y):
                    yield conflict(alignment, x.kind, [x], [y])


def _have_one_subject(alignment: Alignment, x: Statement, y: Statement) -> bool:
    setting = Setting(alignment, x, y)
    if x.topic == "date" and setting.is_bare():
        return False
    if _has_own_origin(alignment, x) != _has_own_origin(alignment, y):
        return False
    if x.kind == Kind.QUANTITY and (x.preposition == "from") != (y.preposition == "from"):
        return False  # one is the earlier value
    if x.topic == "side":
        return setting.is_shared() and setting.is_otherwise_alike()
    if x.subject and y.subject and alignment.partner.get(x.subject) is y.subject:
        return setting.may_be_shared()
    return setting.is_shared()


def _has_own_origin(alignment: Alignment, detail: Statement) -> bool:
    """Whether it is measured from something: "2 hours ago", "2 cm from the nipple"."""
    following = alignment.side_of(detail).after(detail)
    if detail.topic not in ("time", "length") or following is None:
        return False
    return following.topic in topic_class("from") and following not in alignment.partner


def _same_daily_dose(alignment: Alignment, x: Statement, y: Statement) -> bool:
    """One gram a day may be the total of 500 mg twice a day."""
    totals, is_counted = [], []
    for statement in (x, y):
        item = alignment.side_of(statement).item_of(statement)
        doses = [s for s in item if s.kind == Kind.QUANTITY and s.topic != "time"]
        rates = [s for s in item if s.kind == Kind.FREQUENCY and s.topic == RATE]
        if len(doses) != 1 or len(rates) != 1 or statement not in (*doses, *rates):
            return False
        totals.append(doses[0].value.values[-1] * rates[0].value.times_a_day.values[-1])
        is_counted.append(rates[0].value.is_counted)
    return is_counted[0] != is_counted[1] and math.isclose(*totals)


def _details_of_partner(alignment: Alignment, x: Statement) -> list[Statement]:
    """The other passage's details of the same subject."""
    other = alignment.b if alignment.side_of(x) is alignment.a else alignment.a
    if x.subject is None:
        return [y for y in other.first_few() if not y.is_term and y.subject is None]
    subject = alignment.partner.get(x.subject)
    return [y for y in other.near(subject) if y.subject is subject] if subject else []


def _is_unlike_quantity(alignment: Alignment, x: Statement, y: Statement) -> bool:
    """One number in another unit (5 mg, 5 mL), or another number with none (10 mg, 20)."""
    if not x.kind == y.kind == Kind.QUANTITY or y in alignment.partner or x.topic == y.topic:
        return False
    if x.value.numbers == y.value.numbers:
        return COUNT not in (x.topic, y.topic)
    return x.topic == COUNT and y.topic in _OFTEN_UNSAID and x.start > (x.subject or x).start


def _is_standing(x: Statement, y: Statement, theirs: list[Statement]) -> bool:
    """Whether what is "as needed" here has a fixed schedule there."""
    is_rate = y.kind == Kind.FREQUENCY and y.topic == RATE
    return x.value == "as needed" and is_rate and not any(s.topic == x.topic for s in theirs)
