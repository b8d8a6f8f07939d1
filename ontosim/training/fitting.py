"""Fitting and cross-validating the regression."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LinearRegression, Ridge

from ontology_store.errors import InputError
from ontosim.sentences.models import saved_paths
from ontosim.sentences.protocol import Pair
from ontosim.sentences.registry import Registry, is_built_in, is_saved_model, plugins
from ontosim.sentences.scorers.regression import without_citations
from ontosim.support import model_files
from ontosim.training.agreement import pearson, spearman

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
    """Masks of test rows, stratified: each fifth of the ratings is dealt out in turn."""
    strata = np.argsort(np.argsort(gold, kind="stable")) * _STRATA // len(gold)
    order = np.lexsort((np.random.default_rng(seed).random(len(gold)), strata))
    fold_of = np.argsort(order) % count
    return (fold_of == fold for fold in range(count))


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


def feature_table(
    registry: Registry, methods: Sequence[str], pairs: Sequence[Pair], drop_citations: bool
) -> np.ndarray:
    if drop_citations:
        pairs = [(without_citations(a), without_citations(b)) for a, b in pairs]
    scorers = [registry.scorer(method) for method in methods]
    return np.column_stack([scorer.score(pairs) for scorer in scorers])


def fit(
    registry: Registry,
    methods: Sequence[str],
    pairs: Sequence[Pair],
    gold: np.ndarray,
    output: Path,
    *,
    curve: str = "linear",
    drop_citations: bool = False,
    fold_count: int = 10,
    repeats: int = 10,
    fitted_on: str = "",
) -> dict[str, Any]:
    """Save a model, and return what was saved."""
    if any(is_saved_model(m) and Path(m).resolve() == output.resolve() for m in methods):
        raise InputError(f"{output} is one of the features. Save the model under another name.")
    features = feature_table(registry, methods, pairs, drop_citations)
    if not np.ptp(features, axis=0).any():
        raise InputError("Every method gives all pairs the same score. Choose other methods.")
    scale = (float(gold.min()), float(gold.max()))
    figures = cross_validate(features, gold, curve, fold_count, repeats)
    line = fit_line(features, gold, curve)

    shared, options = registry.shared, registry.options
    if shared.setups_used:
        setup = shared.setups_used[0]
        options = options._replace(mapper=setup.mapper)
        if not options.weights:
            options = options._replace(ontologies=list(setup.ontologies))
    ontologies = [shared.store()[name]._stored for name in shared.ontologies_used]
    facts = {
        "features": [_feature(m, w, output) for m, w in zip(methods, line.weights, strict=True)],
        "intercept": line.intercept,
        "scale": scale,
        "calibration": line.calibration,
        "drops_citations": drop_citations,
        "options": {key: value for key, value in options._asdict().items() if value is not None},
        "ontologies": [
            {"name": o.name, "version": o.version, "fingerprint": o.fingerprint} for o in ontologies
        ],
        "fitted_on": fitted_on,
        "cross_validation": figures,
    }
    model_files.save(output, "regression", facts)
    return facts


def _feature(method: str, weight: float, output: Path) -> dict[str, Any]:
    is_bare_name = ":" not in method and (is_built_in(method) or method in plugins())
    name = method if is_bare_name else saved_paths.for_saving(method, output)
    feature = {"method": name, "weight": float(weight)}
    if is_saved_model(method):
        feature["fingerprint"] = saved_paths.fingerprint(Path(method))
    return feature
