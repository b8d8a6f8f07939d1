"""The one reader of users' tables. It reads a file more than once, and never holds it."""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from loaders.files import File
from loaders.text import at_line, detect_encoding, encoding_notices
from ontology_store.errors import InputError
from ontosim.support.slices import pause
from ontosim.tables import delimited, json_lines, xlsx
from ontosim.tables.header_row import Start, find_start, heads_a_list
from ontosim.tables.table import (
    MAX_COLUMNS,
    SAMPLE_ROWS,
    Layout,
    Row,
    Shape,
    SizeLimit,
    Table,
    TableFormat,
)

__all__ = ["Layout", "Table", "local_file", "open_table", "read_table"]

# Short rows are padded to the table's width. Past both of these limits, a small file would
# become a vast table.
FREELY_PADDED_CELLS = 1_000_000
MAX_PADDING_RATIO = 50
NO_HEADER_FOUND = "seems to have no header; if it has one, pass --header."
_NO_LIMIT = SizeLimit()


class Source(NamedTuple):
    """A file's rows as they stand: titles, header, empty rows and all."""

    format: TableFormat
    rows: Callable[[], Iterator[Row]]
    notices: Sequence[str] = ()


@contextmanager
def open_table(path: str | Path, layout: Layout, shape: Shape = "pairs") -> Iterator[Table]:
    with local_file(path) as file:
        yield read_table(file, layout, shape)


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
    file: File, layout: Layout, shape: Shape = "pairs", limit: SizeLimit = _NO_LIMIT
) -> Table:
    """Checks every row first, so that a bad one stops a job before any output."""
    source = _open_source(file, layout, shape)
    # In a list of lines an empty one counts, so that answers line up with the file.
    is_lines = shape == "list" and source.format.is_plain_lines
    checked = _within_limits(file, source, shape, limit)
    first_rows = list(islice((row for row in checked if _used_width(row[1])), SAMPLE_ROWS))
    if not first_rows:
        raise InputError(f"{file.label} has no rows. Check the file.")
    start = _start(file, first_rows, layout, shape, is_lines)
    first_line, first_cells = first_rows[start.title_rows]
    header = first_cells if start.has_header else []
    body_line = 0 if is_lines and not header else first_line + start.has_header
    first_body = [cells for line, cells in first_rows if line >= body_line]
    widest = _widest_allowed(source.format, shape, header, first_body)
    body = (row for row in _within_limits(file, source, shape, limit) if row[0] >= body_line)
    survey = _survey(file, source.format, body, widest, limit.rows, is_lines)
    width = max(survey.width, _used_width(header))

    def rows() -> Iterator[Row]:
        for line, cells in source.rows():
            if line < body_line or not (is_lines or _used_width(cells)):
                continue
            if len(cells) != width:
                cells = cells[:width] if shape == "sets" else _padded(cells, width)
            yield line, cells

    table = Table(
        label=file.label,
        format=source.format,
        header=_padded(header, width) if header else [f"column{n + 1}" for n in range(width)],
        header_line=first_line if header else None,
        size=survey.rows,
        sample=[_padded(cells, width) for cells in first_body],
        rows=rows,
    )
    title_lines = [line for line, _ in first_rows[: start.title_rows]]
    for notice in [*source.notices, *_left_out(file, title_lines, survey.gaps)]:
        table.add_notice(notice)
    if not header and layout.header is None and not is_lines:
        table.add_notice(f"{file.label} {NO_HEADER_FOUND}")
    return table


def _left_out(file: File, title_lines: list[int], empty_rows: int) -> Iterator[str]:
    if len(title_lines) == 1:
        yield f"{file.label}: line {title_lines[0]} is a title, and is left out."
    elif title_lines:
        yield f"{file.label}: lines {title_lines[0]} to {title_lines[-1]} are a title, left out."
    if empty_rows:
        yield f"{file.label}: empty rows passed over: {empty_rows}."


