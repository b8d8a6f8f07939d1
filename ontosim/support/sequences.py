"""Lists, arrays, Series and data frames, read by position and with no import of pandas."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ontology_store.errors import InputError
from ontosim.support.limits import check_text
from ontosim.support.locations import StrPath


def is_missing(value: object) -> bool:
    """None, NaN, or pandas' NA."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ == "NAType"


def listed(values: Any) -> list[Any]:
    """One name, path or object stands for a list of one, and None for an empty list."""
    if values is None:
        return []
    return [values] if isinstance(values, str) or not isinstance(values, Iterable) else [*values]


def paths_of(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(path) for path in listed(paths)]


def rows_of(values: Iterable[Any], width: int) -> Iterable[Any]:
    """Iterating over a frame gives its columns, so its rows are taken from an array."""
    if not hasattr(values, "columns"):
        return values
    cells = np.asarray(values, object)
    if cells.shape[1] != width:
        raise InputError(
            f"The frame has {cells.shape[1]} columns, and this takes {width}. Select them first."
        )
    return cells.tolist()


def by_position(values: Iterable[Any]) -> list[Any]:
    """A Series' index is ignored. A frame must have one column."""
    if isinstance(values, list):
        return values
    if hasattr(values, "columns"):
        return [value for (value,) in rows_of(values, 1)]
    return values.tolist() if hasattr(values, "tolist") else list(values)


def texts_of(values: Iterable[Any]) -> list[str]:
    """A missing text becomes an empty one."""
    if isinstance(values, str):
        raise InputError("This takes a list of texts. For one, pass [text].")
    texts = ["" if is_missing(value) else value for value in by_position(values)]
    for text in texts:
        check_text(text)
    return texts
