"""ontosim sentences"""

from collections.abc import Sequence
from typing import Any

import click

from ontosim.cli import explanations, options, pair_files
from ontosim.cli.console import say, say_json
from ontosim.sentences.explanation import explanation_lines
from ontosim.sentences.scorer import by_column_name
from ontosim.store import Store, ontologies_of
from ontosim.support.notices import log_notices
from ontosim.tables.reader import Layout
from ontosim.tables.sentence_job import SentenceJob


@click.command()
@click.argument("pair", nargs=-1, metavar="[A B]")
@options.methods
@options.explain
@click.option("--conflicts", is_flag=True, help="Add a column of conflicts to a file's scores.")
@options.as_json
@options.scoring
@pair_files.file_options
@options.layout
@options.store_with_cues
def sentences(
    pair: tuple[str, ...],
    methods: Sequence[str],
    explain: bool,
    conflicts: bool,
    as_json: bool,
    scoring: options.Scoring,
    files: pair_files.FileOptions,
    layout: Layout,
    store: Store,
) -> None:
    """Compare two sentences, or a file of pairs. The default method, best, scores from 0 to 4."""
    pair_files.check_input(pair, files, as_json)
    if files.file and explain and not as_json:
        raise click.UsageError("A file's explanations do not fit a table, so add --json.")
    methods = methods or ["best"]
    finds_conflicts = conflicts or as_json or not files.file

    def make_job(_: Sequence[str]) -> SentenceJob:
        scorers = store.scorers(methods, **scoring)
        return SentenceJob(scorers, ontologies_of(store), finds_conflicts, explain)

    names = [*by_column_name(methods)]
    if files.file:
        extra: dict[str, Any] = {"conflicts": _conflicts_cell} if conflicts else {}
        pair_files.score_file(files, layout, "sentences", make_job, names, extra, as_json)
        return

    result = make_job(pair).run([(pair[0], pair[1])])
    log_notices(result.notices)
    scores, details = dict(zip(names, result.scores[0].tolist(), strict=True)), result.details[0]
    if as_json:
        say_json({"scores": scores, **details})
        return
    for name, score in scores.items():
        say(f"{name}\t{score:.4f}")
        if explain:
            for line in explanation_lines(details["explanations"][name]):
                say(line)
    for conflict in details["conflicts"]:
        say(f"conflict\t{explanations.conflict_text(conflict)}")


def _conflicts_cell(details: dict[str, Any]) -> str:
    return "; ".join(map(explanations.conflict_text, details["conflicts"]))
