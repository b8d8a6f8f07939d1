"""Proof that two passages state the same: everything in each is matched in the other."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ontosim.statements.alignment import Alignment, Side
from ontosim.statements.matching import says_the_same
from ontosim.statements.records import Kind, Passage, Statement
from ontosim.statements.roles import MAX_REORDERED, find_swaps, reordered
from ontosim.statements.scopes import moves_not, unshared_scopes

# Before a number, any other two prepositions differ: "reduced by half", "reduced to half".
_WEAK_PREPOSITIONS = {"", "of", "at", "with", "as"}
_WEAK_BEFORE_TIMES = {"", "of", "on"}  # "at two weeks" is not "for two weeks"
# Before a term, most are the writer's choice. These are not.
_STRONG_PREPOSITIONS = ({"to", "by"}, {"with", "for"}, {"to", "in"}, {"by", "for"}, {"to", "on"})


class Equivalence(NamedTuple):
    """Two wordings of one thing."""

    a: str
    b: str


def prove_duplicates(alignment: Alignment) -> list[Equivalence] | None:
    """None without proof. With it, the wordings that differ by more than their case."""
    a, b = alignment.a, alignment.b
    if not len(a.statements) == len(b.statements) == len(alignment.pairs):
        return None
    if not a.statements:
        return [] if bare(a.passage) == bare(b.passage) != "" else None
    if a.passage.pronouns and b.passage.pronouns and a.passage.pronouns != b.passage.pronouns:
        return None
    if not all(_match(alignment, x, y) for x, y in alignment.pairs):
        return None
    if any(unshared_scopes(alignment, a)) or any(unshared_scopes(alignment, b)):
        return None
    if moves_not(alignment, a) or moves_not(alignment, b):
        return None
    if not _keeps_order(alignment) or not _keeps_items(alignment):
        return None
    return _equivalences(alignment)


def bare(passage: Passage) -> str:
    """The letters and digits, by which passages of filler alone are compared."""
    return "".join(filter(str.isalnum, passage.text.casefold()))


def _match(alignment: Alignment, x: Statement, y: Statement) -> bool:
    if not says_the_same(x, y) or not x.tense & y.tense:
        return False
    if x.has_negative_prefix != y.has_negative_prefix and x.is_denied != y.is_denied:
        return False
    prepositions = {x.preposition, y.preposition}
    if x.is_term:
        return prepositions not in _STRONG_PREPOSITIONS
    if x.topic == "time":
        prepositions = {word.replace("over", "for") for word in prepositions} - _WEAK_BEFORE_TIMES
    else:
        prepositions -= _WEAK_PREPOSITIONS
    if x.kind == Kind.QUANTITY and len(prepositions) > 1:
        return False
    return _have_one_subject(alignment, x, y)


def _have_one_subject(alignment: Alignment, x: Statement, y: Statement) -> bool:
    """Subjects are found by rule of thumb, so only two of one sort, as two drugs, count against."""
    if x.subject is None or y.subject is None or x.subject not in alignment.partner:
        return True
    ours, theirs = alignment.partner[x.subject], y.subject
    return not alignment.are_alternatives(ours, theirs)


def _keeps_order(alignment: Alignment) -> bool:
    moved = reordered(alignment)
    if len(moved) > MAX_REORDERED or any(find_swaps(alignment)):
        return False
    place = {x: alignment.b.place[alignment.partner[x]] for x in moved}
    for x, y in combinations([x for x in moved if not x.is_term], 2):
        are_of_a_kind = x.topic == y.topic and x.subject is y.subject and x.item == y.item
        if are_of_a_kind and place[x] > place[y]:
            return False
    return True


def _keeps_items(alignment: Alignment) -> bool:
    """Nothing has moved to another item: "severe pain and nausea", "pain and severe nausea"."""
    ours = [x for x, _ in alignment.pairs]
    if _same_items(alignment, ours):
        return True
    # A list may be in another order between words that all its items share.
    moved = reordered(alignment)
    stays_whole = len({x.item for x in moved}) > 1
    stays_whole = stays_whole and len({alignment.partner[x].item for x in moved}) > 1
    if not stays_whole or _follows_modifier(alignment.a, moved[0]):
        return False
    return _same_items(alignment, moved) and _same_details(alignment)


def _follows_modifier(side: Side, statement: Statement) -> bool:
    """In "severe pain and nausea", the first may be all that is severe. A verb takes both."""
    before = next((s for s in side.item_of(statement) if side.after(s) is statement), None)
    return before is not None and not side.passage.quote(before).lower().endswith(("ed", "s"))


def _same_items(alignment: Alignment, statements: Sequence[Statement]) -> bool:
    """Whether one passage's items are the other's, or the other's cut further."""
    links = {(x.item, alignment.partner[x].item) for x in statements}
    return len(links) in (len({ours for ours, _ in links}), len({theirs for _, theirs in links}))


def _same_details(alignment: Alignment) -> bool:
    details = [(x.subject, y.subject) for x, y in alignment.pairs if x.subject and y.subject]
    return all(alignment.partner.get(ours) is theirs for ours, theirs in details)


def _equivalences(alignment: Alignment) -> list[Equivalence]:
    """Statements that share a span, as those of an abbreviation do, are quoted together."""
    runs: list[list[tuple[Statement, Statement]]] = []
    for x, y in alignment.pairs:
        if runs and (x.start == runs[-1][-1][0].start or y.start == runs[-1][-1][1].start):
            runs[-1].append((x, y))
        else:
            runs.append([(x, y)])
    found = []
    for run in runs:
        ours = alignment.a.passage.quote(*(x for x, _ in run))
        theirs = alignment.b.passage.quote(*(y for _, y in run))
        if ours.casefold() != theirs.casefold():
            found.append(Equivalence(ours, theirs))
    return list(dict.fromkeys(found))
