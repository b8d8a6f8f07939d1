"""Keeping scores true to the rating scale, on which 3 means that something important differs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ontosim.statements.reader import Pair, StatementReader
from ontosim.statements.reading.lexicon import unlisted_topics

TOP, CONFLICT_CEILING, DUPLICATE_FLOOR = 4.0, 3.0, 3.5
# With a conflict, the scores from here to the top are pressed in under the ceiling.
CONFLICT_KNEE = 2.8
# Under the knee only a proof would change a score, and reading is spared where none is likely.
LOW_SCORE = 1.5
SHORT_TEXT = 100  # characters


def adjust_scores(reader: StatementReader, pairs: Sequence[Pair], scores: np.ndarray) -> np.ndarray:
    """Conflicts go to 3 or less, and proven duplicates to 3.5 or more. Each keeps its order."""
    adjusted = np.array(scores, np.float64)
    rows = [row for row, score in enumerate(adjusted.tolist()) if _may_change(pairs[row], score)]
    comparisons = reader.compare([pairs[row] for row in rows])
    for row, (conflicts, proof) in zip(rows, comparisons, strict=True):
        adjusted[row] = _adjusted(adjusted[row], bool(conflicts), proof is not None)
    return adjusted


def explain_adjustment(reader: StatementReader, a: str, b: str, score: float) -> dict[str, Any]:
    """What `adjust_scores` does to this score, or None, and the statements behind that."""
    statements = reader.explain(a, b)
    has_conflict = bool(statements["conflicts"])
    change = 0.0
    if _may_change((a, b), score):
        change = _adjusted(score, has_conflict, statements["duplicates"]) - score
    reason = "conflict" if has_conflict else "duplicate"
    adjustment = {"reason": reason, "before": score, "change": change} if change else None
    return {"adjustment": adjustment, "statements": statements}


def _may_change(pair: Pair, score: float) -> bool:
    a, b = pair
    is_short = max(len(a), len(b)) <= SHORT_TEXT
    if a == b or (score < LOW_SCORE and not is_short):
        return False
    if score > CONFLICT_KNEE or (score >= LOW_SCORE and is_short):
        return True
    # The method knows the store's synonyms, but not the tables': "NKDA", "q6h", "0.5 g".
    return unlisted_topics(a) == unlisted_topics(b)


def _adjusted(score: float, has_conflict: bool, is_duplicate: bool) -> float:
    if is_duplicate:
        return DUPLICATE_FLOOR + (TOP - DUPLICATE_FLOOR) * score / TOP
    if has_conflict and score > CONFLICT_KNEE:
        share = (score - CONFLICT_KNEE) / (TOP - CONFLICT_KNEE)
        return CONFLICT_KNEE + (CONFLICT_CEILING - CONFLICT_KNEE) * share
    return score
