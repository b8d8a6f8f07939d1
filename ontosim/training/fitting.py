"""Fitting methods' scores to ratings, and saving the model with what it depends on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ontology_store.errors import InputError, unknown_choice
from ontosim.sentences.citations import without_citations
from ontosim.sentences.context import Context
from ontosim.sentences.methods import as_given, is_built_in, is_saved_model
from ontosim.sentences.models import saved_paths
from ontosim.sentences.models.pair_sample import pair_sample
from ontosim.sentences.protocol import Pair, Uses
from ontosim.sentences.scorer import SentenceScorer
from ontosim.sentences.scorers.plugin import plugins
from ontosim.support import model_files
from ontosim.support.locations import StrPath
from ontosim.support.outputs import check_output
from ontosim.training.rated import Rated
from ontosim.training.regression import CURVES, cross_validate, fit_line


def fit(
    rated: Rated,
    methods: Sequence[StrPath],
    output: Path,
    context: Context,
    *,
    curve: str = "linear",
    drop_citations: bool = False,
    fold_count: int = 10,
    repeats: int = 10,
) -> dict[str, Any]:
    """Save a model. Returns what was saved, and the notices."""
    names = list(dict.fromkeys(as_given(method) for method in methods))
    if curve not in CURVES:
        raise unknown_choice("curve", curve, CURVES)
    if not names or fold_count < 2 or repeats < 1:
        raise InputError("Give at least one method, two folds and one repeat.")
    check_output(output, [context.ontologies.path, *filter(None, [rated.path])])
    if any(is_saved_model(name) and Path(name).resolve() == output.resolve() for name in names):
        raise InputError(f"{output} is one of the features. Save the model under another name.")

    scorers = [SentenceScorer(name, context) for name in names]
    features, notices = feature_table(scorers, rated.pairs, drop_citations)
    if not np.ptp(features, axis=0).any():
        raise InputError("Every method gives all pairs the same score. Choose other methods.")
    figures = cross_validate(features, rated.ratings, curve, fold_count, repeats)
    line = fit_line(features, rated.ratings, curve)
    uses = Uses.of_all(scorer.uses for scorer in scorers)
    ontologies = [context.ontologies.stored(name) for name in uses.ontologies]
    facts = {
        "features": [_feature(m, w, output) for m, w in zip(names, line.weights, strict=True)],
        "intercept": line.intercept,
        "scale": [float(rated.ratings.min()), float(rated.ratings.max())],
        "calibration": line.calibration,
        "drops_citations": drop_citations,
        "options": _options_used(context, uses),
        "ontologies": [
            {"name": o.name, "version": o.version, "fingerprint": o.fingerprint} for o in ontologies
        ],
        "fitted_on": rated.path.name if rated.path else "",
        "cross_validation": figures,
        "fitted_pairs": pair_sample(rated.pairs),
    }
    model_files.save(output, "regression", facts)
    return {**facts, "notices": list(dict.fromkeys([*rated.notices, *notices]))}


def feature_table(
    scorers: Sequence[SentenceScorer], pairs: Sequence[Pair], drop_citations: bool
) -> tuple[np.ndarray, list[str]]:
    """A column for each scorer, and their notices."""
    if drop_citations:
        pairs = [(without_citations(a), without_citations(b)) for a, b in pairs]
    columns, notices = [], []
    for scorer in scorers:
        scores, about_texts = scorer.score_with_notices(pairs)
        columns.append(scores)
        notices += [*scorer.notices, *about_texts]
    return np.column_stack(columns), notices


def _options_used(context: Context, uses: Uses) -> dict[str, Any]:
    """The defaults that were taken are saved too, since another store may have other ones."""
    options = context.options.given()
    if uses.links:
        options["mapper"] = uses.links[0].mapper
        if not context.options.weights:
            options["ontologies"] = list(uses.links[0].ontologies)
    return options


def _feature(method: str, weight: float, output: Path) -> dict[str, Any]:
    is_bare_name = ":" not in method and (is_built_in(method) or method in plugins())
    name = method if is_bare_name else saved_paths.for_saving(method, output)
    feature = {"method": name, "weight": float(weight)}
    if is_saved_model(method):
        feature["fingerprint"] = saved_paths.fingerprint(Path(method))
    return feature
