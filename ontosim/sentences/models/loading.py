"""Opening a saved model of any kind as a scorer."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ontology_store.errors import InputError, OntosimError
from ontosim.sentences.context import Context, Options
from ontosim.sentences.models import saved_paths
from ontosim.sentences.protocol import Method
from ontosim.sentences.scorers.regression import Regression
from ontosim.sentences.scorers.weighted import Part
from ontosim.support import model_files
from ontosim.support.extras import check_installed
from ontosim.support.old_starter import old_starter_notices

SHIPPED_FOLDER = Path(__file__).parent
MAX_MODEL_NESTING = 8


def load_shipped(context: Context, name: str) -> Method:
    ending = "model" if name == "sif" else "json"
    return load_model(SHIPPED_FOLDER / f"{name}.{ending}", context)


def load_default(context: Context, name: str) -> Method:
    """`best` or `fast`."""
    from ontosim.sentences.scorers.adjusted import AdjustedScorer
    from ontosim.statements.stored import statement_reader

    return AdjustedScorer(load_shipped(context, name), statement_reader(context.ontologies))


def load_model(path: Path, context: Context) -> Method:
    """What a model refers to is loaded outside `reading`, which blames this file for errors."""
    if context.nesting > MAX_MODEL_NESTING:
        raise InputError(f"{path} is among its own features. Fit it again under a new name.")
    facts, arrays = model_files.read(path)
    with model_files.reading(path):
        kind = facts["kind"]
        embedding = (
            saved_paths.for_use(facts["embedding"], path) if kind in ("sif", "tfidf") else ""
        )
    if kind == "regression":
        return _regression(path, facts, context)
    if kind == "word2vec":
        return context.build(f"avg:{path}", context)
    if kind == "doc2vec":
        check_installed("gensim", "A doc2vec model of your own")
        from ontosim.sentences.scorers.doc2vec import Doc2VecScorer

        with model_files.reading(path):
            return Doc2VecScorer(facts, arrays)
    if embedding:
        from ontosim.sentences.scorers import weighting

        loaded = context.embedding(embedding)
        with model_files.reading(path):
            return weighting.load(facts, arrays, loaded)
    raise InputError(f"{path} holds a {kind!r} model, which is new to this ontosim. Upgrade it.")


def _regression(path: Path, facts: Mapping[str, Any], context: Context) -> Regression:
    if facts.get("ontologies"):
        context.ontologies.open()
    with model_files.reading(path):
        options = _options(path, facts, context)
        first, *rest = facts["features"]
        wanted = [
            (f, saved_paths.for_use(f["method"], path), _number(f["weight"]))
            for f in (first, *rest)
        ]
        curve = facts["calibration"]
        if curve is not None:
            curve = [[_number(x), _number(y)] for x, y in (curve[0], *curve[1:])]
        low, high = map(_number, facts["scale"])
        intercept, drops_citations = _number(facts["intercept"]), facts["drops_citations"]
        fitted_pairs = frozenset(facts.get("fitted_pairs", "").split())
    within = replace(context, options=options, nesting=context.nesting + 1)
    parts = {}
    for feature, method, weight in wanted:
        try:
            parts[feature["method"]] = Part(weight, context.build(method, within))
        except OntosimError as error:
            if path.parent == SHIPPED_FOLDER and method.startswith("encoder"):
                raise OntosimError(
                    f"{error} Or use --method fast, which needs no model."
                ) from error
            raise
        if "fingerprint" in feature and feature["fingerprint"] != saved_paths.fingerprint(
            Path(method)
        ):
            context.notices.append(
                f"{method} has changed since {path} was fitted on it. Fit it again."
            )
    return Regression(parts, intercept, (low, high), curve, drops_citations, fitted_pairs)


def _options(path: Path, facts: Mapping[str, Any], context: Context) -> Options:
    """What the model was fitted with, unless the user or the store says otherwise."""
    fitted = Options(**facts["options"])
    given = context.options.given()
    if not facts["ontologies"]:
        return replace(fitted, **given)
    store = context.ontologies
    differences = [
        f"{key} {getattr(fitted, key) or 'unset'}, not {value}"
        for key, value in given.items()
        if value != getattr(fitted, key)
        and not (key == "ontologies" and list(value) == fitted.ontologies)
    ]
    differences += [
        f"{used['name']} {used['version']}, which this store "
        + ("has in another build" if used["name"] in store else "lacks")
        for used in facts["ontologies"]
        if used["name"] not in store
        or store.stored(used["name"]).fingerprint != used["fingerprint"]
    ]
    if differences:
        context.notices.extend(old_starter_notices(map(store.stored, store)))
        context.notices.append(
            f"{path.stem} was fitted with {'; '.join(differences)}. Its scale may be off."
        )
    if not set(fitted.ontologies or ()) <= store.keys():
        fitted = replace(fitted, ontologies=None)
    return replace(fitted, **given)


def _number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is no number")
    return float(value)
