"""A conditional logit: each concept's odds, against "none of these", follow from its evidence.

scripts/fit_mapper.py fits the weights.
"""

import json
import math
from collections.abc import Sequence
from operator import mul
from pathlib import Path
from typing import NamedTuple

from concept_mapper.candidates.proposals import Proposal
from concept_mapper.index.entries import Entry, Trust
from concept_mapper.ranking.evidence import Evidence

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
FIXED_WEIGHTS = {"log_prior": 1.0, "users_name": 20.0}


class Ranked(NamedTuple):
    entry: Entry
    confidence: float
    match: str


class Ranker:
    def __init__(self) -> None:
        fitted = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
        self._weights = Evidence(**fitted["evidence"], **FIXED_WEIGHTS)
        self._context_weight: float = fitted["context_cosine"]

    def rank(self, proposals: Sequence[Proposal], evidence: Sequence[Evidence]) -> list[Ranked]:
        """One for each concept, by its best name, with the likeliest first."""
        scores = [sum(map(mul, self._weights, aspects)) for aspects in evidence]
        best: dict[tuple[int, int], int] = {}
        for place in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
            best.setdefault(proposals[place].entry.key, place)
        total = 1 + sum(math.exp(scores[place]) for place in best.values())
        return [
            Ranked(
                proposals[place].entry,
                math.exp(scores[place]) / total,
                _match(proposals[place], evidence[place]),
            )
            for place in best.values()
        ]

    def in_context(self, ranking: Sequence[Ranked], cosines: Sequence[float]) -> list[Ranked]:
        """Shares out the concepts' total chance anew, by their cosines with the text around."""
        odds = [
            ranked.confidence * math.exp(self._context_weight * cosine)
            for ranked, cosine in zip(ranking, cosines, strict=True)
        ]
        scale = sum(ranked.confidence for ranked in ranking) / sum(odds)
        shared = [r._replace(confidence=o * scale) for r, o in zip(ranking, odds, strict=True)]
        return sorted(shared, key=lambda ranked: -ranked.confidence)


def _match(proposal: Proposal, evidence: Evidence) -> str:
    if evidence.has_other_words or evidence.adds_generic_word or evidence.edits:
        return "approximate"
    if not evidence.same_words or proposal.entry.trust == Trust.NARROWER:
        return "broader"
    if proposal.wording.match:
        return proposal.wording.match
    if evidence.other_word_forms:
        return "approximate"
    differs = evidence.other_spelling or evidence.other_order or proposal.wording.is_stripped
    return "normalised" if differs else "exact"
