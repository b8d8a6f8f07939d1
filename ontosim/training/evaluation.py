"""Judging methods or measures against people's ratings, and against each other."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ontology_store.errors import InputError, OntosimError
from ontosim.concepts.results import taken_notice
from ontosim.sentences.context import Context
from ontosim.sentences.methods import all_methods
from ontosim.sentences.models.pair_sample import pair_hashes
from ontosim.sentences.scorer import SentenceScorer, by_column_name
from ontosim.support import plots
from ontosim.support.locations import StrPath
from ontosim.support.sequences import listed
from ontosim.tables.concept_job import ConceptJob
from ontosim.training.agreement import agreement
from ontosim.training.paired_test import compare_all
from ontosim.training.rated import Rated


def evaluate_sentences(
    rated: Rated, methods: Sequence[StrPath | SentenceScorer], context: Context, plot: Path | None
) -> dict[str, Any]:
    """A method that cannot run here is listed under `failed`, and the others go on."""
    if plot:
        plots.check_can_draw(plot)
    scorers, failed = _load(methods, context)
    scores, notices, hashes = {}, list(rated.notices), pair_hashes(rated.pairs)
    for name, scorer in scorers.items():
        scores[name], about_texts = scorer.score_with_notices(rated.pairs)
        notices += [*scorer.notices, *about_texts]
        if hashes & scorer.uses.fitted_pairs:
            notices.append(
                f"{name} was fitted on pairs that it is judged on here, so its figures are too "
                "high. Judge it on other pairs, or by the cross-validation of 'ontosim fit'."
            )
    notices += [f"{name} was left out. {reason}" for name, reason in failed.items()]
    ends = (rated.ratings.min(), rated.ratings.max())
    on_scale = [
        n for n, s in scorers.items() if s.is_fitted and np.allclose(ends, s.range, atol=0.5)
    ]
    figures = _figures(scores, rated.ratings, on_scale, plot)
    return {"kind": "sentences", **figures, "failed": failed, "notices": [*dict.fromkeys(notices)]}


def evaluate_terms(
    rated: Rated,
    measures: Sequence[str],
    context: Context,
    exact: bool,
    plot: Path | None,
    encoder: str | None = None,
) -> dict[str, Any]:
    if plot:
        plots.check_can_draw(plot)
    options, names = context.options, listed(context.options.ontologies)
    if len(names) > 1:
        raise InputError("Terms are compared in one ontology, so give --in once.")
    terms = [term for pair in rated.pairs for term in pair]
    ontology = context.ontologies.choose(names[0] if names else None, terms)
    approximate = not exact and options.mapper != "dictionary"
    job = ConceptJob(ontology, measures, options.ic or "seco", approximate, encoder=encoder)
    scored = job.run(rated.pairs)
    notices = [*rated.notices, f"Scoring in {ontology.name}.", *scored.all_notices]
    notices += [taken_notice(term, concept) for term, concept in scored.taken.items()]
    facts = {"ontology": ontology.name, "taken": scored.taken, "unknown": scored.unknown}
    figures = _figures(dict(zip(measures, scored.scores.T, strict=True)), rated.ratings, (), plot)
    return {"kind": "terms", **facts, **figures, "failed": {}, "notices": notices}


def _load(
    methods: Sequence[StrPath | SentenceScorer], context: Context
) -> tuple[dict[str, SentenceScorer], dict[str, str]]:
    """The scorers, and why each of the others could not be made."""
    scorers = {method.name: method for method in methods if isinstance(method, SentenceScorer)}
    names = [method for method in methods if not isinstance(method, SentenceScorer)]
    if "all" in names:
        names = [*all_methods(), *(name for name in names if name != "all")]
    errors = {}
    for name, method in by_column_name(names).items():
        try:
            scorers[name] = SentenceScorer(method, context)
        except InputError:
            raise  # a mistake in the request, and nothing has been computed yet
        except OntosimError as error:
            errors[name] = error
    if not scorers:
        raise next(iter(errors.values()))
    return scorers, {name: str(error) for name, error in errors.items()}


def _figures(
    scores: Mapping[str, np.ndarray], gold: np.ndarray, on_scale: Collection[str], plot: Path | None
) -> dict[str, Any]:
    results = {name: agreement(values, gold, name in on_scale) for name, values in scores.items()}
    if plot:
        plots.predicted_against_gold(plot, scores, gold)
    return {"results": results, "comparisons": compare_all(scores, gold)}
