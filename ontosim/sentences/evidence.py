"""Putting a comparison of units into words: the spans, the matches and the way between them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from concept_mapper.text.vocabulary import token_spans
from measures.protocol import Measure
from ontosim.concepts.hierarchy import Hierarchy
from ontosim.sentences.units import Units


class Layer(NamedTuple):
    """An ontology that units are compared in, and the scaled measure that compares them."""

    hierarchy: Hierarchy
    measure: Measure

    @property
    def name(self) -> str:
        return self.hierarchy.stored.name

    def route(self, units: Units, a: int, b: int) -> dict[str, Any]:
        nodes = units.nodes[self.name]
        ancestor, path = self.hierarchy.route(self.measure, nodes.row(a), nodes.row(b))
        return {
            "by": self.name,
            "ancestor": ancestor and asdict(ancestor),
            "path": [asdict(step) for step in path],
        }


def describe(units: Units, row: int, text: str, layers: Sequence[Layer]) -> list[dict[str, Any]]:
    """One text's units: where each stands, its weight, and the concepts that it may mean."""
    spans, described = token_spans(text), []
    for place in range(units.rows.offsets[row], units.rows.offsets[row + 1]):
        unit = units.rows.values[place]
        start, end = spans[units.starts[place]][0], spans[units.stops[place] - 1][1]
        concepts = [
            {"ontology": layer.name, "id": concept.id, "name": concept.name}
            for layer in layers
            for concept in layer.hierarchy.stored.concepts(
                units.concepts[layer.name].row(unit)
            ).values()
        ]
        where = {"start": start, "end": end, "text": text[start:end]}
        described.append({**where, "weight": float(units.weights[unit]), "concepts": concepts})
    return described


def report(
    kind: str, sides: Sequence[list[dict[str, Any]]], matches: list[dict[str, Any]]
) -> dict[str, Any]:
    """A match's `a` and `b`, and the entries of `unmatched`, are places in `units`."""
    matched = [{match[side] for match in matches} for side in "ab"]
    return {
        "unit_kind": kind,
        "units": list(sides),
        "matches": sorted(matches, key=lambda match: (-match["similarity"], match["a"])),
        "unmatched": [
            [place for place in range(len(side)) if place not in taken]
            for side, taken in zip(sides, matched, strict=True)
        ],
    }
