"""Opposite words, swapped roles, and one concept in another's place."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from ontosim.statements.alignment import Alignment
from ontosim.statements.conflicts.setting import Setting, conflict, is_claim, nearly_all_match
from ontosim.statements.matching import are_opposites, main_terms, says_the_same, share_a_pole
from ontosim.statements.reading.lexicon import topic_class
from ontosim.statements.records import Conflict, Context, Kind, Pole, Statement
from ontosim.statements.roles import find_swaps

_PREFIXES = [
    ("hyper", "hypo"),
    ("tachy", "brady"),
    ("over", "under"),
    ("pre", "post"),
    ("intra", "extra"),
    ("endo", "exo"),
    ("macro", "micro"),
    ("homo", "hetero"),
    ("pro", "anti"),
]
_SHORTEST_ROOT = 4
_AXES_OF_PEOPLE = ("relative", "lineage")
# Beside a substitution, one more word may differ for every so many that match.
_MATCHES_FOR_A_DIFFERENCE = 3
_MOST_DIFFERENCES = 12


def opposed_pairs(alignment: Alignment) -> Iterator[tuple[Statement, Statement]]:
    """A denied word takes no side: "not increased" agrees with "decreased"."""
    pairs = [(x, y) for x, y in alignment.pairs if x.topic != y.topic and _take_sides(x, y)]
    # "More weight, higher risk" agrees with "less weight, lower risk".
    trends = Counter(x.item for x, _ in pairs if _is_trend(x))
    pairs = [(x, y) for x, y in pairs if not (_is_trend(x) and trends[x.item] == 2)]
    for x, y in [*pairs, *_pairs_by_prefix(alignment)]:
        if x.is_denied or y.is_denied or Context.HISTORICAL in x.context.keys() ^ y.context.keys():
            continue
        if _also_says(alignment, x, y) or _also_says(alignment, y, x):
            continue
        setting = Setting(alignment, x, y)
        if not setting.is_shared(counted=0 if x.poles else 1) or setting.is_reversed():
            continue
        if is_claim(x, y) or setting.is_otherwise_alike():
            yield x, y


def opposites_conflict(alignment: Alignment, x: Statement, y: Statement) -> Conflict:
    is_person = any(pole.axis in _AXES_OF_PEOPLE for pole in x.poles)
    return conflict(alignment, Kind.PERSON if is_person else Kind.OPPOSITES, [x], [y])


def _also_says(alignment: Alignment, x: Statement, y: Statement) -> bool:
    """Whether the clause of `x` has `y` too, as "mother and father" has "mother"."""
    others = alignment.unmatched(alignment.side_of(x).clause_of(x))
    return any(says_the_same(other, y) for other in others)


def _is_trend(statement: Statement) -> bool:
    return any(pole.axis in ("level", "course") for pole in statement.poles)


def _take_sides(x: Statement, y: Statement) -> bool:
    sides = {pole.side for pole in (*x.poles, *y.poles)}
    return are_opposites(x, y) and ("any" not in sides or "same" in sides)


def _pairs_by_prefix(alignment: Alignment) -> Iterator[tuple[Statement, Statement]]:
    theirs = {y.topic: y for y in alignment.unmatched(alignment.b.statements) if y.is_term}
    for x in alignment.unmatched(alignment.a.statements):
        yield from ((x, theirs[word]) for word in with_other_prefix(x.topic) if word in theirs)


def with_other_prefix(topic: str) -> Iterator[str]:
    for prefixes in _PREFIXES:
        for own, other in (prefixes, prefixes[::-1]):
            if topic.startswith(own) and len(topic) - len(own) >= _SHORTEST_ROOT:
                yield other + topic.removeprefix(own)


def allergies(alignment: Alignment) -> Iterator[Conflict]:
    """What one passage has an allergy to, and the other gives."""
    for allergy in alignment.unmatched([*alignment.a.statements, *alignment.b.statements]):
        if allergy.topic not in topic_class("allergy") or allergy.context:
            continue
        for x in main_terms(alignment.side_of(allergy).item_of(allergy)):
            y = alignment.partner.get(x)
            if y and not (x.poles or x.context or y.context) and _is_given(alignment, y):
                given = alignment.side_of(y).item_of(y)
                yield conflict(alignment, Kind.OPPOSITES, [allergy, x], given)


def _is_given(alignment: Alignment, drug: Statement) -> bool:
    """Whether its item says no more than that, how and what for."""
    others = main_terms(alignment.unmatched(alignment.side_of(drug).item_of(drug)))
    return drug.preposition in ("", "on", "of", "with") and all(
        s.preposition == "for" or Pole("use", "on") in s.poles for s in others
    )


def swapped_roles(alignment: Alignment) -> Iterator[Conflict]:
    if not nearly_all_match(alignment):
        return
    ours = []
    for x, y in find_swaps(alignment):
        is_matched = all(says_the_same(s, alignment.partner[s]) for s in (x, y))
        if any(alignment.a.passage.quote(s).endswith("ed") for s in (x, y)):
            continue  # a verb has no role to trade
        if is_matched and not (x.is_minor and y.is_minor) and not says_the_same(x, y):
            ours += [x, y]
    if ours:
        kind = Kind.ROLES if any(s.is_term for s in ours) else ours[0].kind
        yield conflict(alignment, kind, ours, [alignment.partner[s] for s in ours])


def opposed_directions(alignment: Alignment) -> Iterator[Conflict]:
    """As "to the ICU" and "from the ICU", or "reduced by 5%" and "reduced to 5%"."""
    if not nearly_all_match(alignment):
        return
    for x, y in alignment.pairs:
        opposed = {"to", "by"} if x.kind == Kind.QUANTITY else {"to", "from"}
        if {x.preposition, y.preposition} == opposed and not x.is_minor:
            kind = Kind.ROLES if x.is_term else x.kind
            yield conflict(alignment, kind, alignment.a.item_of(x), alignment.b.item_of(y))
            return


def substitution(alignment: Alignment) -> Iterator[Conflict]:
    pairs = alignment.pairs
    if any(x.is_denied != y.is_denied for x, y in pairs):
        return
    if not all(says_the_same(x, y) or share_a_pole(x, y) for x, y in pairs):
        return
    ours = main_terms(alignment.unmatched(alignment.a.statements))
    theirs = main_terms(alignment.unmatched(alignment.b.statements))
    if len(ours) + len(theirs) > _MOST_DIFFERENCES:
        return
    for x, y in product(ours, theirs):
        rest = [s for s in ours + theirs if not _in_one_name(s, x) and not _in_one_name(s, y)]
        if len(rest) > len(pairs) // _MATCHES_FOR_A_DIFFERENCE:
            continue
        if not _share_an_assertion(alignment, x, y):
            continue
        if (x.context.keys() ^ y.context.keys()) <= {Context.CURRENT} and _differ(alignment, x, y):
            yield conflict(alignment, Kind.CONCEPT, [x], [y], whole_names=True)
            return


def _share_an_assertion(alignment: Alignment, x: Statement, y: Statement) -> bool:
    """Or else the very same words around the two. To deny two things is no disagreement."""
    if any(not statement.is_denied for statement, _ in alignment.pairs):
        return True
    frames = []
    for statement in (x, y):
        text, name = alignment.side_of(statement).passage.text, statement.mention or statement
        words = re.findall(r"\w+", f"{text[: name.start]} {text[name.end :]}".lower())
        frames.append([word for word in words if word not in ("a", "an")])
    return not x.is_denied and frames[0] == frames[1] != []


def _in_one_name(statement: Statement, other: Statement) -> bool:
    return statement is other or (other.mention is not None and statement.mention == other.mention)


def _differ(alignment: Alignment, x: Statement, y: Statement) -> bool:
    if x.mention and y.mention and x.mention.concept != y.mention.concept:
        return alignment.are_alternatives(x, y)
    return (x.is_label and y.is_label) or {x.topic, y.topic} <= topic_class("salt")