def _open_source(file: File, layout: Layout, shape: Shape) -> Source:
    if xlsx.is_xlsx(file):
        sheet = xlsx.choose_sheet(file, layout.sheet)
        return Source(TableFormat("xlsx"), partial(xlsx.rows, file, sheet))
    if file.head().startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{file.label} is an old or encrypted Excel file. Save it as xlsx or CSV.")
    encoding = detect_encoding(file)
    notices = encoding_notices(file, encoding)
    if layout.delimiter is None and json_lines.is_json_lines(file, encoding):
        keys = json_lines.keys(file, encoding)
        return Source(TableFormat("jsonl"), partial(json_lines.rows, file, encoding, keys), notices)
    delimiter = layout.delimiter
    if delimiter is None:
        one_column = shape == "list" and not layout.columns
        delimiter = delimited.choose_delimiter(file, encoding, one_column)
    format = delimited.choose_format(file, encoding, delimiter)
    return Source(format, partial(delimited.rows, file, encoding, format), notices)


def _start(file: File, rows: list[Row], layout: Layout, shape: Shape, is_lines: bool) -> Start:
    if rows[0][0] == 0:  # the keys of JSON objects
        return Start(0, True)
    if not is_lines:
        return find_start(rows, layout, shape, file.label)
    if layout.header is not None:
        return Start(0, layout.header)
    return Start(0, heads_a_list([cells[0] for _, cells in rows]))


def _widest_allowed(
    format: TableFormat, shape: Shape, header: list[str], first_body: list[list[str]]
) -> int:
    """In a text file, a longer row means that a cell was split at a delimiter in its text."""
    if format.kind != "delimited" or (shape == "sets" and not header):
        return MAX_COLUMNS
    if header:
        return len(header)
    widths = Counter(sorted(map(_used_width, first_body)))
    if format.delimiter not in (",", ";"):
        return max(widths)
    # Spreadsheets give every row all of its delimiters, even where few fill the last column.
    return max(widths.most_common(1)[0][0], min(map(len, first_body)))


def _within_limits(file: File, source: Source, shape: Shape, limit: SizeLimit) -> Iterator[Row]:
    """Every row passes through here, so each check is skipped where it can be."""
    is_text, is_padded = source.format.kind == "delimited", shape != "sets"
    counts_characters = limit.characters != _NO_LIMIT.characters
    given = cells_read = filled_rows = width = characters = 0
    for line, cells in source.rows():
        count = len(cells)
        if count > width:
            if count > MAX_COLUMNS:
                problem = f"over {MAX_COLUMNS:,} columns, which is the limit. Remove some."
                raise at_line(file, line, problem)
            width = max(width, _used_width(cells))
        if counts_characters:
            pause()  # only a server sets this limit
            characters += count + sum(map(len, cells))
            if characters > limit.characters:
                problem = f"over {limit.characters:,} characters, the limit here"
                raise InputError(f"{file.label} has {problem}. Split it.")
        # An empty cell takes a byte in a text file, but may take none in the other formats.
        given += count if is_text else count - cells.count("")
        cells_read += count
        filled_rows += is_padded and any(cells)
        allowed = FREELY_PADDED_CELLS + MAX_PADDING_RATIO * given
        if cells_read > allowed or filled_rows * width > allowed:
            raise InputError(
                f"{file.label} has over {FREELY_PADDED_CELLS:,} cells, and under 1 in "
                f"{MAX_PADDING_RATIO} is filled, which is the limit. Remove the unused columns."
            )
        yield line, cells


class _Survey(NamedTuple):
    rows: int
    gaps: int  # rows that are left out as empty, short of the table's end
    width: int


def _survey(
    file: File,
    format: TableFormat,
    rows: Iterable[Row],
    widest: int,
    most_rows: float,
    keeps_empty: bool,
) -> _Survey:
    kept = gaps = width = 0
    for count, (line, cells) in enumerate(rows, 1):
        used = _used_width(cells)
        if not (used or keeps_empty):
            continue
        if used > widest:
            fix = "Put quotes around text that holds the delimiter"
            if format.delimiter in delimited.NEVER_PUNCTUATION:
                fix = "Take the delimiter out of the text"
            problem = f"{used} cells, where the table has {widest} columns"
            raise at_line(file, line, f"{problem}. {fix}, or give the last column a heading.")
        if count > most_rows:
            raise InputError(f"{file.label} has over {most_rows:,} rows, the limit here. Split it.")
        kept += 1
        gaps = count - kept
        if used > width:
            width = used
    return _Survey(kept, gaps, width)


def _used_width(cells: Sequence[str]) -> int:
    """Up to the last cell that holds something."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))
