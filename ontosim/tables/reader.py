"""The one reader of users' tables. It reads a file more than once, and never holds it."""

import logging
import math
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from loaders.files import File
from loaders.text import at_line, encoding_of
from ontology_store.errors import InputError
from ontosim.tables import delimited, structured
from ontosim.tables.delimited import SAMPLE_LINES, Row
from ontosim.tables.headers import LIST_NAMES, known_names, plain
from ontosim.tables.numbers import is_number

log = logging.getLogger("ontosim")

MAX_TITLE_ROWS = 20


class Layout(NamedTuple):
    """What the user says of a file, where guessing would not do."""

    columns: Sequence[str] = ()  # names, or numbers from 1
    header: bool | None = None
    delimiter: str | None = None
    sheet: str | None = None


@dataclass
class Table:
    label: str
    header: list[str]  # made up, where the file has none
    has_header: bool
    size: int
    sample: list[list[str]]
    bare_quotes: bool  # whether a quote in the file is always just a character
    rows: Callable[[], Iterator[Row]]  # each as wide as the header

    def column(self, wanted: str) -> int:
        names = [plain(name) for name in self.header]
        if self.has_header and names.count(plain(wanted)) == 1:
            return names.index(plain(wanted))
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return int(wanted) - 1
        raise self.needs(f"has no single column {wanted!r}", "a name or a number from 1")

    def needs(self, problem: str, fix: str) -> InputError:
        columns = ", ".join(f"{name!r:.40}" for name in self.header[:20])
        return InputError(f"{self.label} {problem}; its columns are {columns}. Give {fix}.")


@contextmanager
def local_file(path: str | Path) -> Iterator[File]:
    """Standard input ("-") and pipes are saved first, since they can be read only once."""
    path = Path(path)
    if str(path) != "-" and (path.is_file() or path.is_dir() or not path.exists()):
        yield File.at(path)
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        with (
            copy.open("wb") as out,
            sys.stdin.buffer if str(path) == "-" else path.open("rb") as pipe,
        ):
            shutil.copyfileobj(pipe, out)
        yield File.at(copy, label="standard input" if str(path) == "-" else str(path))


def read_table(
    file: File, layout: Layout, shape: str = "pairs", most_rows: float = math.inf
) -> Table:
    """`shape` is "pairs", "list" (a line may be one text) or "sets" (rows may differ in length)."""
    raw, dialect = _raw_rows(file, layout, shape)
    is_plain_list = shape == "list" and dialect is not None and not dialect.delimiter
    first_rows = list(islice((row for row in raw() if _width(row[1])), SAMPLE_LINES))
    if not first_rows:
        raise InputError(f"{file.label} has no rows. Check the file.")
    start, has_header = _find_start(first_rows, layout, shape, is_plain_list)
    if start:
        log.warning("%s: line %d is a title, so it is not scored.", file.label, first_rows[0][0])
    first_line, first_cells = first_rows[start]
    body = first_rows[start + has_header :]
    if has_header:
        unnamed = (_width(cells) for _, cells in body if len(cells) <= len(first_cells))
        width = max([_width(first_cells), *unnamed])
    elif shape == "sets":
        width = max(_width(cells) for _, cells in raw())
    else:
        widths = [_width(cells) for _, cells in body]
        splits_text = dialect is not None and dialect.delimiter in (",", ";")
        width = max(sorted(set(widths)), key=widths.count) if splits_text else max(widths)

    def rows(keep_empty: bool = is_plain_list) -> Iterator[Row]:
        for line, cells in raw():
            if (has_header and line <= first_line) or (line < first_line and not is_plain_list):
                continue
            if len(cells) > width and _width(cells) > width:
                problem = f"{_width(cells)} cells, where the table has {width} columns"
                raise at_line(
                    file, line, f"{problem}. Put quotes around text that holds the delimiter."
                )
            if keep_empty or _width(cells):
                yield line, cells if len(cells) == width else (cells + [""] * width)[:width]

    size = empty = last_empty = 0
    for _, cells in rows(keep_empty=True):  # so that a bad row stops the job before any output
        if size + empty >= most_rows:
            raise InputError(f"{file.label} has over {most_rows:,} rows, the limit here. Split it.")
        is_empty = not is_plain_list and not _width(cells)
        size, empty, last_empty = (
            size + (not is_empty),
            empty + is_empty,
            (last_empty + 1) * is_empty,
        )
    if empty > last_empty:
        log.warning("%s: empty rows passed over: %d.", file.label, empty - last_empty)
    header = first_cells[:width] if has_header else [f"column{n}" for n in range(1, width + 1)]
    sample = [cells for _, cells in islice(rows(), SAMPLE_LINES)]
    bare_quotes = dialect is not None and not dialect.quoted
    return Table(file.label, header, has_header, size, sample, bare_quotes, rows)


