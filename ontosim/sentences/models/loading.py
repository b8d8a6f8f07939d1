"""Opening a saved model of any kind as a scorer."""

import logging
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ontology_store.errors import InputError, OntosimError
from ontosim.concepts.linking import has_scispacy
from ontosim.sentences.models import saved_paths
from ontosim.sentences.protocol import SentenceScorer
from ontosim.sentences.registry import SHIPPED_FOLDER, Options, Registry
from ontosim.sentences.scorers.regression import Regression
from ontosim.support import model_files

log = logging.getLogger("ontosim")


def load_model(path: Path, registry: Registry) -> SentenceScorer:
    """What a model refers to is loaded outside `reading`, which blames this file for errors."""
    facts, arrays = model_files.read(path)
    with model_files.reading(path):
        kind = facts["kind"]
        embedding = (
            saved_paths.for_use(facts["embedding"], path) if kind in ("sif", "tfidf") else ""
        )
    if kind == "regression":
        return _regression(path, facts, registry)
    if kind == "word2vec":
        return registry.scorer(f"avg:{path}")
    if kind == "doc2vec":
        from ontosim.sentences.scorers.doc2vec import Doc2VecScorer

        with model_files.reading(path):
            return Doc2VecScorer(facts, arrays)
    if embedding:
        from ontosim.sentences.scorers import weighting

        loaded = registry.shared.embedding(embedding)
        with model_files.reading(path):
            return weighting.load(facts, arrays, loaded)
    raise InputError(f"{path} holds a {kind!r} model, which is new to this ontosim. Upgrade it.")


def _regression(path: Path, facts: Mapping[str, Any], registry: Registry) -> Regression:
    if facts.get("ontologies"):
        registry.shared.store()
    with model_files.reading(path):
        features = registry.within(_options(path, facts, registry))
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
    parts = {}
    for feature, method, weight in wanted:
        try:
            parts[feature["method"]] = (weight, features.scorer(method))
        except OntosimError as error:
            if path.parent == SHIPPED_FOLDER and method.startswith("encoder"):
                raise OntosimError(
                    f"{error} Or use --method fast, which needs no model."
                ) from error
            raise
        if "fingerprint" in feature and feature["fingerprint"] != saved_paths.fingerprint(
            Path(method)
        ):
            log.warning("%s has changed since %s was fitted on it. Fit it again.", method, path)
    return Regression(parts, intercept, (low, high), curve, drops_citations)


def _options(path: Path, facts: Mapping[str, Any], registry: Registry) -> Options:
    """What the model was fitted with, unless the user or the store says otherwise."""
    fitted = Options(**facts["options"])
    given = {key: value for key, value in registry.options._asdict().items() if value is not None}
    if not facts["ontologies"]:
        return fitted._replace(**given)
    store = registry.shared.store()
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
        or store[used["name"]]._stored.fingerprint != used["fingerprint"]
    ]
    if differences:
        log.warning(
            "%s was fitted with %s. Its scale may be off.", path.stem, "; ".join(differences)
        )
    if not set(fitted.ontologies or ()) <= store.keys():
        fitted = fitted._replace(ontologies=None)
    if fitted.mapper == "scispacy" and not has_scispacy():
        fitted = fitted._replace(mapper=None, spacy_model=None)  # the linker says what it uses
    return fitted._replace(**given)


def _number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is no number")
    return float(value)
