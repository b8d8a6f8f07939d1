"""What `concepts` and `sentences` share: one pair from the arguments, or a whole file."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from loaders.files import no_progress
from ontosim.cli import console, options
from ontosim.support.notices import log_notices
from ontosim.tables.columns import pair_columns
from ontosim.tables.job import Job, Pairs, Scored
from ontosim.tables.reader import Layout, Table, open_table
from ontosim.tables.scoring import ScoredRow, TableScoring
from ontosim.tables.writer import Cell, write_extended

log = logging.getLogger("ontosim")


class FileOptions(NamedTuple):
    file: Path | None
    output: Path | None
    jobs: int
    scheduler: str | None


file_options = options.bundle(
    "files",
    FileOptions,
    file=click.option("--file", type=options.FILE, help="A table of pairs; - for standard input."),
    output=options.output,
    jobs=click.option("--jobs", type=click.IntRange(1), default=1, help="Processes for a file."),
    scheduler=click.option(
        "--scheduler", metavar="ADDRESS", help="Score a file on this Dask cluster."
    ),
)


def check_input(pair: Sequence[str], files: FileOptions, as_json: bool) -> None:
    if len(pair) != (0 if files.file else 2):
        raise click.UsageError("Give two texts, each in quotes, or else --file.")
    if files.output and (as_json or not files.file):
        raise click.UsageError("--output goes with --file, and not with --json.")


def score_file(
    files: FileOptions,
    layout: Layout,
    kind: str,
    make_job: Callable[[list[str]], Job],
    names: Sequence[str],
    extra_columns: dict[str, Callable[[dict[str, Any]], str]],
    as_json: bool,
) -> None:
    """`make_job` gets a sample of the texts. `extra_columns` are made from each row's details."""
    assert files.file is not None
    with open_table(files.file, layout) as table:
        columns = pair_columns(table, layout.columns, kind)
        job = make_job([row[column] for row in table.sample for column in columns])
        scoring = TableScoring(table, columns, job)
        run_all = _runner(job, files)
        # Rows that go to the terminal would tear a progress bar, and are progress enough.
        silent = files.output is None and sys.stdout.isatty()
        with (
            nullcontext(no_progress) if silent else console.progress() as progress,
            closing(scoring.rows(run_all, files.jobs, progress)) as rows,
        ):
            _write(table, rows, names, extra_columns, files.output, as_json)
    log_notices(scoring.notes())


def _runner(job: Job, files: FileOptions) -> Callable[[Iterable[Pairs]], Iterable[Scored]]:
    if files.jobs == 1 and not files.scheduler:
        return partial(map, job.run)
    from ontosim.tables import parallel

    if files.scheduler:
        return partial(parallel.on_dask, job, files.scheduler)
    return partial(parallel.on_processes, job, files.jobs)


def _write(
    table: Table,
    rows: Iterator[ScoredRow],
    names: Sequence[str],
    extra_columns: dict[str, Callable[[dict[str, Any]], str]],
    output: Path | None,
    as_json: bool,
) -> None:
    if as_json:
        for cells, scores, details in rows:
            by_name = dict(zip(names, scores, strict=True))
            console.say_json({"row": table.as_object(cells), "scores": by_name, **details})
        return
    for name in set(names) & set(table.header):
        log.warning("%s has a column %r already; the new one comes after it.", table.label, name)

    def whole(row: ScoredRow) -> list[Cell]:
        return [*row.cells, *row.scores, *(make(row.details) for make in extra_columns.values())]

    write_extended(output, table, [*names, *extra_columns], map(whole, rows), rename=False)
