"""One run of umls-similarity.pl: from its options to the lines that it prints."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ontology_store.errors import InputError, unknown_choice
from ontology_store.reader import StoredOntology
from ontosim.umls_similarity import files, information
from ontosim.umls_similarity.measures import MEASURES, NO_SCORE, Pair
from ontosim.umls_similarity.vocabularies import Sense, Vocabulary, is_cui, open_vocabulary


@dataclass(frozen=True)
class Options:
    """The program's flags, under their own names."""

    measure: str = "path"
    config: Path | None = None
    precision: int = 4
    allsenses: bool = False
    original: bool = False
    undirected: bool = False
    realtime: bool = False
    icfrequency: Path | None = None
    icpropagation: Path | None = None
    smooth: bool = False
    intrinsic: str | None = None

    def __post_init__(self) -> None:
        if self.measure in ("lesk", "vector"):
            raise InputError(
                f"There is no {self.measure} measure here. For how related two terms are, run: "
                "ontosim concepts A B --measure related"
            )
        if self.measure not in MEASURES:
            raise unknown_choice("measure", self.measure, list(MEASURES))
        if self._ic_sources > 1 or (self.smooth and not self.icfrequency):
            raise InputError("Give one source of IC; --smooth goes with --icfrequency.")

    @property
    def notices(self) -> list[str]:
        if MEASURES[self.measure].needs_ic and not self._ic_sources:
            return ["UMLS::Similarity's default IC file is not here, so --intrinsic seco is used."]
        return []

    @property
    def _ic_sources(self) -> int:
        return sum(map(bool, (self.icfrequency, self.icpropagation, self.intrinsic)))


class _Scored(NamedTuple):
    score: float
    left: Sense
    right: Sense


class Program:
    def __init__(self, stored: StoredOntology, options: Options) -> None:
        config = files.read_config(options.config) if options.config else None
        vocabulary = open_vocabulary(stored, config)
        self._options = options
        self._hierarchy = vocabulary.hierarchy
        self._senses = cache(vocabulary.senses)
        self._information = _information(vocabulary, options)
        # --undirected takes effect only without the program's precomputed paths.
        undirected = options.measure == "path" and options.undirected and options.realtime
        self._measure = MEASURES["upath" if undirected else options.measure]

    def pair_lines(self, pairs: Sequence[tuple[str, str]]) -> Iterator[str]:
        for left, right in pairs:
            scored = self._score_senses(left, right)
            if not scored:
                yield f"{self._format(NO_SCORE)}<>{left}<>{right}"
                continue
            side = "{0.id}({0.name})" if is_cui(left) and is_cui(right) else "{0.name}({0.id})"
            for score, a, b in scored if self._options.allsenses else [self._winner(scored)]:
                yield f"{self._format(score)}<>{side.format(a)}<>{side.format(b)}"

    def matrix_lines(self, items: Sequence[str]) -> Iterator[str]:
        """The header has no corner cell, and a tab follows every cell."""
        yield "".join(f"{item}\t" for item in items)
        for left in items:
            cells = [left]
            for right in items:
                scored = self._score_senses(left, right)
                cells.append(self._format(self._winner(scored).score) if scored else "-1")
            yield "".join(f"{cell}\t" for cell in cells)

    def _score_senses(self, left: str, right: str) -> list[_Scored]:
        """Scores are rounded here, since the program compares them as printed."""
        return [
            _Scored(round(self._score(a, b), self._options.precision), a, b)
            for a, b in product(self._senses(left), self._senses(right))
        ]

    def _score(self, left: Sense, right: Sense) -> float:
        score = max(
            self._measure.score(Pair(a, b, self._hierarchy, self._information))
            for a, b in product(left.nodes, right.nodes)
        )
        if self._options.original and self._measure.inverts_distance and score != NO_SCORE:
            return 1 / score
        return score if math.isfinite(score) else NO_SCORE

    def _winner(self, scored: list[_Scored]) -> _Scored:
        """The first of the lowest, or the last of the highest."""
        if self._measure.lowest_sense_wins:
            return min(scored, key=lambda senses: senses.score)
        return max(reversed(scored), key=lambda senses: senses.score)

    def _format(self, score: float) -> str:
        return f"{score:.{self._options.precision}f}"


def _information(vocabulary: Vocabulary, options: Options) -> information.Information:
    if options.icpropagation:
        probabilities = files.read_probabilities(options.icpropagation)
        return information.from_probabilities(vocabulary, probabilities)
    if options.icfrequency:
        counts = files.read_counts(options.icfrequency)
        return information.from_counts(vocabulary, counts, options.smooth)
    return information.INTRINSIC[options.intrinsic or "seco"](vocabulary.hierarchy)
