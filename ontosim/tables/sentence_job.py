"""Scoring pairs of sentences under several methods, with their conflicts and explanations."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ontosim.concepts.ontologies import Ontologies
from ontosim.sentences.scorer import SentenceScorer
from ontosim.support.limits import MAX_TEXT_CHARACTERS
from ontosim.tables.job import Pairs, Scored


@dataclass(frozen=True)
class SentenceJob:
    scorers: Mapping[str, SentenceScorer]
    ontologies: Ontologies
    conflicts: bool = False
    explain: bool = False
    text_limit: int = MAX_TEXT_CHARACTERS

    def run(self, pairs: Pairs) -> Scored:
        results = [scorer.score_with_notices(pairs) for scorer in self.scorers.values()]
        notices = [notice for result in results for notice in result.notices]
        details: list[dict[str, Any]] = []
        if self.conflicts or self.explain:
            details = [{} for _ in pairs]
        if self.conflicts:
            from ontosim.statements.conflicts import conflict_notices, find_conflicts

            notices += conflict_notices(self.ontologies)
            for detail, found in zip(details, find_conflicts(pairs, self.ontologies), strict=True):
                detail["conflicts"] = [conflict._asdict() for conflict in found]
        if self.explain:
            for detail, (a, b) in zip(details, pairs, strict=True):
                detail["explanations"] = {n: s.explain(a, b) for n, s in self.scorers.items()}
        scores = np.column_stack([result.scores for result in results])
        return Scored(scores, details, {}, [], [*dict.fromkeys(notices)])
