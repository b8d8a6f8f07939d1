"""What a sentence method is, and what all of them share."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from ontosim.concepts.linker import LinkSetup

Pair = tuple[str, str]
BATCH_CHARACTERS = 4_000_000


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
    """Distinct texts, and pairs of their numbers. A method adds what it has to say to `notices`."""

    texts: list[str]
    left: np.ndarray
    right: np.ndarray
    notices: list[str]

    @classmethod
    def of(cls, pairs: Iterable[Pair], notices: list[str]) -> "Batch":
        numbers: dict[str, int] = {}
        flat = np.array([numbers.setdefault(text, len(numbers)) for pair in pairs for text in pair])
        return cls(list(numbers), flat[0::2], flat[1::2], notices)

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
    is_bounded = True  # its scores are held within the range, and identical texts get the top
    batch_pairs = 10_000

    def compare(self, batch: Batch) -> np.ndarray:
        """The method's own score for each pair."""
        raise NotImplementedError

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        return {}

    def score(self, pairs: Iterable[Pair], notices: list[str]) -> np.ndarray:
        scores, waiting, characters = [np.empty(0)], [], 0
        for a, b in pairs:
            waiting.append((a, b) if a <= b else (b, a))
            characters += len(a) + len(b)
            if len(waiting) >= self.batch_pairs or characters > BATCH_CHARACTERS:
                scores.append(self.score_batch(Batch.of(waiting, notices)))
                waiting, characters = [], 0
        if waiting:
            scores.append(self.score_batch(Batch.of(waiting, notices)))
        return np.concatenate(scores)

    def score_batch(self, batch: Batch) -> np.ndarray:
        scores = np.asarray(self.compare(batch), np.float64)
        if not self.is_bounded:
            return scores
        return np.where(batch.left == batch.right, self.range[1], np.clip(scores, *self.range))

    def explain(self, a: str, b: str, notices: list[str]) -> dict[str, Any]:
        return {"score": float(self.score([(a, b)], notices)[0]), **self.reasons(a, b)}
