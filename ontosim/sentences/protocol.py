"""What a sentence method is, and what all of them share."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from ontosim.concepts.linker import LinkSetup
from ontosim.support.slices import checkpoint

Pair = tuple[str, str]
T = TypeVar("T")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Scorer(Protocol):
    """All that a plug-in has to be."""

    def score(self, pairs: Sequence[Pair]) -> np.ndarray:
        """One finite number for each pair; the greater, the closer."""


class Uses(NamedTuple):
    """What a method's scores depend on, beside the texts."""

    ontologies: tuple[str, ...] = ()
    links: tuple[LinkSetup, ...] = ()
    fitted_pairs: frozenset[str] = frozenset()  # a sample of hashes, from `pair_sample`

    @classmethod
    def of_all(cls, parts: "Iterable[Uses]") -> "Uses":
        parts = list(parts)
        return cls(
            tuple(dict.fromkeys(name for part in parts for name in part.ontologies)),
            tuple(dict.fromkeys(setup for part in parts for setup in part.links)),
            frozenset().union(*(part.fitted_pairs for part in parts)),
        )


class Batch(NamedTuple):
    """Distinct texts, and pairs of their numbers. A method adds what it has to say to `notices`.

    The left text of a pair sorts before the right one, so no score depends on a pair's order.
    """

    texts: list[str]
    left: np.ndarray
    right: np.ndarray
    notices: list[str]
    readings: dict[object, Any]

    @classmethod
    def of(cls, pairs: Iterable[Pair], notices: list[str]) -> "Batch":
        texts, numbers = _distinct([text for pair in pairs for text in pair])
        return cls(texts, numbers, numbers, notices, {}).with_pairs(numbers[0::2], numbers[1::2])

    def with_pairs(self, a: np.ndarray, b: np.ndarray) -> "Batch":
        """Other pairs of the same texts, which are not read again."""
        return self._replace(left=np.minimum(a, b), right=np.maximum(a, b))

    def rewritten(self, rewrite: Callable[[str], str]) -> "Batch":
        """The same pairs, with each text rewritten."""
        (texts, numbers), readings = self.read_once(
            rewrite, lambda texts: (_distinct(list(map(rewrite, texts))), dict[object, Any]())
        )
        changed = self._replace(texts=texts, readings=readings)
        return changed.with_pairs(numbers[self.left], numbers[self.right])

    def read_once(self, key: object, read: Callable[[list[str]], T]) -> T:
        """What `read` gives for the texts. All the parts of a matrix share it."""
        if key not in self.readings:
            self.readings[key] = read(self.texts)
        return self.readings[key]

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.left.tolist(), self.right.tolist(), strict=True))

    def sides(self) -> np.ndarray:
        """Left, right, left, right, ..."""
        return np.stack([self.left, self.right], axis=1).ravel()


class Method:
    """A subclass supplies `compare`, and may supply `reasons`.

    A score never depends on the order of a pair, nor on the rest of its batch.
    """

    range: tuple[float, float] = (0.0, 1.0)
    uses = Uses()
    is_fitted = False  # its scores are on the scale of people's ratings
    # Its scores are held within the range. Identical texts get the top, and blank ones 0.
    is_bounded = True
    batch_pairs = 10_000
    batch_characters = 4_000_000

    def compare(self, batch: Batch) -> np.ndarray:
        """The method's own score for each pair."""
        raise NotImplementedError

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        return {}

    def score(self, pairs: Iterable[Pair], notices: list[str]) -> np.ndarray:
        scores, waiting, characters = [np.empty(0)], [], 0
        for a, b in pairs:
            waiting.append((a, b))
            characters += len(a) + len(b)
            if len(waiting) >= self.batch_pairs or characters > self.batch_characters:
                scores.append(self.score_batch(Batch.of(waiting, notices)))
                waiting, characters = [], 0
        if waiting:
            scores.append(self.score_batch(Batch.of(waiting, notices)))
        return np.concatenate(scores)

    def matrix(self, rows: list[str], columns: list[str], notices: list[str]) -> np.ndarray:
        texts, numbers = _distinct(rows + columns)
        batch = Batch(texts, numbers, numbers, notices, {})
        scores = np.empty(len(rows) * len(columns))
        for start in range(0, len(scores), self.batch_pairs):
            cells = np.arange(start, min(start + self.batch_pairs, len(scores)))
            row, column = np.divmod(cells, len(columns))
            pairs = batch.with_pairs(numbers[row], numbers[len(rows) + column])
            scores[cells] = self.score_batch(pairs)
        return scores.reshape(len(rows), len(columns))

    def score_batch(self, batch: Batch) -> np.ndarray:
        checkpoint()
        scores = np.array(self.compare(batch), np.float64)
        if not self.is_bounded:
            return scores
        scores[batch.left == batch.right] = self.range[1]
        is_blank = batch.read_once(are_blank, are_blank)
        scores[is_blank[batch.left] | is_blank[batch.right]] = 0
        return np.clip(scores, *self.range)

    def explain(self, a: str, b: str, notices: list[str]) -> dict[str, Any]:
        return {"score": float(self.score([(a, b)], notices)[0]), **self.reasons(a, b)}


def _distinct(texts: list[str]) -> tuple[list[str], np.ndarray]:
    """The distinct texts in sorted order, and the number of each given text among them."""
    ordered = sorted(set(texts))
    numbers = {text: number for number, text in enumerate(ordered)}
    return ordered, np.array([numbers[text] for text in texts], np.int64)


def are_blank(texts: list[str]) -> np.ndarray:
    """Whether each has no letter or digit."""
    return np.array([_LETTER_OR_DIGIT.search(text) is None for text in texts], bool)
