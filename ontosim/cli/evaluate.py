"""ontosim evaluate"""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from ontosim.cli import console, options
from ontosim.cli.sentences import chosen_methods
from ontosim.sentences.registry import Options, Registry
from ontosim.sentences.scorers.regression import Regression
from ontosim.support import plots
from ontosim.tables.columns import RatedPairs, read_rated
from ontosim.tables.jobs import ConceptJob, choose_ontology, taken_note
from ontosim.tables.reader import Layout, local_file, read_table
from ontosim.training.agreement import agreement

log = logging.getLogger("ontosim")


@click.command()
@click.argument("file", type=options.FILE)
@options.methods
@options.measures
@options.rating
@options.exact
@click.option(
    "--plot", type=options.FILE, help="Draw scores against ratings in a .png, .svg or .pdf file."
)
@options.as_json
@options.scoring
@options.layout
@options.store
def evaluate(
    file: Path,
    methods: Sequence[str],
    measures: Sequence[str],
    rating: str | None,
    exact: bool,
    plot: Path | None,
    as_json: bool,
    scoring: Options,
    layout: Layout,
    store: options.StoreAccess,
) -> None:
    """Compare scores with people's ratings of sentence pairs or term pairs."""
    if methods and measures:
        raise click.UsageError("Give --method for sentences or --measure for terms, not both.")
    if plot:
        plots.check_can_draw(plot)
    kind = "sentences" if methods else "terms" if measures else None
    with local_file(file) as opened:
        rated = read_rated(read_table(opened, layout), layout.columns, rating, kind)
    facts: dict[str, Any] = {"kind": rated.kind}
    on_gold_scale = set()
    if rated.kind == "terms":
        scores = _term_scores(rated, measures or ["path"], scoring, exact, store, facts)
    else:
        registry, scores = Registry(store, scoring), {}
        for name, method in chosen_methods(methods).items():
            scorer = registry.scorer(method)
            scores[name] = scorer.score(rated.pairs)
            ends = (rated.ratings.min(), rated.ratings.max())
            if isinstance(scorer, Regression) and np.allclose(ends, scorer.range, atol=0.5):
                on_gold_scale.add(name)
    results = {
        name: agreement(s, rated.ratings, name in on_gold_scale) for name, s in scores.items()
    }
    if plot:
        plots.predicted_against_gold(plot, scores, rated.ratings)
    if as_json:
        console.say_json({**facts, "results": results})
        return
    console.say("method\tpearson\tspearman\tmse\tcoverage")
    for name, result in results.items():
        figures = [_with_interval(result, key) for key in ("pearson", "spearman", "mse")]
        console.say("\t".join([name, *figures, f"{result['scored']}/{result['pairs']}"]))


def _term_scores(
    rated: RatedPairs,
    measures: Sequence[str],
    scoring: Options,
    exact: bool,
    store: options.StoreAccess,
    facts: dict[str, Any],
) -> dict[str, np.ndarray]:
    if len(scoring.ontologies or ()) > 1:
        raise click.UsageError("Terms are compared in one ontology, so give --in once.")
    sample = [term for pair in rated.pairs[:200] for term in pair]
    name = choose_ontology(store(), next(iter(scoring.ontologies or ()), None), sample).name
    approximate = not exact and scoring.mapper != "dictionary"
    result = ConceptJob(name, measures, scoring.ic or "seco", approximate).start(store)(rated.pairs)
    facts.update(ontology=name, taken=result.taken, unknown=result.unknown)
    log.info("Scoring in %s.", name)
    for term, concept in result.taken.items():
        log.warning("%s", taken_note(term, concept))
    return dict(zip(measures, result.scores.T, strict=True))


def _with_interval(result: dict[str, Any], key: str) -> str:
    if result[key] is None:
        return "undefined (no variation)"
    low, high = result[f"{key}_interval"]
    return f"{result[key]:.3f} [{low:.3f}, {high:.3f}]"
