"""Putting a comparison of units into words: the spans, the matches and the way between them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from concept_mapper.text.vocabulary import token_spans
from measures.protocol import Measure
from ontology_store.arrays.ragged import Ragged
from ontology_store.reader import ConceptRow
from ontosim.concepts.hierarchy import Hierarchy
from ontosim.sentences.units import Units


class Layer(NamedTuple):
    """An ontology that units are compared in, and the scaled measure that compares them."""

    hierarchy: Hierarchy
    measure: Measure

    @property
    def name(self) -> str:
        return self.hierarchy.stored.name

    @property
    def is_wordnet(self) -> bool:
        return self.hierarchy.stored.format == "wordnet"

    def route(self, units: Units, a: int, b: int) -> dict[str, Any]:
        nodes = units.nodes[self.name]
        left, right = nodes.row(a), nodes.row(b)
        if self.is_wordnet:
            left, right = self._likeliest_senses(left, right, units.labels[a], units.labels[b])
        ancestor, path = self.hierarchy.route(self.measure, left, right)
        return {
            "by": self.name,
            "ancestor": ancestor and asdict(ancestor),
            "path": [asdict(step) for step in path],
        }

    def _likeliest_senses(
        self, left: np.ndarray, right: np.ndarray, a: str, b: str
    ) -> tuple[np.ndarray, np.ndarray]:
        """Of the pairs of senses that give the score, the one that a reader would expect."""
        sides = [Ragged.from_lists([[node] for node in side.tolist()]) for side in (left, right)]
        scores = self.measure.matrix(*sides)
        ranks = [
            [_sense_rank(concept.id, word) for concept in self.hierarchy.concepts_at(side)]
            for side, word in ((left, a), (right, b))
        ]
        best = np.argwhere(scores == scores.max()).tolist()
        i, j = min(best, key=lambda pair: sorted([ranks[0][pair[0]], ranks[1][pair[1]]]))
        return left[i : i + 1], right[j : j + 1]


def _sense_rank(synset: str, word: str) -> tuple[bool, bool, str]:
    """Nouns first, then the synsets that are named for the word, as "risk.n.02" is, by number."""
    lemma, _, sense = synset.partition(".")
    return not sense.startswith("n."), not word.startswith(lemma), sense


def _likeliest_first(senses: list[ConceptRow], word: str) -> list[ConceptRow]:
    return sorted(senses, key=lambda sense: _sense_rank(sense.id, word))


def describe(units: Units, row: int, text: str, layers: Sequence[Layer]) -> list[dict[str, Any]]:
    """One text's units: where each stands, its weight, and the concepts that it may mean."""
    spans, described = token_spans(text), []
    for place in range(units.rows.offsets[row], units.rows.offsets[row + 1]):
        unit = units.rows.values[place]
        start, end = spans[units.starts[place]][0], spans[units.stops[place] - 1][1]
        concepts = []
        for layer in layers:
            rows = [*layer.hierarchy.stored.concepts(units.concepts[layer.name].row(unit)).values()]
            if layer.is_wordnet:
                rows = _likeliest_first(rows, units.labels[unit])
            concepts += [{"ontology": layer.name, "id": r.id, "name": r.name} for r in rows]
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
