"""ontosim concepts"""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from ontosim.cli import options, pair_files
from ontosim.cli.console import say, say_json
from ontosim.cli.terms import naming_notices
from ontosim.concepts.mapping import GUESSES
from ontosim.concepts.results import labelled, path_text, taken_notice
from ontosim.store import Store
from ontosim.support.notices import log_notices
from ontosim.tables.concept_job import ConceptJob
from ontosim.tables.reader import Layout

log = logging.getLogger("ontosim")


@click.command()
@click.argument("pair", nargs=-1, metavar="[A B]")
@options.ontology
@options.measures
@options.ic
@options.encoder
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
    encoder: str | None,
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
        detailed = explain or not files.file
        return ConceptJob(chosen, measures, ic, not exact, detailed, bool(files.file), encoder)

    if files.file:
        extra: dict[str, Any] = {}
        if explain:
            extra = {f"concept{side + 1}": partial(_sense, measures[0], side) for side in (0, 1)}
            extra["ancestor"] = partial(_ancestor, measures[0])
        pair_files.score_file(files, layout, "terms", make_job, measures, extra, as_json)
        return

    job = make_job(pair)
    result = job.run([(pair[0], pair[1])])
    log_notices(result.all_notices)
    scores = dict(zip(measures, result.scores[0].tolist(), strict=True))
    if as_json:
        details = result.details[0] if explain else {"concepts": result.details[0]["concepts"]}
        facts = {"ontology": job.ontology.name, "scores": scores, "taken": result.taken}
        say_json(facts | details | ({"notices": result.all_notices} if result.all_notices else {}))
        return
    if ontology is None:
        log.info("Scored in %s.", job.ontology.name)
    for term, senses in zip(pair, result.details[0]["concepts"], strict=True):
        taken = result.taken.get(term)
        if taken and (taken["match"] in GUESSES or taken["rivals"]):
            say(taken_notice(term, taken))  # a doubt is part of the result
        elif taken:
            log_notices([taken_notice(term, taken)])
        elif not explain:
            log_notices(naming_notices(term, senses))
    for measure, score in scores.items():
        say(f"{measure}\t{score:.4f}")
        if explain:
            _show_reasons(pair, result.details[0], measure)


def _show_reasons(terms: Sequence[str], details: dict[str, Any], measure: str) -> None:
    reasons = details["explanations"][measure]
    for term, chosen, senses in zip(terms, reasons["concepts"], details["concepts"], strict=True):
        others = f", of {len(senses)} senses" if len(senses) > 1 else ""
        say(f"  {term}: {labelled(chosen) if chosen else 'no concept'}{others}")
    for part in reasons["parts"]:
        numbers = f"{part['value']:5.2f}  adds {part['contribution']:+.2f}"
        say(f"  {part['name']:<10}{numbers}  {part['detail']}".rstrip())
    if reasons["ancestor"]:
        say(f"  common ancestor: {labelled(reasons['ancestor'])}")
        say(f"  path: {path_text(reasons)}")
    elif not reasons["without_concept"]:
        say("  They have no common ancestor.")


def _sense(measure: str, side: int, details: dict[str, Any]) -> str:
    path = details["explanations"].get(measure, {}).get("path")
    senses = [path[-side]] if path else details["concepts"][side]
    return "; ".join(map(labelled, senses))


def _ancestor(measure: str, details: dict[str, Any]) -> str:
    ancestor = details["explanations"].get(measure, {}).get("ancestor")
    return labelled(ancestor) if ancestor else ""
