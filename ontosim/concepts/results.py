"""What concept queries return."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Concept:
    id: str
    name: str


@dataclass(frozen=True)
class Neighbour:
    id: str
    name: str
    score: float


@dataclass(frozen=True)
class ConceptDetails:
    """Where a concept has several positions, `depth` and `ic` are the greatest among them."""

    id: str
    name: str
    synonyms: list[str]
    alt_ids: list[str]
    types: list[str]
    positions: list[str]
    parents: list[Concept]
    children: list[Concept]
    depth: int
    ic: float


@dataclass(frozen=True)
class ConceptExplanation:
    """`path` runs from the sense chosen for one term, through `ancestor`, to the other's.

    Concepts that share no ancestor have no path.
    """

    score: float
    ancestor: Concept | None
    path: list[Concept]
