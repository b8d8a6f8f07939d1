"""What a measure is made from, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ontology_store.arrays.ragged import Ragged
from ontology_store.graph.taxonomy import Taxonomy


class TypedEdges(NamedTuple):
    """The is-a and part-of edges between nodes, whether or not they made the taxonomy."""

    parents: Ragged
    is_a: np.ndarray  # for each of `parents.values`


class MeasureInputs(NamedTuple):
    taxonomy: Taxonomy
    ic: np.ndarray
    scaled: bool = False  # to [0, 1]
    floor: float = 0  # scores up to this may come out lower than they are, which saves work
    # Called only by a measure that needs them. None means that there are is-a edges alone.
    typed_edges: Callable[[], TypedEdges | None] = lambda: None


class Route(NamedTuple):
    """The nodes behind a score: from one side up to the common ancestor and down to the other."""

    ancestor: int
    path: list[int]


class Measure(ABC):
    """Each row of a Ragged is a set of nodes. Two sets score the best over their pairs, or 0."""

    @abstractmethod
    def pairs(self, a: Ragged, b: Ragged) -> np.ndarray: ...

    @abstractmethod
    def one_to_many(self, a: Ragged, b: Ragged, partners: Ragged) -> np.ndarray:
        """Row i of `a` against each row of `b` that row i of `partners` lists."""

    @abstractmethod
    def against(self, b: Ragged) -> Callable[[Ragged], np.ndarray]:
        """A function that gives the matrix of any rows against `b`, which is prepared once."""

    @abstractmethod
    def route(self, a: np.ndarray, b: np.ndarray) -> Route | None:
        """What gives two sets their score, or None if they share no ancestor."""

    def matrix(self, a: Ragged, b: Ragged) -> np.ndarray:
        return self.against(b)(a)
