"""Ratings, with a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ontology_store.errors import InputError

_NUMBER = re.compile(r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d{1,2})?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+")
_SPACES = re.compile(r"(?<=\d)[\s'](?=\d{3}\b)")


def _tidy(cell: str) -> str:
    return _SPACES.sub("", unicodedata.normalize("NFKC", cell).strip().lstrip("'")).replace(
        "−", "-"
    )


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_tidy(cell)))


def parse_numbers(cells: Sequence[tuple[int, str]], label: str, whole: bool = False) -> np.ndarray:
    """`cells` are a column's lines and texts. The whole column says what 1,234 means.

    With `whole`, the numbers are expected to be counts, where 1,234 and 1.234 are thousands.
    """
    texts = [_tidy(cell) for _, cell in cells]
    if whole and all(
        text.isdecimal() or _GROUPED.fullmatch(text.replace(".", ",")) for text in texts
    ):
        texts = [text.replace(".", "").replace(",", "") for text in texts]
    comma_is_decimal = any(
        "," in t and not _GROUPED.fullmatch(t) and t.rfind(",") > t.rfind(".") for t in texts
    )
    point_is_decimal = any(t.rfind(".") > t.rfind(",") for t in texts)
    values = np.empty(len(texts))
    for row, text in enumerate(texts):
        place = f"{label}, line {cells[row][0]}"
        if (
            _GROUPED.fullmatch(text)
            and text.count(",") == 1
            and comma_is_decimal == point_is_decimal
        ):
            raise InputError(
                f"{place}: {text} may be a decimal or thousands. Write it with a point or no comma."
            )
        if "," in text:
            groups = text.rfind(".") > text.rfind(",") or (
                _GROUPED.fullmatch(text) and not comma_is_decimal
            )
            text = text.replace(",", "") if groups else text.replace(".", "").replace(",", ".")
        if not _NUMBER.fullmatch(text) or text.count(".") > 1 or len(text) > 40:
            raise InputError(f"{place}: {cells[row][1]!r:.60} is not a number. Correct it.")
        values[row] = float(text)
    return values
