"""Writing tables: TSV by default, and CSV, JSON Lines or xlsx by a file's ending."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from ontology_store.atomic import check_writable, replacing
from ontology_store.errors import InputError
from ontosim.support.extras import require

Cell = str | float | int
XLSX_ROWS, XLSX_CELL_CHARACTERS = 1_048_576, 32_767
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?")
_NEEDS_QUOTES = re.compile(r'^"|[\t\r\n]')


def shown(cell: Cell) -> str:
    """A score as it reads back exactly; none as an empty cell."""
    if isinstance(cell, str):
        return cell
    return "" if math.isnan(cell) else repr(float(cell) if isinstance(cell, float) else cell)


def write_table(
    output: Path | None,
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    bare_quotes: bool = False,
) -> None:
    """A file appears only when it is whole. With no `output`, TSV goes to standard output."""
    if output is None:
        write_tsv(sys.stdout, header, rows, bare_quotes)
        return
    check_writable(output)
    suffix = output.suffix.lower()
    if suffix in (".gz", ".xls", ".zip"):
        raise InputError(
            f"Cannot write {suffix} files. End the name in .tsv, .csv, .jsonl or .xlsx."
        )
    with replacing(output) as draft:
        if suffix == ".xlsx":
            _write_xlsx(draft, header, rows)
            return
        # Without a byte-order mark, Excel reads CSV in the system's old encoding.
        with draft.open(
            "w", encoding="utf-8-sig" if suffix == ".csv" else "utf-8", newline=""
        ) as file:
            if suffix == ".csv":
                write_csv(file, header, rows)
            elif suffix == ".jsonl":
                _write_json_lines(file, header, rows)
            else:
                write_tsv(file, header, rows, bare_quotes)


def write_tsv(
    file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Cell]], bare_quotes: bool
) -> None:
    """Cells are quoted only where they must be, and a file with bare quotes keeps them bare."""

    def quoted(text: str) -> str:
        is_safe = not _NEEDS_QUOTES.search(text[1:] if bare_quotes and text[:1] == '"' else text)
        return text if is_safe else '"' + text.replace('"', '""') + '"'

    file.write("\t".join(map(quoted, header)) + "\n")
    for row in rows:
        texts = list(map(shown, row))
        line = "\t".join(texts)
        if '"' in line or "\n" in line or "\r" in line or line.count("\t") >= len(texts):
            line = "\t".join(map(quoted, texts))
        file.write(line + "\n")


def write_csv(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    def defused(cell: Cell) -> str:
        """A spreadsheet would run the cell as a formula, unless an apostrophe leads it."""
        is_formula = (
            isinstance(cell, str) and _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell)
        )
        return f"'{cell}" if is_formula else shown(cell)

    writer = csv.writer(file)
    writer.writerow(map(defused, header))
    writer.writerows(map(defused, row) for row in rows)


def _write_json_lines(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    if len(set(header)) < len(header):
        raise InputError(
            "Two columns have one name, which JSON cannot hold. Rename one, or write TSV."
        )
    for row in rows:
        values = [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in row]
        file.write(json.dumps(dict(zip(header, values, strict=True)), ensure_ascii=False) + "\n")


def _write_xlsx(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    book = require("openpyxl", "xlsx").Workbook(write_only=True)
    cells = require("openpyxl.cell.cell", "xlsx")
    sheet = book.create_sheet()

    def typed(cell: Cell, number: int) -> object:
        if not isinstance(cell, str):
            return None if math.isnan(cell) else cell
        if (
            number > XLSX_ROWS
            or len(cell) > XLSX_CELL_CHARACTERS
            or cells.ILLEGAL_CHARACTERS_RE.search(cell)
        ):
            raise InputError(
                f"Row {number} is past xlsx's limits on rows, cell length or control characters. "
                "Write TSV instead."
            )
        text = cells.WriteOnlyCell(sheet, cell)
        text.data_type = "s"  # or openpyxl would make "=..." a formula
        return text

    try:
        sheet.append([typed(name, 1) for name in header])
        for number, row in enumerate(rows, 2):
            sheet.append([typed(cell, number) for cell in row])
    finally:
        book.save(path)  # which also removes openpyxl's own temporary file
