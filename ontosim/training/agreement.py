"""How well scores agree with people's ratings."""

from typing import Any

import numpy as np

from ontology_store.errors import InputError

RESAMPLES = 1_000
MIN_PAIRS = 3


def pearson(a: np.ndarray, b: np.ndarray) -> float:
    """NaN where either side does not vary."""
    if np.ptp(a) == 0 or np.ptp(b) == 0:
        return float("nan")
    return float(np.corrcoef(a, b)[0, 1])


def spearman(a: np.ndarray, b: np.ndarray) -> float:
    from scipy.stats import rankdata

    return pearson(rankdata(a), rankdata(b))


def rescaled(scores: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """The scores stretched over the ratings' range, as Ranasinghe et al. (2019) do."""
    return gold.min() + np.ptp(gold) * (scores - scores.min()) / (np.ptp(scores) or 1)


def agreement(scores: np.ndarray, gold: np.ndarray, on_gold_scale: bool = False) -> dict[str, Any]:
    """Figures over the pairs that have a score, with 95% percentile bootstrap intervals."""
    scored = ~np.isnan(scores)
    if scored.sum() < MIN_PAIRS:
        raise InputError(
            f"Only {scored.sum()} of {len(scores)} pairs have a score, and a correlation needs "
            f"{MIN_PAIRS}. Check the columns and the ontology."
        )
    scores, gold = scores[scored], gold[scored]
    errors = ((scores if on_gold_scale else rescaled(scores, gold)) - gold) ** 2

    def figures(rows: np.ndarray) -> list[float]:
        a, b = scores[rows], gold[rows]
        return [pearson(a, b), spearman(a, b), float(errors[rows].mean())]

    chance = np.random.default_rng(0)
    samples = np.array(
        [figures(chance.integers(len(gold), size=len(gold))) for _ in range(RESAMPLES)]
    )
    result: dict[str, Any] = {
        "pairs": len(scored),
        "scored": len(gold),
        "coverage": float(scored.mean()),
    }
    for name, value, sample in zip(
        ("pearson", "spearman", "mse"), figures(np.arange(len(gold))), samples.T, strict=True
    ):
        defined = not np.isnan(value)
        result[name] = value if defined else None
        result[f"{name}_interval"] = (
            np.nanpercentile(sample, [2.5, 97.5]).tolist() if defined else None
        )
    return result | {"mse_rescaled": not on_gold_scale}
