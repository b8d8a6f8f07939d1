"""What statements need to know about concepts. It is handed in, and may be missing."""

from collections.abc import Sequence
from typing import Protocol

from ontosim.statements.records import ConceptSpan


class Concepts(Protocol):
    def mentions(self, texts: Sequence[str]) -> list[list[ConceptSpan]]:
        """The spans of each text that name a concept."""

    def is_broader(self, concept: str, other: str) -> bool:
        """Whether `other` is a kind or a part of `concept`."""

    def are_alternatives(self, concept: str, other: str) -> bool:
        """Whether they are two things of one sort, such as two drugs, and neither is broader."""


class NoConcepts:
    """Without a store, words stand for themselves."""

    def mentions(self, texts: Sequence[str]) -> list[list[ConceptSpan]]:
        return [[] for _ in texts]

    def is_broader(self, concept: str, other: str) -> bool:
        return False

    def are_alternatives(self, concept: str, other: str) -> bool:
        return False
