"""A first reading of a file, for its user to confirm. Where others would ask, this guesses."""

from typing import NamedTuple

from loaders.files import File
from ontosim.tables import guess_columns as guess
from ontosim.tables.reader import NO_HEADER_FOUND, read_table
from ontosim.tables.table import Layout, LayoutError, Shape, SizeLimit, Table


class Preview(NamedTuple):
    table: Table
    kind: str  # "sentences" or "terms" in pairs, or a column to "map"
    columns: list[int]  # empty where it is unclear
    questions: list[str]
    notices: list[str]


def shape_for(kind: str | None) -> Shape:
    return "list" if kind == "map" else "pairs"


def preview(file: File, layout: Layout, kind: str | None, limit: SizeLimit) -> Preview:
    table, questions = _read_guessing(file, layout, shape_for(kind), limit)
    was_read_as = shape_for(kind)
    kind = kind or guess.job(table)
    if shape_for(kind) != was_read_as:
        # Read it as the job will, but keep the delimiter, which a list might go without.
        delimiter = table.format.delimiter if table.format.kind == "delimited" else None
        table, questions = _read_guessing(file, layout._replace(delimiter=delimiter), "list", limit)
    columns = [table.column(name) for name in layout.columns] or _likely_columns(table, kind)
    if kind != "map" and len(table.header) < 2:
        questions.append("Pairs need two columns. Choose a delimiter, or another job.")
    elif not columns:
        questions.append("It is not clear which columns to use. Choose them above.")
    notices = [notice for notice in table.notices if not notice.endswith(NO_HEADER_FOUND)]
    return Preview(table, kind, columns, questions, notices)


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
