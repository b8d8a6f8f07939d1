"""Scoring pairs of sentences under several methods, with their conflicts and explanations."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ontosim.concepts.ontologies import Ontologies
from ontosim.sentences.scorer import SentenceScorer
from ontosim.support.limits import MAX_TEXT_CHARACTERS
from ontosim.tables.job import Pairs, Scored, sliced


@dataclass(frozen=True)
class SentenceJob:
    scorers: Mapping[str, SentenceScorer]
    ontologies: Ontologies
    conflicts: bool = False
    explain: bool = False
    text_limit: int = MAX_TEXT_CHARACTERS

    @sliced
    def run(self, pairs: Pairs) -> Scored:
        results = [scorer.score_with_notices(pairs) for scorer in self.scorers.values()]
        notices = [notice for result in results for notice in result.notices]
        details: list[dict[str, Any]] = []
        if self.conflicts or self.explain:
            details = [{} for _ in pairs]
        if self.conflicts:
            from ontosim.statements.stored import statement_notices, statement_reader

            notices += statement_notices(self.ontologies)
            conflicts = statement_reader(self.ontologies).conflicts(pairs)
            for detail, found in zip(details, conflicts, strict=True):
                detail["conflicts"] = [conflict._asdict() for conflict in found]
        if self.explain:
            for detail, (a, b) in zip(details, pairs, strict=True):
                detail["explanations"] = {n: s.explain(a, b) for n, s in self.scorers.items()}
        scores = np.column_stack([result.scores for result in results])
        return Scored(scores, details, {}, [], [*dict.fromkeys(notices)])
