"""Duplicates by score: close pairs are joined, unless two sentences of the group would conflict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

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

_PAIRS_AT_ONCE = 1_000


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
    low, high = max(scorer.range[0], 0), scorer.range[1]
    if not low < threshold <= high:
        raise InputError(
            f"The threshold is {threshold}. Give one above {low:g} and up to {high:g}."
        )
    positions, share = distinct_texts(sentences), (threshold - low) / (high - low)
    texts = list(positions)

    def close(pairs: Sequence[Sequence[int]]) -> list[ClosePair]:
        scores = scorer.score((texts[a], texts[b]) for a, b in pairs).tolist()
        scored = (ClosePair(a, b, score) for (a, b), score in zip(pairs, scores, strict=True))
        return [pair for pair in scored if pair.score >= threshold]

    pairs, put_off = _linking_pairs(near_pairs(texts, share, progress), len(texts), close, progress)
    groups = _Groups(statement_reader(ontologies), texts, {n for a, b, _ in pairs for n in (a, b)})
    groups.join_all(pairs, progress)
    groups.join_all(close([(a, b) for a, b in put_off if not groups.are_joined(a, b)]), progress)
    # The sentences of a large group may have had no neighbours outside it, so its first looks on.
    while len(firsts := [min(group) for group in groups.all() if len(group) > NEIGHBOURS]) > 1:
        among = near_pairs([texts[number] for number in firsts], share).tolist()
        if not groups.join_all(close([(firsts[a], firsts[b]) for a, b in among]), progress):
            break
    return with_copies(map(groups.members, groups.all()), list(positions.values()))


def _linking_pairs(
    candidates: np.ndarray,
    count: int,
    close: Callable[[list[list[int]]], list[ClosePair]],
    progress: Progress,
) -> tuple[list[ClosePair], list[list[int]]]:
    """The close pairs, and the candidates left unscored because close pairs already link them.

    Those matter only if a conflict then parts their group.
    """
    linked = DisjointSet(range(count))
    found: list[ClosePair] = []
    put_off: list[list[int]] = []
    for start in range(0, len(candidates), _PAIRS_AT_ONCE):
        progress("Scoring candidates", start, len(candidates))
        wanted: list[list[int]] = []
        for pair in candidates[start : start + _PAIRS_AT_ONCE].tolist():
            (put_off if linked.connected(*pair) else wanted).append(pair)
        for scored in close(wanted):
            linked.merge(scored.a, scored.b)
            found.append(scored)
    return found, put_off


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

    def are_joined(self, a: int, b: int) -> bool:
        return self._group_of[a] is self._group_of[b]

    def join_all(self, pairs: Sequence[ClosePair], progress: Progress) -> int:
        """The closest first. Returns how many of them joined two groups."""
        joined = 0
        for done, pair in enumerate(sorted(pairs, key=lambda pair: -pair.score)):
            progress("Checking for conflicts", done, len(pairs))
            joined += self._join(pair)
        return joined

    def _join(self, pair: ClosePair) -> bool:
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
