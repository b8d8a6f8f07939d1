"""ontosim search"""

from pathlib import Path

import click

from ontosim.cli import console, options
from ontosim.cli.explanations import conflict_text
from ontosim.store import Store
from ontosim.tables.reader import Layout
from ontosim.tables.texts import read_texts
from ontosim.tables.writer import Cell, write_table


@click.command()
@click.argument("query")
@click.argument("file", type=options.FILE)
@options.method
@options.k
@click.option(
    "--candidates",
    type=click.IntRange(1),
    default=500,
    show_default=True,
    help="How many sentences the method scores.",
)
@options.as_json
@options.output
@options.scoring
@options.layout
@options.store
def search(
    query: str,
    file: Path,
    method: str,
    k: int,
    candidates: int,
    as_json: bool,
    output: Path | None,
    scoring: options.Scoring,
    layout: Layout,
    store: Store,
) -> None:
    """Rank a file's sentences by how close they are to a query."""
    options.check_output(output, as_json)
    lines, texts = read_texts(file, layout)
    scorer = store.scorer(method, **scoring)  # any download or build shows its own progress first
    with console.progress() as progress:
        hits = store.search(query, texts, scorer, k=k, candidates=candidates, progress=progress)
    conflicts = store.pair_conflicts([(query, texts[hit.position]) for hit in hits])
    found = [
        (lines[i], score, texts[i], [c._asdict() for c in own])
        for (i, score), own in zip(hits, conflicts, strict=True)
    ]
    if as_json:
        results = [
            dict(zip(("line", "score", "text", "conflicts"), row, strict=True)) for row in found
        ]
        console.say_json({"method": scorer.name, "results": results})
        return
    rows: list[list[Cell]] = [[*row[:3], "; ".join(map(conflict_text, row[3]))] for row in found]
    write_table(output, ["line", "score", "text", "conflicts"], rows)
