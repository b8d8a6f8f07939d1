"""How well scores agree with people's ratings."""

import warnings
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

    samples = _bootstrap(scores, gold, errors)
    result: dict[str, Any] = {
        "pairs": len(scored),
        "scored": len(gold),
        "coverage": float(scored.mean()),
    }
    for name, value, sample in zip(
        ("pearson", "spearman", "mse"), _figures(scores, gold, errors), samples, strict=True
    ):
        defined = not np.isnan(value)
        result[name] = value if defined else None
        result[f"{name}_interval"] = (
            np.nanpercentile(sample, [2.5, 97.5]).tolist() if defined else None
        )
    return result | {"mse_rescaled": not on_gold_scale}


def _figures(scores: np.ndarray, gold: np.ndarray, errors: np.ndarray) -> list[float]:
    return [pearson(scores, gold), spearman(scores, gold), float(errors.mean())]


def _bootstrap(*columns: np.ndarray) -> np.ndarray:
    """A row of resampled values for each figure."""
    from scipy.stats import bootstrap

    # A resample in which nothing varies has no correlation. SciPy warns; the caller skips it.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return bootstrap(
            columns,
            _figures,
            n_resamples=RESAMPLES,
            batch=10,
            paired=True,
            vectorized=False,
            method="percentile",
            random_state=0,
        ).bootstrap_distribution