def _raw_rows(
    file: File, layout: Layout, shape: str
) -> tuple[Callable[[], Iterator[Row]], delimited.Dialect | None]:
    if file.head().startswith(b"PK\x03\x04"):
        return lambda: structured.xlsx_rows(file, layout.sheet), None
    if file.head().startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{file.label} is an old or encrypted Excel file. Save it as xlsx or CSV.")
    encoding = encoding_of(file)
    if layout.delimiter is None and structured.is_json_lines(file, encoding):
        return lambda: structured.json_rows(file, encoding), None
    one_column = shape == "list" and not layout.columns
    delimiter = layout.delimiter or delimited.choose_delimiter(file, encoding, one_column)
    dialect = delimited.choose_dialect(file, encoding, delimiter)
    return lambda: delimited.rows(file, encoding, dialect), dialect


def _width(cells: Sequence[str]) -> int:
    """Up to the last cell that holds something."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _find_start(
    rows: list[Row], layout: Layout, shape: str, is_plain_list: bool
) -> tuple[int, bool]:
    """How many title rows there are, and whether the next is a header."""
    if rows[0][0] == 0:  # the keys of JSON objects
        return 0, True
    named = {plain(column) for column in layout.columns if not column.isdecimal()}
    if is_plain_list:
        return 0, plain(rows[0][1][0]) in LIST_NAMES[:5] if layout.header is None else layout.header
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    for place, (_, cells) in enumerate(rows[:MAX_TITLE_ROWS] if layout.header is not False else ()):
        is_named = bool(named) and named <= set(map(plain, cells))
        # Further down, a row of data could pass for a header, so only a narrower title may precede.
        is_first_full_row = all(count < filled[place] or count == 1 for count in filled[:place])
        needed = 1 if shape != "pairs" and filled[place] <= 2 else 2
        if is_named or (
            known_names(cells) >= needed
            and (is_first_full_row or known_names(cells) > 2 or place < 4)
        ):
            return place, True
    start = 0
    if shape == "pairs":  # a title has no delimiter, where a row with an empty cell has
        start = next((place for place, (_, cells) in enumerate(rows) if len(cells) > 1), 0)
        start = start if start <= MAX_TITLE_ROWS else 0
    if layout.header is not None:
        return start, layout.header
    return start, _looks_like_header([cells for _, cells in rows[start:]])


def _looks_like_header(rows: list[list[str]]) -> bool:
    """A word above a column of numbers, or short labels above columns of sentences."""
    first, body = rows[0], rows[1:]
    columns = [[r[i] for r in body if i < len(r) and r[i].strip()] for i in range(len(first))]
    for cell, column in zip(first, columns, strict=True):
        if column and all(map(is_number, column)) and cell.strip():
            return not is_number(cell)
    prose = [
        cell
        for cell, c in zip(first, columns, strict=True)
        if c and min(len(t.split()) for t in c) >= 3
    ]
    return bool(prose) and all(len(cell.split()) == 1 and cell[-1:].isalnum() for cell in prose)
