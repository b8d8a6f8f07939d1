"""Scoring pairs of terms under several measures, with what was guessed and why."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from measures.concepts import measure_row
from ontosim.concepts.ontology import Ontology
from ontosim.concepts.resolved import Resolved
from ontosim.support.limits import MAX_TERM_CHARACTERS
from ontosim.tables.job import Pairs, Scored, sliced


@dataclass(frozen=True)
class ConceptJob:
    ontology: Ontology
    measures: Sequence[str]
    ic: str = "seco"
    approximate: bool = True
    explain: bool = False
    allow_unknown: bool = True
    encoder: str | None = None
    text_limit: int = MAX_TERM_CHARACTERS

    def __post_init__(self) -> None:
        self.run([])  # so that a wrong measure, IC or encoder stops the job before any output

    @sliced
    def run(self, pairs: Pairs) -> Scored:
        a, b = self._resolve([a for a, _ in pairs]), self._resolve([b for _, b in pairs])
        scores = np.column_stack(
            [self.ontology.pairs(a, b, m, ic=self.ic, encoder=self.encoder) for m in self.measures]
        )
        details = []
        if self.explain:
            details = [self._explain(a[i], b[i], scores[i]) for i in range(len(pairs))]
        notices = self.ontology.notices(self.measures)
        unknown = [*dict.fromkeys(a.unknown + b.unknown)]
        words = [*dict.fromkeys(a.without_concept + b.without_concept)]
        return Scored(scores, details, a.taken | b.taken, unknown, notices, words)

    def _resolve(self, terms: list[str]) -> Resolved:
        return self.ontology.resolve(
            terms,
            approximate=self.approximate,
            allow_unknown=self.allow_unknown,
            allow_words=all(measure_row(measure).reads_words for measure in self.measures),
        )

    def _explain(self, a: Resolved, b: Resolved, scores: np.ndarray) -> dict[str, Any]:
        senses = [[asdict(concept) for concept in side.concepts(0)] for side in (a, b)]
        reasons = {
            measure: asdict(self.ontology.explain(a, b, measure, ic=self.ic, encoder=self.encoder))
            for measure, score in zip(self.measures, scores, strict=True)
            if not np.isnan(score)
        }
        return {"concepts": senses, "explanations": reasons}
