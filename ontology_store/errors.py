"""Errors whose message is one line that names the cause and the fix."""

from collections.abc import Sequence


class OntosimError(Exception):
    """The base of every error that ontosim raises on purpose."""


class InputError(OntosimError, ValueError):
    """A file, text or option cannot be used as it is."""


class StoreError(OntosimError):
    """The store is missing, damaged, too new or cannot be written."""


class UnknownTermError(InputError):
    """A term or id names no concept."""

    def __init__(self, term: str, ontology: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(term, ontology, suggestions)
        self.term = term
        self.ontology = ontology
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        fix = "Check the spelling, or try another ontology."
        if self.suggestions:
            fix = f"Did you mean {', '.join(map(repr, self.suggestions))}?"
        return f"{self.term[:200]!r} is not in {self.ontology}. {fix}"


def unknown_choice(kind: str, given: str, choices: Sequence[str]) -> InputError:
    return InputError(f"Unknown {kind} {given!r}. Choose from: {', '.join(choices)}.")
