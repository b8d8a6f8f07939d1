"""Explanations, for reading in a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from ontosim.cli.console import say
from ontosim.concepts.results import labelled, path_text

Json = Mapping[str, Any]


def conflict_text(conflict: Json) -> str:
    return f"{conflict['kind']}: {conflict['a']} / {conflict['b']}"


def show_concepts(terms: Sequence[str], details: Json, measure: str) -> None:
    reasons = details["explanations"][measure]
    for side, term in enumerate(terms):
        senses = details["concepts"][side]
        chosen = reasons["path"][-side] if reasons["path"] else senses[0]
        say(
            f"  {term}: {labelled(chosen)}"
            + (f", of {len(senses)} senses" if len(senses) > 1 else "")
        )
    if reasons["ancestor"] is None:
        say("  They have no common ancestor.")
        return
    say(f"  common ancestor: {labelled(reasons['ancestor'])}")
    say(f"  path: {path_text(reasons)}")
