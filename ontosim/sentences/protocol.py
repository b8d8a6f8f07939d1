"""What a sentence method is, and what all of them share."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from ontology_store.errors import InputError, OntosimError
from ontosim.support.limits import MAX_TEXT_CHARACTERS, check_text

Pair = tuple[str, str]
BATCH_CHARACTERS = 4_000_000


class Scorer(Protocol):
    """All that a plug-in has to be."""

    def score(self, pairs: Sequence[Pair]) -> np.ndarray:
        """One finite number for each pair; the greater, the closer."""


class Batch(NamedTuple):
    """Distinct texts, and pairs of their numbers."""

    texts: list[str]
    left: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, pairs: Iterable[Pair]) -> "Batch":
        numbers: dict[str, int] = {}
        flat = np.array([numbers.setdefault(text, len(numbers)) for pair in pairs for text in pair])
        return cls(list(numbers), flat[0::2], flat[1::2])

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.left.tolist(), self.right.tolist(), strict=True))

    def sides(self) -> np.ndarray:
        """Left, right, left, right, ..."""
        return np.stack([self.left, self.right], axis=1).ravel()


class SentenceScorer:
    """A score never depends on the order of a pair, nor on the rest of its batch."""

    range: tuple[float, float] = (0.0, 1.0)
    _batch_pairs = 10_000
    _identical_is_top = True

    def score(self, pairs: Iterable[Sequence[str]]) -> np.ndarray:
        scores, waiting, characters = [np.empty(0)], [], 0
        for pair in pairs:
            a, b = _checked(pair)
            waiting.append((a, b) if a <= b else (b, a))
            characters += len(a) + len(b)
            if len(waiting) >= self._batch_pairs or characters > BATCH_CHARACTERS:
                scores.append(self._bounded(Batch.of(waiting)))
                waiting, characters = [], 0
        if waiting:
            scores.append(self._bounded(Batch.of(waiting)))
        return np.concatenate(scores)

    def explain(self, a: str, b: str) -> dict[str, Any]:
        """The score and what it was computed from, as plain JSON values."""
        return {"score": float(self.score([(a, b)])[0]), **self._reasons(a, b)}

    def _bounded(self, batch: Batch) -> np.ndarray:
        scores = np.asarray(self._score(batch), np.float64)
        if not self._identical_is_top:
            return scores
        return np.where(batch.left == batch.right, self.range[1], np.clip(scores, *self.range))

    def _score(self, batch: Batch) -> np.ndarray:
        raise NotImplementedError

    def _reasons(self, a: str, b: str) -> dict[str, Any]:
        return {}


class PluginScorer(SentenceScorer):
    def __init__(self, name: str, plugin: Scorer) -> None:
        self._name, self._plugin = name, plugin
        self._identical_is_top = False
        self.range = getattr(plugin, "range", self.range)

    def _score(self, batch: Batch) -> np.ndarray:
        pairs = [(batch.texts[a], batch.texts[b]) for a, b in batch.pairs()]
        scores = np.asarray(self._plugin.score(pairs), np.float64)
        if scores.shape != (len(pairs),) or not np.isfinite(scores).all():
            raise OntosimError(
                f"The plug-in {self._name} did not give one finite score for each pair. "
                "Report this to its authors."
            )
        return scores


def _checked(pair: Sequence[str]) -> Pair:
    if isinstance(pair, str) or len(pair) != 2:
        raise InputError(f"{pair!r:.60} is not a pair. Pass a list such as [(a, b), (c, d)].")
    a, b = pair
    if type(a) is not str or type(b) is not str or len(a) + len(b) > MAX_TEXT_CHARACTERS:
        check_text(a)
        check_text(b)
    return a, b
