"""Explanations, for reading in a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from ontosim.cli.console import say

Json = Mapping[str, Any]


def labelled(concept: Json) -> str:
    return f"{concept['name']} ({concept['id']})"


def conflict_text(conflict: Json) -> str:
    return f"{conflict['kind']}: {conflict['a']} / {conflict['b']}"


def _path_text(reasons: Json) -> str:
    """The arrows point up the hierarchy, so they meet at the common ancestor."""
    path = reasons["path"]
    top = path.index(reasons["ancestor"])
    names = [step["name"] for step in path]
    return " -> ".join([*names[:top], f"[{names[top]}]"]) + "".join(
        f" <- {n}" for n in names[top + 1 :]
    )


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
    say(f"  path: {_path_text(reasons)}")


def show_sentences(reasons: Json, indent: str = "  ") -> None:
    if "features" in reasons:
        if reasons["intercept"]:
            say(f"{indent}{reasons['intercept']:+.3f}  to start with")
        for feature in reasons["features"]:
            product = f"{feature['score']:.3f} x {feature['weight']:.3f}"
            say(f"{indent}{feature['contribution']:+.3f}  {feature['method']} ({product})")
            show_sentences(feature, indent + "    ")
        if abs(change := reasons["score"] - reasons.get("sum", reasons["score"])) >= 0.0005:
            say(f"{indent}{change:+.3f}  to keep within the scale")
    if "shared_words" in reasons:
        say(f"{indent}shared words: {', '.join(reasons['shared_words']) or 'none'}")
    if "units" in reasons:
        _show_units(reasons, indent)


def _show_units(reasons: Json, indent: str) -> None:
    for letter, units in zip("AB", reasons["units"], strict=True):
        # A word's many WordNet senses would bury the rest; its matches name the sense that counted.
        linked = [u for u in units if u["concepts"] and reasons["unit_kind"] == "concepts"]
        if linked:
            found = "; ".join(f"{u['text']} = {labelled(u['concepts'][0])}" for u in linked)
            say(f"{indent}concepts in {letter}: {found}")
    for match in reasons["matches"]:
        a, b = (
            units[match[side]]["text"] for units, side in zip(reasons["units"], "ab", strict=True)
        )
        why = f"{match['by']}: {_path_text(match)}" if match.get("path") else match["by"]
        say(f"{indent}{match['similarity']:.2f}  {a} ~ {b}  ({why})")
    for letter, units, places in zip("AB", reasons["units"], reasons["unmatched"], strict=True):
        if places:
            left = ", ".join(units[place]["text"] for place in places)
            say(f"{indent}unmatched in {letter}: {left}")
