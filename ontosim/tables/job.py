"""Work on a chunk of pairs. A job pickles, so it can go to a worker."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

Pairs = list[tuple[str, str]]


class Scored(NamedTuple):
    scores: np.ndarray  # by pair, then by measure or method; NaN where there is none
    details: list[dict[str, Any]]  # by pair; empty unless the job asks for them
    taken: dict[str, dict[str, str]]  # the concept for each term that the linker guessed
    unknown: list[str]
    notices: Sequence[str] = ()


class Job(Protocol):
    @property
    def text_limit(self) -> int: ...

    def run(self, pairs: Pairs) -> Scored: ...
