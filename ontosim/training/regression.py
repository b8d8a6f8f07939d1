"""The regression and its cross-validation, on arrays."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import StratifiedKFold

from ontology_store.errors import InputError
from ontosim.training.agreement import pearson, spearman

CURVES = ("linear", "bounded", "isotonic")
_STRATA = 5
_RIDGE = 0.5
# A bounded model is left as it is over the middle of the scale, and bent only this near the ends.
_BEND = 1 / 8


class Line(NamedTuple):
    weights: np.ndarray
    intercept: float
    calibration: list[list[float]] | None

    def predict(self, features: np.ndarray) -> np.ndarray:
        sums = features @ self.weights + self.intercept
        return sums if self.calibration is None else np.interp(sums, *np.array(self.calibration).T)


def fit_line(features: np.ndarray, gold: np.ndarray, curve: str = "linear") -> Line:
    """Least squares, and then for "isotonic" the rising curve that fits its sums best."""
    if curve == "bounded":
        return _bounded_line(features, gold)
    model = LinearRegression().fit(features, gold)
    points = None
    if curve == "isotonic":
        steps = IsotonicRegression().fit(model.predict(features), gold)
        points = np.column_stack([steps.X_thresholds_, steps.y_thresholds_]).tolist()
    return Line(model.coef_, float(model.intercept_), points)


def _bounded_line(features: np.ndarray, gold: np.ndarray) -> Line:
    """No weight is negative, and a curve that bends only near its ends keeps scores on the scale.

    It reaches those ends only where every feature is 0, or 1. Clipping would instead give one top
    score to all close pairs, which are the ones that finding duplicates has to tell apart.
    """
    # Ridge shares weight among features that say much the same, where least squares on few pairs
    # would bet on one. It sets only their proportions, so that scores do not shrink to the mean.
    shares = Ridge(_RIDGE, positive=True).fit(features, gold).coef_
    model = LinearRegression(positive=True).fit((features @ shares)[:, None], gold)
    weights, bottom = shares * model.coef_[0], float(model.intercept_)
    top = bottom + max(float(weights.sum()), float((features @ weights).max()), 1e-9)
    low, high = float(gold.min()), float(gold.max())
    bends = [max(low, bottom) + (high - low) * _BEND, min(high, top) - (high - low) * _BEND]
    middle = [[bend, bend] for bend in bends] if bends[0] < bends[1] else []
    return Line(weights, bottom, [[bottom, low], *middle, [top, high]])


def folds(gold: np.ndarray, count: int, seed: int) -> Iterator[np.ndarray]:
    """Masks of test rows, stratified by fifths of the ratings, or coarser where they are few."""
    rows = np.arange(len(gold))
    ranks = np.argsort(np.argsort(gold, kind="stable"))
    strata = ranks * min(_STRATA, len(gold) // count) // len(gold)
    splits = StratifiedKFold(count, shuffle=True, random_state=seed).split(rows, strata)
    return (np.isin(rows, test) for _, test in splits)


def out_of_fold(
    features: np.ndarray,
    gold: np.ndarray,
    curve: str = "linear",
    fold_count: int = 10,
    repeats: int = 10,
) -> np.ndarray:
    """For each repeat, each pair's prediction by a model that did not see it."""
    predicted = np.empty((repeats, len(gold)))
    for seed in range(repeats):
        for test in folds(gold, fold_count, seed):
            line = fit_line(features[~test], gold[~test], curve)
            predicted[seed, test] = line.predict(features[test])
    return predicted


def cross_validate(
    features: np.ndarray,
    gold: np.ndarray,
    curve: str = "linear",
    fold_count: int = 10,
    repeats: int = 10,
) -> dict[str, Any]:
    """Each figure is the mean over the repeats."""
    if len(gold) < 2 * fold_count or np.ptp(gold) == 0:
        raise InputError(
            f"{fold_count} folds need at least {2 * fold_count} rated pairs, with ratings that "
            f"differ; there are {len(gold)}. Give more pairs, or fewer --folds."
        )
    by_fold, pooled = [], []
    for seed, predicted in enumerate(out_of_fold(features, gold, curve, fold_count, repeats)):
        by_fold += [pearson(predicted[test], gold[test]) for test in folds(gold, fold_count, seed)]
        error = np.mean((predicted - gold) ** 2)
        pooled.append([pearson(predicted, gold), spearman(predicted, gold), error])
    defined = [r for r in by_fold if not np.isnan(r)]
    pooled_r, pooled_rho, mse = np.mean(pooled, axis=0).tolist()
    return {
        "pairs": len(gold),
        "folds": fold_count,
        "repeats": repeats,
        "mean_fold_pearson": round(float(np.mean(defined)), 4) if defined else None,
        "pooled_pearson": round(pooled_r, 4),
        "pooled_spearman": round(pooled_rho, 4),
        "pooled_mse": round(mse, 4),
    }
