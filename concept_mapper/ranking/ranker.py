"""A conditional logit: each concept's odds, against "none of these", follow from its evidence.

scripts/fit_mapper.py fits the weights.
"""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from concept_mapper.candidates.proposals import Proposal
from concept_mapper.index.entries import Entry
from concept_mapper.ranking.aspects import Evidence

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
FIXED_WEIGHTS = {"log_prior": 1.0, "users_name": 20.0}


class Ranked(NamedTuple):
    entry: Entry
    confidence: float
    match: str


class Ranker:
    def __init__(self) -> None:
        fitted = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
        self._weights: dict[str, float] = fitted["evidence"] | FIXED_WEIGHTS
        self._context_weight: float = fitted["context_cosine"]

    def rank(self, proposals: Sequence[Proposal], evidence: Sequence[Evidence]) -> list[Ranked]:
        """One for each concept, by its best name, with the likeliest first."""
        weights, odds = self._weights, []
        for aspects in evidence:
            score = 0.0
            for aspect, value in aspects.items():
                score += weights[aspect] * value
            odds.append(math.exp(score))
        best: dict[tuple[int, int], int] = {}
        for place in sorted(range(len(odds)), key=odds.__getitem__, reverse=True):
            best.setdefault(proposals[place].entry.key, place)
        total = 1 + sum(map(odds.__getitem__, best.values()))
        return [
            Ranked(proposals[i].entry, odds[i] / total, _match(proposals[i], evidence[i]))
            for i in best.values()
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
    has = evidence.get
    if has("has_other_words") or has("adds_generic_word") or has("edits"):
        return "approximate"
    if not has("same_words") or has("narrower_name"):
        return "broader"
    if proposal.wording.match:
        return proposal.wording.match
    if has("other_word_forms"):
        return "approximate"
    differs = has("other_spelling") or has("other_order") or proposal.wording.is_stripped
    return "normalised" if differs else "exact"
