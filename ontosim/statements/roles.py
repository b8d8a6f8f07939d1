"""Terms that have traded places: "A inhibits B" against "B inhibits A"."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ontosim.statements.alignment import Alignment
from ontosim.statements.reading.lexicon import topic_class
from ontosim.statements.records import Statement

# Swaps are looked for among this many statements, once what is in the same order is set aside.
MAX_REORDERED = 40


class Swap(NamedTuple):
    first: Statement  # both of the first passage, in its order
    second: Statement


def reordered(alignment: Alignment) -> list[Statement]:
    """The first passage's matched statements, from the first that is out of order to the last."""
    ours = [x for x, _ in alignment.pairs]
    theirs = sorted(ours, key=lambda x: alignment.b.place[alignment.partner[x]])
    moved = [place for place, x in enumerate(ours) if theirs[place] is not x]
    return ours[moved[0] : moved[-1] + 1] if moved else []


def find_swaps(alignment: Alignment) -> Iterator[Swap]:
    yield from _traded_places(alignment)
    yield from _traded_prepositions(alignment)


def _traded_prepositions(alignment: Alignment) -> Iterator[Swap]:
    """The terms keep their order: "from A to B" against "to A from B"."""
    earlier: dict[tuple[int, str, str], Statement] = {}
    for x, y in alignment.pairs:
        ours, theirs = x.preposition, y.preposition
        if not x.is_term or not ours or not theirs or ours == theirs:
            continue
        first = earlier.get((x.item, theirs, ours))
        if first and alignment.b.place[alignment.partner[first]] < alignment.b.place[y]:
            yield Swap(first, x)
        earlier[x.item, ours, theirs] = x


def _traded_places(alignment: Alignment) -> Iterator[Swap]:
    moved = reordered(alignment)
    if len(moved) > MAX_REORDERED:
        return
    partner, place = alignment.partner, alignment.b.place
    for (i, x), (j, y) in combinations(enumerate(moved), 2):
        x2, y2 = partner[x], partner[y]
        if place[x2] < place[y2] or x.is_term != y.is_term or x.kind != y.kind:
            continue
        if (x.preposition, y.preposition) != (y2.preposition, x2.preposition):
            continue
        between = [p for p in moved[i + 1 : j] if place[y2] < place[partner[p]] < place[x2]]
        pivots = [p for p in between if p.is_term and p.item in (x.item, y.item)]
        if _is_symmetric(alignment, x, y):
            continue
        cross_verb = y.is_object and x2.is_object and not (x.is_object or y2.is_object)
        is_one_phrase = x.item == y.item or _is_fronted(alignment, x)
        if pivots or (is_one_phrase and (cross_verb or x.preposition != y.preposition)):
            yield Swap(x, y)


def _is_fronted(alignment: Alignment, x: Statement) -> bool:
    """As in "compared with A, B did better". Elsewhere another item is another member of a list."""
    return bool(alignment.a.clause_of(x)[0].preposition)


def _is_symmetric(alignment: Alignment, x: Statement, y: Statement) -> bool:
    """As in "A is associated with B"."""
    between = alignment.a.statements[alignment.a.place[x] + 1 : alignment.a.place[y]]
    return any(p.topic in topic_class("symmetric") for p in between)
