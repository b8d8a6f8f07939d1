"""ontosim dedupe"""

from pathlib import Path
from typing import Any

import click

from ontosim.cli import console, options
from ontosim.retrieval.dedupe import Duplicate
from ontosim.store import Store
from ontosim.support.notices import log_notices
from ontosim.tables.reader import Layout, open_table
from ontosim.tables.texts import text_rows
from ontosim.tables.writer import Cell, write_extended, write_table


@click.command()
@click.argument("file", type=options.FILE)
@click.option(
    "--threshold",
    type=float,
    help="Join sentences that score this much under --method and do not conflict, with no proof.",
)
@options.method
@click.option(
    "--unique", is_flag=True, help="Write the input without its duplicates, not the groups."
)
@options.as_json
@options.output
@options.scoring
@options.layout
@options.store_with_cues
def dedupe(
    file: Path,
    method: str,
    threshold: float | None,
    unique: bool,
    as_json: bool,
    output: Path | None,
    scoring: options.Scoring,
    layout: Layout,
    store: Store,
) -> None:
    """Group a file's sentences that state the same, and show why, or remove the duplicates."""
    options.check_output(output, as_json)
    if unique and as_json:
        raise click.UsageError("--unique writes a table. For JSON Lines, end --output in .jsonl.")
    with open_table(file, layout, "list") as table:
        rows = list(text_rows(table, layout))
        log_notices(table.notices)
        lines, texts = [line for line, _ in rows], [text for _, text in rows]
        # Any download or build shows its own progress first.
        scorer = method if threshold is None else store.scorer(method, **scoring)
        with console.progress() as progress:
            groups = store.duplicate_groups(texts, scorer, threshold=threshold, progress=progress)
        if unique:
            dropped = {member.position for group in groups for member in group[1:]}
            kept = (cells for row, (_, cells) in enumerate(table.rows()) if row not in dropped)
            write_extended(output, table, [], kept)
            log_notices([f"Left out {len(dropped):,} of {len(rows):,} rows as duplicates."])
            return
    if as_json:
        members = [[_as_json(member, lines, texts) for member in group] for group in groups]
        console.say_json({"method": _name(method), "threshold": threshold, "groups": members})
        return
    cells: list[list[Cell]] = [
        [number, lines[m.position], texts[m.position], _joined_to(m, lines) or "", m.describe()]
        for number, group in enumerate(groups, 1)
        for m in group
    ]
    write_table(output, ["group", "line", "text", "joined_to", "reason"], cells)


def _name(method: str) -> str:
    from ontosim.sentences.methods import column_name

    return column_name(method)


def _joined_to(member: Duplicate, lines: list[int]) -> int | None:
    return None if member.joined_to is None else lines[member.joined_to]


def _as_json(member: Duplicate, lines: list[int], texts: list[str]) -> dict[str, Any]:
    return {
        "line": lines[member.position],
        "text": texts[member.position],
        "joined_to": _joined_to(member, lines),
        "reason": member.reason,
        "equivalences": [equivalence._asdict() for equivalence in member.equivalences],
        "score": member.score,
    }
