"""One column of a table, as texts with their line numbers."""

from collections.abc import Iterator
from pathlib import Path

from ontology_store.errors import InputError
from ontosim.support.limits import check_text
from ontosim.tables.columns import list_column
from ontosim.tables.reader import Layout, Table, open_table


def text_rows(table: Table, layout: Layout) -> Iterator[tuple[int, str]]:
    column = list_column(table, layout.columns)
    for line, cells in table.rows():
        try:
            check_text(cells[column])
        except InputError as error:
            raise InputError(f"{table.label}, line {line}: {error}") from error
        yield line, str(cells[column])


def read_texts(path: Path, layout: Layout) -> tuple[list[int], list[str]]:
    with open_table(path, layout, "list") as table:
        rows = [row for row in text_rows(table, layout) if row[1].strip()]
    return [line for line, _ in rows], [text for _, text in rows]
