"""Scoring pairs of terms under several measures, with what was guessed and why."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ontosim.concepts.ontology import Ontology, Resolved
from ontosim.support.limits import MAX_TERM_CHARACTERS
from ontosim.tables.job import Pairs, Scored


@dataclass(frozen=True)
class ConceptJob:
    ontology: Ontology
    measures: Sequence[str]
    ic: str = "seco"
    approximate: bool = True
    explain: bool = False
    allow_unknown: bool = True
    text_limit: int = MAX_TERM_CHARACTERS

    def __post_init__(self) -> None:
        self.run([])  # so that a wrong measure or IC stops the job before any output

    def run(self, pairs: Pairs) -> Scored:
        a, b = self._resolve([a for a, _ in pairs]), self._resolve([b for _, b in pairs])
        scores = np.column_stack([self.ontology.pairs(a, b, m, ic=self.ic) for m in self.measures])
        details = [self._explain(a[i], b[i]) for i in range(len(pairs))] if self.explain else []
        return Scored(scores, details, a.taken | b.taken, [*dict.fromkeys(a.unknown + b.unknown)])

    def _resolve(self, terms: list[str]) -> Resolved:
        return self.ontology.resolve(
            terms, approximate=self.approximate, allow_unknown=self.allow_unknown
        )

    def _explain(self, a: Resolved, b: Resolved) -> dict[str, Any]:
        senses = [[asdict(concept) for concept in side.concepts(0)] for side in (a, b)]
        reasons = {}
        if all(senses):
            reasons = {m: asdict(self.ontology.explain(a, b, m, ic=self.ic)) for m in self.measures}
        return {"concepts": senses, "explanations": reasons}
