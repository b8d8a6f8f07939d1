"""ontosim concepts"""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from ontosim.cli import explanations, options, pair_files
from ontosim.cli.console import say, say_json
from ontosim.concepts.results import labelled, taken_notice
from ontosim.store import Store
from ontosim.tables.concept_job import ConceptJob
from ontosim.tables.reader import Layout

log = logging.getLogger("ontosim")


@click.command()
@click.argument("pair", nargs=-1, metavar="[A B]")
@options.ontology
@options.measures
@options.ic
@options.exact
@options.explain
@options.as_json
@pair_files.file_options
@options.layout
@options.store
def concepts(
    pair: tuple[str, ...],
    ontology: str | None,
    measures: Sequence[str],
    ic: str,
    exact: bool,
    explain: bool,
    as_json: bool,
    files: pair_files.FileOptions,
    layout: Layout,
    store: Store,
) -> None:
    """Compare two terms or ids, or a file of pairs."""
    pair_files.check_input(pair, files, as_json)
    measures = list(dict.fromkeys(measures)) or ["path"]

    def make_job(terms: Sequence[str]) -> ConceptJob:
        chosen = store.ontology_for(terms, ontology)
        if ontology is None and files.file:
            log.info("Scoring in %s.", chosen.name)
        detailed = explain or (as_json and not files.file)
        return ConceptJob(chosen, measures, ic, not exact, detailed, allow_unknown=bool(files.file))

    if files.file:
        extra: dict[str, Any] = {}
        if explain:
            extra = {f"concept{side + 1}": partial(_sense, measures[0], side) for side in (0, 1)}
            extra["ancestor"] = partial(_ancestor, measures[0])
        pair_files.score_file(files, layout, "terms", make_job, measures, extra, as_json)
        return

    job = make_job(pair)
    result = job.run([(pair[0], pair[1])])
    scores = dict(zip(measures, result.scores[0].tolist(), strict=True))
    if as_json:
        details = result.details[0] if explain else {"concepts": result.details[0]["concepts"]}
        say_json(
            {"ontology": job.ontology.name, "scores": scores, "taken": result.taken, **details}
        )
        return
    if ontology is None:
        log.info("Scored in %s.", job.ontology.name)
    for term, concept in result.taken.items():
        say(taken_notice(term, concept))
    for measure, score in scores.items():
        say(f"{measure}\t{score:.4f}")
        if explain:
            explanations.show_concepts(pair, result.details[0], measure)


def _sense(measure: str, side: int, details: dict[str, Any]) -> str:
    path = details["explanations"].get(measure, {}).get("path")
    senses = [path[-side]] if path else details["concepts"][side]
    return "; ".join(map(labelled, senses))


def _ancestor(measure: str, details: dict[str, Any]) -> str:
    ancestor = details["explanations"].get(measure, {}).get("ancestor")
    return labelled(ancestor) if ancestor else ""
