"""Pairing the statements of two passages one to one."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby

from ontosim.statements.concepts import Concepts
from ontosim.statements.reading.lexicon import topic_class
from ontosim.statements.records import ConceptSpan, Kind, Passage, Statement
from ontosim.support.slices import checkpoint

_WINDOW = 6  # statements on either side that count as neighbours
_RIVALS = 8  # in a long text, how many statements on either side compete for a partner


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
        shared = _synonymous_mentions(a, b)
        self.a, self.b = (Side(passage, _with_concepts(passage, shared)) for passage in (a, b))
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
                for y in theirs[max(centre - _RIVALS, 0) : centre + _RIVALS + 1]:
                    is_only_choice = len(ours) == len(theirs) == 1 and not (x.poles or y.poles)
                    affinity = 1.0 if is_only_choice else self._affinity(x, y)
                    i, j = self.a.place[x], self.b.place[y]
                    options.append((-affinity, abs(i - j), i, j))
        for *_, i, j in sorted(options):
            yield self.a.statements[i], self.b.statements[j]

    def _affinity(self, x: Statement, y: Statement) -> float:
        ours, theirs = self.a.neighbours(x), self.b.neighbours(y)
        shared = sum(min(weight, theirs.get(key, 0)) for key, weight in ours.items())
        affinity = (shared + 0.1) * (
            1.4 if says_the_same(x, y) else 1.2 if share_a_pole(x, y) else 1
        )
        return round(affinity * (1.1 if x.context.keys() == y.context.keys() else 1), 9)


def main_terms(statements: Iterable[Statement]) -> list[Statement]:
    return [statement for statement in statements if statement.is_term and not statement.is_minor]


def says_the_same(x: Statement, y: Statement) -> bool:
    """Apart from their context."""
    if x.topic != y.topic:
        return False
    if x.value is None or isinstance(x.value, str):
        return x.value == y.value
    return x.value.equals(y.value)


def share_a_pole(x: Statement, y: Statement) -> bool:
    return any(pole in y.poles for pole in x.poles)


def are_opposites(x: Statement, y: Statement) -> bool:
    """On one axis, and not at one pole of any."""
    if share_a_pole(x, y):
        return False
    return bool({pole.axis for pole in x.poles} & {pole.axis for pole in y.poles})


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


def _by_mention(passage: Passage) -> dict[ConceptSpan, list[Statement]]:
    found = defaultdict(list)
    for statement in passage.statements:
        if statement.mention and statement.mention.is_sure:
            found[statement.mention].append(statement)
    return found


def _synonymous_mentions(a: Passage, b: Passage) -> set[str]:
    """The concepts that the two name in different words."""
    wordings: list[dict[str, list[Statement]]] = [
        {mention.concept: words for mention, words in _by_mention(passage).items()}
        for passage in (a, b)
    ]
    shared = wordings[0].keys() & wordings[1].keys()
    return {concept for concept in shared if _are_synonyms(*(w[concept] for w in wordings))}


def _are_synonyms(ours: Sequence[Statement], theirs: Sequence[Statement]) -> bool:
    """A vocabulary also files narrower things under a concept, as it does both ventricles."""
    extra = [
        [x for x in these if not any(says_the_same(x, y) for y in those)]
        for these, those in ((ours, theirs), (theirs, ours))
    ]
    if not (extra[0] and extra[1]):
        return False
    if len(extra[0]) == len(ours) and len(extra[1]) == len(theirs):
        return not any(are_opposites(x, y) for x in ours for y in theirs)
    return not any(map(_narrows, extra[0] + extra[1]))


def _narrows(statement: Statement) -> bool:
    if not statement.is_term or statement.is_label or statement.has_negative_prefix:
        return True
    is_contrast = any(pole.axis != "outcome" for pole in statement.poles)
    return is_contrast or statement.topic in topic_class("salt")


def _with_concepts(passage: Passage, concepts: set[str]) -> list[Statement]:
    """Copies, in which the words of a mention of these concepts are one statement."""
    copies: dict[Statement | None, Statement] = {}
    merged: dict[ConceptSpan, Statement] = {}
    if not concepts:
        return passage.statements
    for statement in passage.statements:
        mention = statement.mention
        if mention is None or not mention.is_sure or mention.concept not in concepts:
            copies[statement] = replace(statement)
            continue
        if mention not in merged:
            merged[mention] = replace(
                statement,
                kind=Kind.CONCEPT,
                topic=mention.concept,
                start=mention.start,
                end=mention.end,
                value=None,
                poles=(),
                is_minor=False,
                has_negative_prefix=False,
                subject=None,
            )
        copies[statement] = merged[mention]
    statements = list(dict.fromkeys(copies.values()))
    for statement in statements:
        statement.subject = copies.get(statement.subject)
    return statements
