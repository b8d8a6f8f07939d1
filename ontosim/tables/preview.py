"""A first reading of a file, for its user to confirm. Where others would ask, this guesses."""

from typing import NamedTuple

from loaders.files import File
from ontosim.tables import guess_columns as guess
from ontosim.tables.reader import read_table
from ontosim.tables.table import Layout, LayoutError, Shape, SizeLimit, Table


class Preview(NamedTuple):
    table: Table
    kind: str  # "sentences" or "terms" in pairs, or a column to "map"
    columns: list[int]  # empty where it is unclear
    questions: list[str]


def shape_for(kind: str | None) -> Shape:
    return "list" if kind == "map" else "pairs"


def preview(file: File, layout: Layout, kind: str | None, limit: SizeLimit) -> Preview:
    table, questions = _read_guessing(file, layout, shape_for(kind), limit)
    kind = kind or guess.job(table)
    # Read as the job will read it, now that nothing is left to guess.
    settled = layout._replace(header=table.has_header)
    if table.format.kind == "delimited":
        settled = settled._replace(delimiter=table.format.delimiter)
    if shape_for(kind) == "list" and table.format.is_plain_lines:
        settled = settled._replace(header=layout.header or table.has_header or None)
    table = read_table(file, settled, shape_for(kind), limit)
    columns = [table.column(name) for name in layout.columns] or _likely_columns(table, kind)
    if kind != "map" and len(table.header) < 2:
        questions.append("Pairs need two columns. Choose a delimiter, or another job.")
    elif not columns:
        questions.append("It is not clear which columns to use. Choose them above.")
    return Preview(table, kind, columns, questions)


def _read_guessing(
    file: File, layout: Layout, shape: Shape, limit: SizeLimit
) -> tuple[Table, list[str]]:
    try:
        return read_table(file, layout, shape, limit), []
    except LayoutError as error:
        if error.setting == "header":
            layout = layout._replace(header=True)
        elif error.setting == "delimiter":
            layout = layout._replace(delimiter=",")
        else:
            raise
        table, questions = _read_guessing(file, layout, shape, limit)
        return table, [f"{error.problem}. Check the choice above.", *questions]


def _likely_columns(table: Table, kind: str) -> list[int]:
    if kind == "map":
        candidates = guess.list_candidates(table)
        return candidates if len(candidates) == 1 else []
    return list(guess.pair(table, kind) or ()) if len(table.header) > 1 else []
