"""Duplicates by proof: each member of a group states just what its first does."""

import sys
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from loaders.files import Progress, no_progress
from ontosim.retrieval.dedupe import Duplicate, distinct_texts, with_copies
from ontosim.statements.duplicates import bare
from ontosim.statements.reader import StatementReader
from ontosim.statements.records import Kind, Passage, Statement

_TEXTS_AT_ONCE = 1_000


class _Outline(NamedTuple):
    """What can be kept of every sentence of a large file, and tells which pairs may be proven."""

    details: str  # routes, schedules and kinds of quantity, which a duplicate has exactly
    needs: tuple[tuple[str, ...], ...]  # for each statement, keys of which a duplicate offers one
    offers: tuple[str, ...]

    def is_met_by(self, offers: frozenset[str]) -> bool:
        return not any(offers.isdisjoint(keys) for keys in self.needs)


def dedupe_by_proof(
    reader: StatementReader, sentences: Sequence[str], progress: Progress = no_progress
) -> list[list[Duplicate]]:
    """A sentence joins the earliest group that it can. The index only spares hopeless pairs."""
    positions = distinct_texts(sentences)
    texts = list(positions)
    outlines = list(_outlines(reader, texts, progress))
    counts = Counter((outline.details, key) for outline in outlines for key in outline.offers)
    passage_of = lru_cache(maxsize=_TEXTS_AT_ONCE)(lambda number: reader.read([texts[number]])[0])
    groups: dict[int, list[Duplicate]] = {}
    # For each group, one member for each combination of pronouns and tenses.
    grammars: dict[int, dict[Hashable, int]] = defaultdict(dict)
    # Each group's first member is listed under the keys of its rarest statement.
    index: dict[tuple[str, str], list[int]] = defaultdict(list)

    def join(number: int, first: int) -> bool:
        passage = passage_of(number)
        proof = reader.prove(passage_of(first), passage)
        if proof is None:
            return False
        # "The patient" must not join "he" to "she", nor a bare name what was done to what will be.
        witnesses = grammars[first]
        grammar = (passage.pronouns, frozenset(s.tense for s in passage.statements))
        if grammar not in witnesses:
            if any(reader.prove(passage_of(n), passage) is None for n in witnesses.values()):
                return False
            witnesses[grammar] = number
        groups[first].append(Duplicate(number, "statements", first, proof))
        return True

    for number, outline in enumerate(outlines):
        progress("Finding duplicates", number, len(texts))
        offers = frozenset(outline.offers)
        listed = {first for key in offers for first in index.get((outline.details, key), ())}
        candidates = (
            first
            for first in sorted(listed)
            if outlines[first].is_met_by(offers)
            and outline.is_met_by(frozenset(outlines[first].offers))
        )
        if not any(join(number, first) for first in candidates):
            groups[number] = [Duplicate(number, "first")]
            rarest = min(
                outline.needs, key=lambda keys: sum(counts[outline.details, k] for k in keys)
            )
            for key in rarest:
                index[outline.details, key].append(number)
    return with_copies(groups.values(), list(positions.values()))


def _outlines(
    reader: StatementReader, texts: Sequence[str], progress: Progress
) -> Iterator[_Outline]:
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        progress("Reading sentences", start, len(texts))
        yield from map(_outline, reader.read(texts[start : start + _TEXTS_AT_ONCE]))


def _outline(passage: Passage) -> _Outline:
    if not passage.statements:
        key = bare(passage) or passage.text
        return _Outline("", ((key,),), (key,))
    needs: list[tuple[str, ...]] = []
    offers: set[str] = set()
    for statement in passage.statements:
        needed, offered = _keys(statement)
        concept = [statement.mention.concept] if statement.mention else []
        needs.append(tuple(map(sys.intern, needed + concept)))
        offers.update(map(sys.intern, offered + concept))
    details = [s for s in passage.statements if not s.may_be_in_name]
    said = sorted(s.value if isinstance(s.value, str) else s.topic for s in details)
    return _Outline(sys.intern(" ".join(said)), tuple(needs), tuple(offers))


def _keys(statement: Statement) -> tuple[list[str], list[str]]:
    """The keys that would match this statement, and those that it has."""
    topic, value = statement.topic, statement.value
    if value is None or isinstance(value, str):
        return [value or topic], [value or topic]
    if statement.kind == Kind.TIME:
        return [str(value[:3])], [str(value[:3])]
    amount = value.times_a_day if statement.kind == Kind.FREQUENCY else value
    # A figure in pounds may equal any that is close, so it goes by what it measures.
    any_figure, rounded_figure = f"any {topic}", f"rounded {topic}"
    if amount.unit.rounding:
        return [any_figure], [any_figure, rounded_figure]
    exact = " ".join([topic, *(f"{number:.12g}" for number in amount.values)])
    return [exact, rounded_figure], [exact, any_figure]
