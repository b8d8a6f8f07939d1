"""Excel workbooks, read and written a row at a time."""

import math
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import IO, Any

from loaders.files import File, check_unpacked_size
from ontology_store.errors import InputError, OntosimError
from ontosim.support.extras import require
from ontosim.tables.cells import DATES, Cell, TypedCell
from ontosim.tables.table import LayoutError, Row

MAX_ROWS, MAX_CELL_CHARACTERS = 1_048_576, 32_767  # Excel's own


def is_xlsx(file: File) -> bool:
    return file.head().startswith(b"PK\x03\x04")


def filled_sheets(file: File) -> list[str]:
    with _workbook(file, calculated=True) as book:
        return [sheet.title for sheet in book.worksheets if _holds_something(sheet)]


def choose_sheet(file: File, wanted: str | None) -> str:
    with _workbook(file, calculated=True) as book:
        names = [sheet.title for sheet in book.worksheets]
        if wanted in names:
            return str(wanted)
        filled = [sheet.title for sheet in book.worksheets if _holds_something(sheet)]
        if wanted is None and len(filled) <= 1:
            return (filled or names)[0]
    problem = f"{file.label} has the sheets {', '.join(filled)}"
    raise LayoutError(problem, "sheet", "Choose one with --sheet")


def rows(file: File, sheet: str) -> Iterator[Row]:
    with _workbook(file, calculated=True) as values, _workbook(file, calculated=False) as formulas:
        both = zip(_rows(values[sheet]), _rows(formulas[sheet], values_only=True), strict=True)
        for number, (cells, typed) in enumerate(both, 1):
            yield number, list(map(_read_cell, cells, typed))


def _read_cell(cell: Any, typed: Any) -> str:
    # A formula that was never calculated is the text that was typed.
    value = typed if cell.value is None else cell.value
    if value is None:
        return ""
    return value if isinstance(value, str) else TypedCell(value, cell.number_format)


@contextmanager
def _workbook(file: File, calculated: bool) -> Iterator[Any]:
    require("defusedxml", "xlsx")  # with it, openpyxl refuses entities
    openpyxl = require("openpyxl", "xlsx")
    try:
        with file.open_raw() as raw, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which are not read
            for entry in zipfile.ZipFile(raw).infolist():
                check_unpacked_size(file.label, entry.compress_size, entry.file_size)
            with closing(openpyxl.load_workbook(raw, read_only=True, data_only=calculated)) as book:
                yield book
    except OntosimError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsing hits
        raise InputError(
            f"{file.label} is cut off or is no xlsx workbook ({error!r:.100}). Save it again."
        ) from error


def _rows(sheet: Any, values_only: bool = False) -> Iterator[tuple]:
    sheet.reset_dimensions()  # some programs state a size that leaves rows out
    return islice(sheet.iter_rows(values_only=values_only), MAX_ROWS)


def _holds_something(sheet: Any) -> bool:
    return any(any(row) for row in _rows(sheet, values_only=True))


def write(stream: IO[bytes], rows: Iterable[Sequence[Cell]]) -> None:
    book = require("openpyxl", "xlsx").Workbook(write_only=True)
    cells = require("openpyxl.cell.cell", "xlsx")
    sheet = book.create_sheet()

    def written(cell: Cell, number: int) -> object:
        if not isinstance(cell, str):
            return None if math.isnan(cell) else cell
        if not cell:
            return None
        if isinstance(cell, TypedCell) and _fits_a_cell(cell.value):
            typed = cells.WriteOnlyCell(sheet, cell.value)
            typed.number_format = cell.number_format
            return typed
        if len(cell) > MAX_CELL_CHARACTERS or cells.ILLEGAL_CHARACTERS_RE.search(cell):
            raise _past_limits(number)
        text = cells.WriteOnlyCell(sheet, str(cell))
        text.data_type = "s"  # or openpyxl would make "=..." a formula
        return text

    try:
        for number, row in enumerate(rows, 1):
            if number > MAX_ROWS:
                raise _past_limits(number)
            sheet.append([written(cell, number) for cell in row])
    finally:
        book.save(stream)  # which also removes openpyxl's own temporary file


def _fits_a_cell(value: Any) -> bool:
    if isinstance(value, int):
        return abs(value) < 10**15  # Excel keeps 15 digits, and SNOMED CT's ids have up to 18
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, DATES)


def _past_limits(number: int) -> InputError:
    return InputError(
        f"Row {number} is past xlsx's limits on rows, cell length or control characters. "
        "Write TSV instead."
    )
