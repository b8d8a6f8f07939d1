"""A sentence as the conflict rules see it, and how its claims find their counterparts."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from concept_mapper.text.words import STOP_WORDS, stem
from ontosim.concepts.mentions import Mention
from ontosim.sentences.scorers.regression import without_citations

_TOKEN = re.compile(r"[^\W\d]+(?=n['’]t\b)|n['’]t\b|\w+(?:[.,]\d+)*|[<>≤≥.,;:!?()]")
_CLAUSE_BREAKS = {*".,;:!?", "and", "but", "whereas", "while", "although", "however"}
_CONTEXT_TOKENS = 12
_RIVALS = 25
T = TypeVar("T")


class Conflict(NamedTuple):
    kind: str  # negation, quantity or opposites
    a: str  # the words of the first sentence
    b: str


class Token(NamedTuple):
    word: str  # in lower case
    start: int
    end: int


class Sentence:
    def __init__(self, text: str, mentions: Sequence[Mention] = ()) -> None:
        """With `mentions`, synonyms count as the same thing."""
        self.original, self.text, self._mentions = text, without_citations(text), mentions
        self.tokens = [
            Token(unicodedata.normalize("NFKC", found[0]).lower().replace("’", "'"), *found.span())
            for found in _TOKEN.finditer(self.text)
        ]

    @cached_property
    def topics(self) -> list[set[str]]:
        """For each token, what it is about: its stem, and the concept that it is part of."""
        topics = [
            {stem(word)} if word[0].isalpha() and word not in STOP_WORDS else set()
            for word, _, _ in self.tokens
        ]
        ends = {mention.end: mention.ids[0] for mention in self._mentions}
        for topic, token in zip(topics, self.tokens, strict=True):
            if token.end in ends:
                topic.add(ends[token.end])
        return topics

    def context(self, first: int, last: int) -> dict[str, float]:
        """The topics around some tokens. They weigh less with distance, and in another clause."""
        weights: dict[str, float] = {}
        after = range(last + 1, min(last + 1 + _CONTEXT_TOKENS, len(self.tokens)))
        for places in (range(first - 1, max(first - 1 - _CONTEXT_TOKENS, -1), -1), after):
            weight = 1.0
            for place in places:
                for topic in self.topics[place]:
                    weights[topic] = max(weights.get(topic, 0), weight)
                weight *= 0.3 if self.tokens[place].word in _CLAUSE_BREAKS else 1
                weight *= 0.7 if self.topics[place] else 1
        return weights

    def quote(self, first: int, last: int) -> str:
        return self.original[self.tokens[first].start : self.tokens[last].end]


def shared_share(a: dict[str, float], b: dict[str, float]) -> float:
    """How much of the smaller context the other has too; 1 if it is empty."""
    smaller = min(sum(a.values()), sum(b.values()))
    return sum(min(a[topic], b[topic]) for topic in a.keys() & b.keys()) / smaller if smaller else 1


def counterparts(
    a: Sequence[T], b: Sequence[T], affinity: Callable[[T, T], float]
) -> Iterator[tuple[T, T]]:
    """Pair claims one to one, the closest first. In long texts only nearby claims compete."""
    options = []
    for i, claim in enumerate(a):
        centre = i * len(b) // len(a)
        for j in range(max(centre - _RIVALS, 0), min(centre + _RIVALS, len(b))):
            if (closeness := affinity(claim, b[j])) > 0:
                options.append((-round(closeness, 9), abs(i - j), i + j, i, j))
    left, right = set(), set()
    for *_, i, j in sorted(options):
        if i not in left and j not in right:
            left.add(i)
            right.add(j)
            yield a[i], b[j]
