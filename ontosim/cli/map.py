"""ontosim map"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from ontosim.cli import console, options
from ontosim.concepts.mapping import DEFAULT_K, DEFAULT_MIN_CONFIDENCE
from ontosim.store import Store, ontologies_of
from ontosim.support.notices import log_notices
from ontosim.tables.columns import list_column
from ontosim.tables.map_job import ADDED_COLUMNS, MapJob, MappedRow
from ontosim.tables.reader import Layout, open_table
from ontosim.tables.writer import Cell, write_extended, write_table


@click.command()
@click.argument("terms", nargs=-1)
@click.option("--file", "path", type=options.FILE, help="A table or list; - for standard input.")
@options.ontologies
@click.option(
    "-k",
    "--top",
    "k",
    type=click.IntRange(1),
    help=f"How many candidates to give.  [default: {DEFAULT_K} in JSON, else 1]",
)
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=DEFAULT_MIN_CONFIDENCE,
    show_default=True,
    help="Under this, a term gets no id.",
)
@options.types
@options.as_json
@options.output
@options.layout
@options.store
def map(
    terms: Sequence[str],
    path: Path | None,
    ontologies: Sequence[str],
    k: int | None,
    min_confidence: float,
    types: Sequence[str],
    as_json: bool,
    output: Path | None,
    layout: Layout,
    store: Store,
) -> None:
    """Map terms, abbreviations and codes to concepts, each with a confidence."""
    if bool(terms) == (path is not None):
        raise click.UsageError("Give terms, each in quotes, or else --file.")
    options.check_output(output, as_json)
    names = options.split(ontologies)
    job = MapJob(ontologies_of(store), names, k or DEFAULT_K, min_confidence, types)
    with_others = k is not None and k > 1
    added = [*ADDED_COLUMNS, "other_candidates"] if with_others else list(ADDED_COLUMNS)
    if path is None:
        rows = [MappedRow([mapping.term], mapping) for mapping in job.map(terms)]
        if as_json:
            for row in rows:
                console.say_json(asdict(row.mapping))
        else:
            write_table(output, ["term", *added], (_cells(row, with_others) for row in rows))
            log_notices(_unsure(rows))
    else:
        with open_table(path, layout, "list") as table, console.progress() as progress:
            mapped = job.rows(table, list_column(table, layout.columns), progress)
            if as_json:
                for row in mapped:
                    console.say_json({**asdict(row.mapping), "row": table.as_object(row.cells)})
            else:
                write_extended(output, table, added, (_cells(row, with_others) for row in mapped))
    log_notices(job.notices)


def _cells(row: MappedRow, with_others: bool) -> list[Cell]:
    if not with_others:
        return row.extended()
    others = [c for c in row.mapping.candidates if c is not row.mapping.best]
    return [*row.extended(), "; ".join(f"{c.name} ({c.id}) {c.confidence:.2f}" for c in others)]


def _unsure(rows: Sequence[MappedRow]) -> Iterator[str]:
    for _, mapping in rows:
        if mapping.best is None and mapping.candidates:
            first = mapping.candidates[0]
            yield (
                f"Unsure of {mapping.term!r}. The likeliest is {first.name} ({first.id}), "
                f"at {first.confidence:.2f}."
            )
        elif mapping.best is None:
            yield f"No concept is near {mapping.term!r}."
