"""Duplicates by score: close pairs are joined, unless two sentences of the group would conflict."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.concepts.ontologies import Ontologies
from ontosim.retrieval.dedupe import Duplicate, distinct_texts, with_copies
from ontosim.retrieval.neighbours import NEIGHBOURS, near_pairs
from ontosim.sentences.scorer import SentenceScorer
from ontosim.statements.conflicts.finder import conflict_form
from ontosim.statements.reader import StatementReader
from ontosim.statements.records import Passage
from ontosim.statements.stored import statement_reader

_PAIRS_AT_ONCE = 5_000


class ClosePair(NamedTuple):
    a: int
    b: int
    score: float


def dedupe_by_score(
    scorer: SentenceScorer,
    ontologies: Ontologies,
    sentences: Sequence[str],
    threshold: float,
    progress: Progress = no_progress,
) -> list[list[Duplicate]]:
    positions = distinct_texts(sentences)
    texts = list(positions)
    pairs = close_pairs(scorer, texts, threshold, progress)
    groups = _Groups(statement_reader(ontologies), texts, {n for a, b, _ in pairs for n in (a, b)})
    for done, pair in enumerate(pairs):
        progress("Checking for conflicts", done, len(pairs))
        groups.join(pair)
    # The sentences of a large group may have had no neighbours outside it, so its first looks on.
    firsts = [min(group) for group in groups.all() if len(group) > NEIGHBOURS]
    while len(firsts) > 1:
        among = close_pairs(scorer, [texts[n] for n in firsts], threshold, no_progress)
        if not sum(groups.join(ClosePair(firsts[a], firsts[b], score)) for a, b, score in among):
            break
        firsts = [min(group) for group in groups.all() if len(group) > NEIGHBOURS]
    return with_copies(map(groups.members, groups.all()), list(positions.values()))


def close_pairs(
    scorer: SentenceScorer,
    texts: Sequence[str],
    threshold: float,
    progress: Progress,
) -> list[ClosePair]:
    """The pairs of these distinct texts that reach the threshold, the closest first."""
    low, high = max(scorer.range[0], 0), scorer.range[1]
    if not low < threshold <= high:
        raise InputError(
            f"The threshold is {threshold}. Give one above {low:g} and up to {high:g}."
        )
    pairs = near_pairs(texts, (threshold - low) / (high - low), progress)
    scores = np.empty(len(pairs))
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        progress("Scoring candidates", start, len(pairs))
        part = slice(start, start + _PAIRS_AT_ONCE)
        scores[part] = scorer.score([(texts[a], texts[b]) for a, b in pairs[part].tolist()])
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= threshold)]
    return [ClosePair(*pairs[row].tolist(), float(scores[row])) for row in order]


class _Groups:
    """Each text is read once, and texts that no conflict could tell apart are checked as one."""

    def __init__(self, reader: StatementReader, texts: Sequence[str], paired: set[int]) -> None:
        self._reader = reader
        self._group_of = [[number] for number in range(len(texts))]
        self._links: dict[int, list[tuple[int, float]]] = defaultdict(list)
        self._refused: set[frozenset[int]] = set()  # groups only grow, so a conflict stays
        passages = reader.read([texts[number] for number in paired])
        counts = Counter(topic for p in passages for topic in {s.topic for s in p.statements})
        shared = {topic for topic, count in counts.items() if count > 1}
        # By the first number in each group's list.
        self._forms: dict[int, dict[Hashable, Passage]] = {
            number: {conflict_form(passage, shared): passage}
            for number, passage in zip(paired, passages, strict=True)
        }

    def all(self) -> list[list[int]]:
        return list({group[0]: group for group in self._group_of}.values())

    def join(self, pair: ClosePair) -> bool:
        small, large = sorted((self._group_of[pair.a], self._group_of[pair.b]), key=len)
        both = frozenset((small[0], large[0]))
        if small is large or both in self._refused:
            return False
        if self._conflict(self._forms[small[0]], self._forms[large[0]]):
            self._refused.add(both)
            return False
        self._forms[large[0]].update(self._forms.pop(small[0]))
        large += small
        for number in small:
            self._group_of[number] = large
        self._links[pair.a].append((pair.b, pair.score))
        self._links[pair.b].append((pair.a, pair.score))
        return True

    def _conflict(self, ours: dict[Hashable, Passage], theirs: dict[Hashable, Passage]) -> bool:
        new = [passage for form, passage in ours.items() if form not in theirs]
        others = [passage for form, passage in theirs.items() if form not in ours] if new else []
        return any(self._reader.compare_passages(a, b).conflicts for a, b in product(new, others))

    def members(self, group: Sequence[int]) -> list[Duplicate]:
        return list(self._outwards_from(min(group)))

    def _outwards_from(self, first: int) -> Iterator[Duplicate]:
        yield Duplicate(first, "first")
        waiting: list[tuple[int, int | None]] = [(first, None)]
        while waiting:
            number, came_from = waiting.pop()
            for other, score in self._links.get(number, ()):
                if other != came_from:
                    yield Duplicate(other, "score", number, score=score)
                    waiting.append((other, number))
