"""Pairing the statements of two passages one to one."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby

from ontosim.statements.concepts import Concepts
from ontosim.statements.matching import says_the_same, share_a_pole
from ontosim.statements.records import Passage, Statement
from ontosim.statements.synonyms import with_synonyms_merged
from ontosim.support.slices import checkpoint

_WINDOW = 6  # statements on either side that count as neighbours
_CANDIDATES = 8  # in a long text, how many statements on either side compete for a partner


class Side:
    """One passage's statements, as they stand in one comparison."""

    def __init__(self, passage: Passage, statements: list[Statement]) -> None:
        self.passage, self.statements = passage, statements
        self.place = {statement: place for place, statement in enumerate(statements)}
        self._neighbours: dict[Statement, dict[Hashable, float]] = {}

    def near(self, statement: Statement, reach: int = 2 * _WINDOW) -> list[Statement]:
        place = self.place[statement]
        return self.statements[max(place - reach, 0) : place + reach + 1]

    def first_few(self) -> list[Statement]:
        return self.statements[: 2 * _WINDOW]

    def item_of(self, statement: Statement) -> list[Statement]:
        return [other for other in self.near(statement) if other.item == statement.item]

    def clause_of(self, statement: Statement) -> list[Statement]:
        return [other for other in self.near(statement) if other.clause == statement.clause]

    def sentence_of(self, statement: Statement) -> list[Statement]:
        return [o for o in self.near(statement, 4 * _WINDOW) if o.sentence == statement.sentence]

    def after(self, statement: Statement) -> Statement | None:
        """The next term of its noun phrase."""
        place = self.place[statement] + 1
        following = self.statements[place] if place < len(self.statements) else None
        if following is None or not following.is_term or following.item != statement.item:
            return None
        gap = self.passage.text[statement.end : following.start]
        return following if following.start >= statement.start and len(gap) <= 1 else None

    def neighbours(self, statement: Statement) -> dict[Hashable, float]:
        """What stands around it. That weighs less with distance, and in another item."""
        if statement not in self._neighbours:
            weights: dict[Hashable, float] = {}
            for other in self.near(statement, _WINDOW):
                weight = 0.8 ** abs(self.place[other] - self.place[statement])
                weight *= 1 if other.item == statement.item else 0.3
                weight *= 3 if other is statement.subject else 1
                key = other.value if isinstance(other.value, str) else other.topic
                if other is not statement and weight > weights.get(key, 0):
                    weights[key] = weight
            weights["preposition", statement.preposition] = 0.2
            self._neighbours[statement] = weights
        return self._neighbours[statement]


class Alignment:
    """Partners have one topic, or are on one axis of opposites. They may differ in all else."""

    def __init__(self, a: Passage, b: Passage, concepts: Concepts) -> None:
        self._concepts = concepts
        ours, theirs = with_synonyms_merged(a, b)
        self.a, self.b = Side(a, ours), Side(b, theirs)
        self.partner: dict[Statement, Statement] = {}
        for x, y in chain(self._in_identical_sentences(), self._candidates()):
            if x not in self.partner and y not in self.partner:
                self.partner[x], self.partner[y] = y, x

    @cached_property
    def pairs(self) -> list[tuple[Statement, Statement]]:
        return [(x, self.partner[x]) for x in self.a.statements if x in self.partner]

    def side_of(self, statement: Statement) -> Side:
        return self.a if statement in self.a.place else self.b

    def unmatched(self, statements: Iterable[Statement]) -> list[Statement]:
        return [statement for statement in statements if statement not in self.partner]

    def includes(self, x: Statement, y: Statement) -> bool:
        """Whether `y` says what `x` does in other words, or names a kind of it."""
        if share_a_pole(x, y):
            return True
        if x.mention is None or y.mention is None:
            return False
        ours, theirs = x.mention.concept, y.mention.concept
        return ours == theirs or self._concepts.is_broader(ours, theirs)

    def are_alternatives(self, x: Statement, y: Statement) -> bool:
        if x.mention is None or y.mention is None:
            return False
        # An abbreviation that the linker misread may well be short for the other.
        names = [self.side_of(s).passage.quote(s.mention or s) for s in (x, y)]
        if _may_abbreviate(*sorted(names, key=len)):
            return False
        return self._concepts.are_alternatives(x.mention.concept, y.mention.concept)

    def _in_identical_sentences(self) -> Iterator[tuple[Statement, Statement]]:
        """Two versions of a long note share most sentences, wherever these have moved."""
        waiting: dict[Hashable, deque[list[Statement]]] = defaultdict(deque)
        for form, sentence in _sentences(self.b.statements):
            waiting[form].append(sentence)
        for form, sentence in _sentences(self.a.statements):
            if waiting.get(form):
                yield from zip(sentence, waiting[form].popleft(), strict=True)

    def _candidates(self) -> Iterator[tuple[Statement, Statement]]:
        """The likeliest partners first."""
        left, right = (_by_topic(self.unmatched(side.statements)) for side in (self.a, self.b))
        options = []
        for topic in left.keys() & right.keys():
            checkpoint()
            ours, theirs = left[topic], right[topic]
            for number, x in enumerate(ours):
                centre = number * len(theirs) // len(ours)
                for y in theirs[max(centre - _CANDIDATES, 0) : centre + _CANDIDATES + 1]:
                    is_only_choice = len(ours) == len(theirs) == 1 and not (x.poles or y.poles)
                    affinity = 1.0 if is_only_choice else self._affinity(x, y)
                    i, j = self.a.place[x], self.b.place[y]
                    options.append((-affinity, abs(i - j), i, j))
        for *_, i, j in sorted(options):
            yield self.a.statements[i], self.b.statements[j]

    def _affinity(self, x: Statement, y: Statement) -> float:
        ours, theirs = self.a.neighbours(x), self.b.neighbours(y)
        shared = sum(min(weight, theirs.get(key, 0)) for key, weight in ours.items())
        # Neighbours decide. Likeness only tips the balance, or no difference would be found.
        affinity = shared + 0.1
        if says_the_same(x, y):
            affinity *= 1.4
        elif share_a_pole(x, y):
            affinity *= 1.2
        if x.context.keys() == y.context.keys():
            affinity *= 1.1
        return round(affinity, 9)


def _may_abbreviate(short: str, long: str) -> bool:
    letters = iter(long.lower())
    is_inside = all(letter in letters for letter in short.lower())
    is_short = short.isupper() and 2 * len(short) <= len(long)
    return is_short and is_inside and short[0] == long[0].upper()


def _sentences(statements: Sequence[Statement]) -> Iterator[tuple[Hashable, list[Statement]]]:
    for _, members in groupby(statements, lambda statement: statement.sentence):
        sentence = list(members)
        yield tuple((s.topic, s.value, s.is_denied, len(s.context)) for s in sentence), sentence


def _by_topic(statements: Sequence[Statement]) -> dict[Hashable, list[Statement]]:
    found: dict[Hashable, list[Statement]] = defaultdict(list)
    for statement in statements:
        found[statement.is_term, statement.topic].append(statement)
        for pole in statement.poles:
            found[pole.axis].append(statement)
    return found
