"""Work on a chunk of pairs. A job pickles, so it can go to a worker."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple, Protocol

import numpy as np

from ontosim.concepts.results import without_concept_notices
from ontosim.support.slices import slices

Pairs = list[tuple[str, str]]


class Scored(NamedTuple):
    scores: np.ndarray  # by pair, then by measure or method; NaN where there is none
    details: list[dict[str, Any]]  # by pair; empty unless the job asks for them
    taken: dict[str, dict[str, Any]]  # the concept for each term that the mapper guessed
    unknown: list[str]
    notices: Sequence[str] = ()
    without_concept: Sequence[str] = ()  # the terms that were scored by their words alone

    @property
    def all_notices(self) -> list[str]:
        return [*self.notices, *without_concept_notices(self.without_concept)]


class Job(Protocol):
    @property
    def text_limit(self) -> int: ...

    def run(self, pairs: Pairs) -> Scored: ...


def sliced(run: Callable[[Any, Pairs], Scored]) -> Callable[[Any, Pairs], Scored]:
    """Decorates a job's `run`, so that a server can pause or drop it."""

    @wraps(run)
    def run_in_slices(job: Any, pairs: Pairs) -> Scored:
        parts = [run(job, list(part)) for part in slices(pairs)]
        return Scored(
            np.concatenate([part.scores for part in parts]),
            [detail for part in parts for detail in part.details],
            {term: concept for part in parts for term, concept in part.taken.items()},
            [*dict.fromkeys(term for part in parts for term in part.unknown)],
            [*dict.fromkeys(notice for part in parts for notice in part.notices)],
            [*dict.fromkeys(term for part in parts for term in part.without_concept)],
        )

    return run_in_slices
