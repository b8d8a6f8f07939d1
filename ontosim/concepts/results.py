"""What concept queries return."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any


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

    def __repr__(self) -> str:
        route = path_text(asdict(self)) if self.ancestor else "no common ancestor"
        return f"score {self.score:.4f}: {route}"


def labelled(concept: Mapping[str, Any]) -> str:
    return f"{concept['name']} ({concept['id']})"


def path_text(explanation: Mapping[str, Any]) -> str:
    """The arrows point up the hierarchy, so they meet at the common ancestor."""
    top = explanation["path"].index(explanation["ancestor"])
    names = [step["name"] for step in explanation["path"]]
    way_up = " -> ".join([*names[:top], f"[{names[top]}]"])
    return " <- ".join([way_up, *names[top + 1 :]])


def taken_notice(term: str, concept: Mapping[str, Any]) -> str:
    return f"{term!r} was taken for {labelled(concept)}."


def without_concept_notice(terms: Sequence[str], ontology: str) -> str:
    more = f", and {len(terms) - 10:,} more" if len(terms) > 10 else ""
    names = ", ".join(map(repr, terms[:10]))
    return f"No concept in {ontology}, so scored by the words alone: {names}{more}."
