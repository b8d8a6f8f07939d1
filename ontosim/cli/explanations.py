"""Conflicts, for reading in a terminal or a cell."""

from collections.abc import Mapping


def conflict_text(conflict: Mapping[str, str]) -> str:
    return f"{conflict['kind']}: {conflict['a']} / {conflict['b']}"
