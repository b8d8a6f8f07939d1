"""ontosim dedupe"""

from pathlib import Path

import click

from ontosim.cli import console, options
from ontosim.store import Store
from ontosim.tables.reader import Layout
from ontosim.tables.texts import read_texts
from ontosim.tables.writer import Cell, write_table


@click.command()
@click.argument("file", type=options.FILE)
@options.method
@click.option(
    "--threshold",
    type=float,
    help="The least score of a duplicate.  [default: 3.75 of 4, 0.8 of 1]",
)
@options.as_json
@options.output
@options.scoring
@options.layout
@options.store
def dedupe(
    file: Path,
    method: str,
    threshold: float | None,
    as_json: bool,
    output: Path | None,
    scoring: options.Scoring,
    layout: Layout,
    store: Store,
) -> None:
    """Group a file's near-duplicate sentences, never joining two that conflict."""
    options.check_output(output, as_json)
    lines, texts = read_texts(file, layout)
    scorer = store.scorer(method, **scoring)  # any download or build shows its own progress first
    with console.progress() as progress:
        groups = store.dedupe(texts, scorer, threshold=threshold, progress=progress)
    if as_json:
        members = [[{"line": lines[i], "text": texts[i]} for i in group] for group in groups]
        console.say_json({"method": scorer.name, "groups": members})
        return
    rows: list[list[Cell]] = [
        [n, lines[i], texts[i]] for n, group in enumerate(groups, 1) for i in group
    ]
    write_table(output, ["group", "line", "text"], rows)
