"""Tables whose cells need no guessing: xlsx and JSON Lines."""

import datetime
import json
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from loaders.files import File, check_unpacked_size
from loaders.text import at_line, lines
from ontology_store.errors import InputError, OntosimError
from ontosim.support.extras import require
from ontosim.tables.delimited import Row


def is_json_lines(file: File, encoding: str) -> bool:
    first = next((line.strip() for _, line in lines(file, encoding) if line.strip()), "")
    named = file.name.lower().endswith((".jsonl", ".ndjson", ".json"))
    return named or first.startswith('{"') or (first.startswith('["') and first.endswith("]"))


def json_rows(file: File, encoding: str) -> Iterator[Row]:
    """Objects come after a header row, numbered 0, of every key that any of them has."""
    keys = {
        key: None
        for _, value in _json_values(file, encoding)
        if isinstance(value, dict)
        for key in value
    }
    if keys:
        yield 0, list(keys)
    for number, value in _json_values(file, encoding):
        if keys and not isinstance(value, dict):
            raise at_line(file, number, "this is not an object, as other lines are. Make it one.")
        cells = (
            [value.get(key) for key in keys]
            if keys
            else value
            if isinstance(value, list)
            else [value]
        )
        yield number, [_text(cell) for cell in cells]


def _json_values(file: File, encoding: str) -> Iterator[tuple[int, Any]]:
    for number, line in lines(file, encoding):
        if line.strip():
            try:
                value = json.loads(line)
                if "\\u" in line:
                    json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair raises
            except (ValueError, RecursionError) as error:
                problem = f"not valid JSON ({error!s:.80}). Put one whole object on each line."
                raise at_line(file, number, problem) from error
            if isinstance(value, list) and value and isinstance(value[0], dict | list):
                raise at_line(file, number, "this is a JSON array. Put each row on its own line.")
            yield number, value


def xlsx_rows(file: File, sheet: str | None) -> Iterator[Row]:
    require("defusedxml", "xlsx")  # with it, openpyxl refuses entities
    openpyxl = require("openpyxl", "xlsx")
    try:
        with file.open_raw() as raw, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which are not read
            for entry in zipfile.ZipFile(raw).infolist():
                check_unpacked_size(file.label, entry.compress_size, entry.file_size)
            with (
                closing(openpyxl.load_workbook(raw, read_only=True, data_only=True)) as values,
                closing(openpyxl.load_workbook(raw, read_only=True)) as formulas,
            ):
                name = _sheet_name(file, values, sheet)
                both = (_cells(book[name]) for book in (values, formulas))
                for number, (shown, typed) in enumerate(zip(*both, strict=True), 1):
                    # A formula that was never calculated is the text that was typed.
                    cells = zip(shown, typed, strict=True)
                    yield number, [_text(a if a is not None else b) for a, b in cells]
    except OntosimError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsing hits
        raise InputError(
            f"{file.label} is cut off or is no xlsx workbook ({error!r:.100}). Save it again."
        ) from error


def _cells(sheet: Any) -> Iterator[tuple]:
    sheet.reset_dimensions()  # some programs state a size that leaves rows out
    return sheet.iter_rows(values_only=True)


def _sheet_name(file: File, book: Any, wanted: str | None) -> str:
    filled = [s.title for s in book.worksheets if any(any(row) for row in _cells(s))]
    if wanted in book.sheetnames:
        return str(wanted)
    if wanted is None and len(filled) <= 1:
        return filled[0] if filled else book.sheetnames[0]
    raise InputError(f"{file.label} has the sheets {', '.join(filled)}. Choose one with --sheet.")


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
