"""Writing tables: TSV by default, and CSV, JSON Lines or xlsx by a file's ending."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, TextIO

from ontology_store.atomic import check_writable, replacing
from ontology_store.errors import InputError
from ontosim.tables import xlsx
from ontosim.tables.cells import GENERAL, Cell, TypedCell, as_json, as_text
from ontosim.tables.table import Table, TableFormat

__all__ = ["Cell", "write_as_given", "write_extended", "write_table"]

Rows = Iterable[Sequence[Cell]]
_BY_ENDING = {
    ".csv": TableFormat("delimited", ","),
    ".jsonl": TableFormat("jsonl"),
    ".xlsx": TableFormat("xlsx"),
}
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r" *(?:[-+][\d.,]+(?:[eE][-+]?\d+)? ?%?|[-+]) *", re.ASCII)
# As a spreadsheet would show it again: no leading zero, and at most 15 digits.
_EXACT_NUMBER = re.compile(r"(?=.{1,15}$)(?!-0[.0]*$)-?(?:0|[1-9]\d*)(?:\.(\d+))?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_NEEDS_QUOTES = re.compile(r'^"|[\t\r\n]')


def write_table(
    output: Path | None, header: Sequence[str], rows: Rows, bare_quotes: bool = False
) -> None:
    """A file appears only when it is whole. With no `output`, TSV goes to standard output."""
    _write(output, _format_for(output, bare_quotes), header, rows)


def write_extended(
    output: Path | None, table: Table, added: Sequence[str], rows: Rows, rename: bool = True
) -> None:
    """Each of `rows` has the cells of one of the table's own, and then those `added`.

    With `rename`, an added column takes a name that the table does not have.
    """
    format = _format_for(output, table.bare_quotes)
    header = [*_own_header(table, format), *(table.free_names(added) if rename else added)]
    if table.format.is_plain_lines and not added and format.delimiter == "\t":
        _write(output, table.format, header if table.has_header else [], rows)
    elif format.kind == "xlsx" and table.format.kind == "delimited":
        _write(output, format, header, _with_numbers(table, rows))
    else:
        _write(output, format, header, rows)


def write_as_given(stream: IO[bytes], table: Table, added: Sequence[str], rows: Rows) -> str:
    """As `write_extended`, in the table's own format. Returns the ending for the file's name."""
    format = table.format
    if format.kind == "delimited" and format.delimiter in ("", "<>"):
        format = format._replace(delimiter="\t")  # these cannot hold more columns, or every text
    header = [*_own_header(table, format), *table.free_names(added)]
    if format.delimiter == ";" and any(map(_DECIMAL_COMMA.fullmatch, chain(*table.sample))):
        rows = (list(map(_with_decimal_comma, row)) for row in rows)
    if format.delimiter == "\t":  # a download is opened in a spreadsheet, even as TSV
        header, rows = (
            list(map(_never_formula, header)),
            (list(map(_never_formula, r)) for r in rows),
        )
    _write_stream(stream, format, header, rows)
    if format.kind == "delimited":
        return ".tsv" if format.delimiter == "\t" else ".csv"
    return f".{format.kind}"


def _format_for(output: Path | None, bare_quotes: bool) -> TableFormat:
    ending = output.suffix.lower() if output else ""
    if ending in (".gz", ".xls", ".zip"):
        raise InputError(
            f"Cannot write {ending} files. End the name in .tsv, .csv, .jsonl or .xlsx."
        )
    return _BY_ENDING.get(ending, TableFormat("delimited", "\t", quoted=not bare_quotes))


def _own_header(table: Table, format: TableFormat) -> list[str]:
    return list(table.as_object(table.header)) if format.kind == "jsonl" else table.header


def _write(output: Path | None, format: TableFormat, header: Sequence[str], rows: Rows) -> None:
    if output is None:
        _write_text(sys.stdout, format, header, rows)
        return
    check_writable(output)
    if output.is_file():
        with output.open("rb") as existing:
            if existing.read(15) == b"SQLite format 3":
                raise InputError(f"{output} is a store or a database. Name another output.")
    with replacing(output) as draft, draft.open("wb") as stream:
        _write_stream(stream, format, header, rows)


def _write_stream(
    stream: IO[bytes], format: TableFormat, header: Sequence[str], rows: Rows
) -> None:
    if format.kind == "xlsx":
        xlsx.write(stream, chain([header], rows))
        return
    # Without a byte-order mark, Excel reads CSV in the system's old encoding.
    encoding = "utf-8" if format.delimiter in ("", "\t") else "utf-8-sig"
    text = io.TextIOWrapper(stream, encoding, newline="")
    try:
        _write_text(text, format, header, rows)
    finally:
        text.detach()


def _write_text(file: TextIO, format: TableFormat, header: Sequence[str], rows: Rows) -> None:
    if format.kind == "jsonl":
        _write_json_lines(file, header, rows)
    elif format.is_plain_lines:
        file.writelines(f"{line}\n" for line in chain(header, (row[0] for row in rows)))
    elif format.delimiter == "\t":
        _write_tsv(file, chain([header], rows), bare_quotes=not format.quoted)
    else:
        write_csv(file, header, rows, format.delimiter)


def _write_tsv(file: TextIO, rows: Rows, bare_quotes: bool) -> None:
    """Cells are quoted only where they must be, and a file with bare quotes keeps them bare."""

    def quoted(text: str) -> str:
        is_safe = not _NEEDS_QUOTES.search(text[1:] if bare_quotes and text[:1] == '"' else text)
        return text if is_safe else '"' + text.replace('"', '""') + '"'

    for row in rows:
        texts = list(map(as_text, row))
        line = "\t".join(texts)
        if '"' in line or "\n" in line or "\r" in line or line.count("\t") >= len(texts):
            line = "\t".join(map(quoted, texts))
        file.write(line + "\n")


def write_csv(file: TextIO, header: Sequence[str], rows: Rows, delimiter: str = ",") -> None:
    writer = csv.writer(file, delimiter=delimiter)
    writer.writerows(map(_never_formula, row) for row in chain([header], rows))


def _write_json_lines(file: TextIO, header: Sequence[str], rows: Rows) -> None:
    if len(set(header)) < len(header):
        raise InputError(
            "Two columns have one name, which JSON cannot hold. Rename one, or write TSV."
        )
    for row in rows:
        values = dict(zip(header, map(as_json, row), strict=True))
        file.write(json.dumps(values, ensure_ascii=False) + "\n")


def _never_formula(cell: Cell) -> str:
    """A spreadsheet would run the cell as a formula, unless an apostrophe leads it."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return as_text(cell)


def _with_decimal_comma(cell: Cell) -> Cell:
    return as_text(cell).replace(".", ",") if isinstance(cell, float) else cell


def _with_numbers(table: Table, rows: Rows) -> Iterator[list[Cell]]:
    """A text file has no types. A column becomes numbers if that changes none of its cells."""
    numeric = set(range(len(table.header)))
    for _, cells in table.rows():
        numeric = {c for c in numeric if not cells[c] or _EXACT_NUMBER.fullmatch(cells[c])}
    for row in rows:
        yield [_number(cell) if c in numeric else cell for c, cell in enumerate(row)]


def _number(cell: Cell) -> Cell:
    found = _EXACT_NUMBER.fullmatch(as_text(cell))
    if not found:
        return cell
    if found[1] is None:
        return int(cell)
    return TypedCell(float(cell), f"0.{'0' * len(found[1])}" if found[1][-1] == "0" else GENERAL)
