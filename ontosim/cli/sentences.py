"""ontosim sentences"""

from collections.abc import Sequence
from typing import Any

import click

from ontology_store.errors import InputError
from ontosim.cli import explanations, options, pair_files
from ontosim.cli.console import say, say_json
from ontosim.sentences.registry import Options, column_name
from ontosim.tables.jobs import SentenceJob
from ontosim.tables.reader import Layout


def chosen_methods(methods: Sequence[str]) -> dict[str, str]:
    """By column name."""
    distinct = list(dict.fromkeys(methods)) or ["best"]
    by_name = {column_name(method): method for method in distinct}
    if len(by_name) < len(distinct):
        raise InputError("Two methods would share a column's name. Rename a model's file.")
    return by_name


@click.command()
@click.argument("pair", nargs=-1, metavar="[A B]")
@options.methods
@options.explain
@click.option("--conflicts", is_flag=True, help="Add a column of conflicts to a file's scores.")
@options.as_json
@options.scoring
@pair_files.file_options
@options.layout
@options.store
def sentences(
    pair: tuple[str, ...],
    methods: Sequence[str],
    explain: bool,
    conflicts: bool,
    as_json: bool,
    scoring: Options,
    files: pair_files.FileOptions,
    layout: Layout,
    store: options.StoreAccess,
) -> None:
    """Compare two sentences, or a file of pairs. The default method, best, scores from 0 to 4."""
    pair_files.check_input(pair, files, as_json)
    if files.file and explain and not as_json:
        raise click.UsageError("A file's explanations do not fit a table, so add --json.")
    by_name = chosen_methods(methods)
    job = SentenceJob([*by_name.values()], scoring, conflicts or as_json or not files.file, explain)
    if files.file:
        extra: dict[str, Any] = {"conflicts": _conflicts_cell} if conflicts else {}
        pair_files.score_file(
            files, layout, store, "sentences", lambda _: job, [*by_name], extra, as_json
        )
        return

    result = job.start(store)([(pair[0], pair[1])])
    scores, details = dict(zip(by_name, result.scores[0].tolist(), strict=True)), result.details[0]
    if as_json:
        say_json({"scores": scores, **details})
        return
    for name, score in scores.items():
        say(f"{name}\t{score:.4f}")
        if explain:
            explanations.show_sentences(details["explanations"][name])
    for conflict in details["conflicts"]:
        say(f"conflict\t{explanations.conflict_text(conflict)}")


def _conflicts_cell(details: dict[str, Any]) -> str:
    return "; ".join(map(explanations.conflict_text, details["conflicts"]))
