"""A cell is read as text. One from xlsx or JSON also keeps its value, to be written back."""

import datetime
import json
import math
import re
from typing import Any

Cell = str | float | int
GENERAL = "General"  # Excel's name for no number format
# Formats such as 00000 and 000-00-0000 show the leading zeros of record numbers and postcodes.
_FIXED_DIGITS = re.compile(r"00[-0 ]*")
DATES = (datetime.date, datetime.time, datetime.timedelta)


class TypedCell(str):
    value: Any
    number_format: str

    def __new__(cls, value: Any, number_format: str = GENERAL) -> "TypedCell":
        cell = super().__new__(cls, _text(value, number_format))
        cell.value, cell.number_format = value, number_format
        return cell

    def __reduce__(self) -> tuple:
        return TypedCell, (self.value, self.number_format)


def _text(value: Any, number_format: str) -> str:
    if value is None:
        return ""
    if isinstance(value, DATES):
        return str(value).removesuffix(" 00:00:00")
    if _has_fixed_digits(value, number_format):
        pattern = number_format.replace("\\", "")
        digits = str(value).zfill(pattern.count("0"))
        extra = len(digits) - pattern.count("0")
        return digits[:extra] + pattern.replace("0", "{}").format(*digits[extra:])
    return json.dumps(value, ensure_ascii=False, default=str)


def _has_fixed_digits(value: Any, number_format: str) -> bool:
    is_whole = type(value) is int and value >= 0
    return is_whole and bool(_FIXED_DIGITS.fullmatch(number_format.replace("\\", "")))


def as_text(cell: Cell) -> str:
    """A score as it reads back exactly; none as an empty cell."""
    if isinstance(cell, str):
        return cell
    return "" if math.isnan(cell) else repr(float(cell) if isinstance(cell, float) else cell)


def as_json(cell: Cell) -> Any:
    if not isinstance(cell, TypedCell):
        return None if isinstance(cell, float) and math.isnan(cell) else cell
    if isinstance(cell.value, DATES) or _has_fixed_digits(cell.value, cell.number_format):
        return str(cell)
    return cell.value
