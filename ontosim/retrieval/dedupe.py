"""Groups of sentences that say the same thing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ontosim.statements.duplicates import Equivalence


@dataclass(frozen=True)
class Duplicate:
    """A member of a group, and why it is there."""

    position: int
    reason: str  # first, identical, statements or score
    joined_to: int | None = None  # the position of the member that the reason compares it with
    equivalences: list[Equivalence] = field(default_factory=list)  # that member's words, its own
    score: float | None = None

    def describe(self) -> str:
        if self.reason == "score":
            return f"scores {self.score:.2f} with no conflict"
        if self.reason != "statements":
            return self.reason
        wordings = "; ".join(f"{a} = {b}" for a, b in self.equivalences)
        return f"same statements: {wordings}" if wordings else "same statements"


def distinct_texts(sentences: Sequence[str]) -> dict[str, list[int]]:
    """Each text that is not blank, with its positions."""
    positions: dict[str, list[int]] = {}
    for position, sentence in enumerate(sentences):
        if sentence.strip():
            positions.setdefault(sentence, []).append(position)
    return positions


def with_copies(
    groups: Iterable[Sequence[Duplicate]], positions: Sequence[Sequence[int]]
) -> list[list[Duplicate]]:
    """From groups of distinct texts, by their numbers, to groups of two or more positions."""
    result = []
    for group in groups:
        members = []
        for member in group:
            first, *copies = positions[member.position]
            joined_to = None if member.joined_to is None else positions[member.joined_to][0]
            members.append(
                Duplicate(first, member.reason, joined_to, member.equivalences, member.score)
            )
            members += [Duplicate(copy, "identical", first) for copy in copies]
        if len(members) > 1:
            result.append(sorted(members, key=lambda member: member.position))
    return sorted(result, key=lambda members: members[0].position)
