"""What concept queries return."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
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
class Relative:
    """An ancestor or a descendant."""

    id: str
    name: str
    distance: int  # the fewest edges to it


@dataclass(frozen=True)
class Relation:
    """A typed edge from a concept to this one or, if `inverse`, from this one to it."""

    relation: str
    id: str
    name: str
    inverse: bool


@dataclass(frozen=True)
class CrossReference:
    """A concept's counterpart in another vocabulary. It has a name if the store holds that one."""

    id: str
    name: str
    ontology: str | None
    exact: bool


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
    definition: str = ""
    relations: list[Relation] = field(default_factory=list)
    cross_references: list[CrossReference] = field(default_factory=list)


@dataclass(frozen=True)
class ScorePart:
    """A part of `related`, which is the logistic function of the sum of the contributions."""

    name: str
    value: float
    contribution: float
    detail: str


@dataclass(frozen=True)
class ConceptExplanation:
    """`path` runs from the sense chosen for one term, through `ancestor`, to the other's.

    Concepts that share no ancestor have no path.
    """

    score: float
    ancestor: Concept | None
    path: list[Concept]
    concepts: list[Concept | None] = field(default_factory=list)  # the two that were scored
    parts: list[ScorePart] = field(default_factory=list)
    without_concept: list[str] = field(default_factory=list)  # terms scored by their words alone

    def __repr__(self) -> str:
        route = path_text(asdict(self)) if self.ancestor else "no common ancestor"
        parts = ", ".join(f"{part.name} {part.contribution:+.2f}" for part in self.parts)
        return f"score {self.score:.4f}: {parts or route}"


@dataclass(frozen=True)
class TermMatch:
    """A term of a query, and the member of a set that is closest to it, if any is close at all."""

    term: Concept
    match: Concept | None
    score: float


@dataclass(frozen=True)
class RankedSet:
    id: str
    name: str
    score: float
    matches: list[TermMatch] = field(repr=False)

    def as_json(self) -> dict[str, Any]:
        """What `asdict` gives, in a tenth of its time."""
        matches = [
            {"term": vars(m.term), "match": m.match and vars(m.match), "score": m.score}
            for m in self.matches
        ]
        return {**vars(self), "matches": matches}


def labelled(concept: Mapping[str, Any]) -> str:
    return f"{concept['name']} ({concept['id']})"


def path_text(explanation: Mapping[str, Any]) -> str:
    """The arrows point up the hierarchy, so they meet at the common ancestor."""
    top = explanation["path"].index(explanation["ancestor"])
    names = [step["name"] for step in explanation["path"]]
    way_up = " -> ".join([*names[:top], f"[{names[top]}]"])
    return " <- ".join([way_up, *names[top + 1 :]])


def taken_notice(term: str, concept: Mapping[str, Any]) -> str:
    notice = f"{term!r} was taken for {labelled(concept)}, at {concept['confidence']:.2f}"
    if concept["match"] == "broader":
        notice += ", which is broader"
    rivals = [f"{labelled(rival)}, at {rival['confidence']:.2f}" for rival in concept["rivals"]]
    return f"{notice}. It may be {', or '.join(rivals)}." if rivals else f"{notice}."


def without_concept_notices(terms: Sequence[str]) -> list[str]:
    """One for all of them, or none."""
    more = f", and {len(terms) - 10:,} more" if len(terms) > 10 else ""
    names = ", ".join(map(repr, terms[:10]))
    return [f"No concept, so scored by the words alone: {names}{more}."] if terms else []
