"""Rated pairs from wherever users have them: a file, a frame, or pairs beside their ratings."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ontology_store.errors import InputError
from ontosim.support.locations import StrPath
from ontosim.support.sequences import by_position, is_missing, rows_of, texts_of
from ontosim.tables.columns import read_rated
from ontosim.tables.reader import Layout, open_table


class Rated(NamedTuple):
    pairs: list[tuple[str, str]]
    ratings: np.ndarray
    kind: str  # sentences or terms
    notices: list[str]
    path: Path | None = None


def read_rated_pairs(
    pairs: StrPath | Iterable[Sequence[Any]],
    ratings: Iterable[float] | str | None = None,
    layout: Layout | None = None,
    kind: str | None = None,
) -> Rated:
    if isinstance(pairs, str | os.PathLike):
        return _from_file(Path(pairs), ratings, layout or Layout(), kind)
    if ratings is None:
        rows = [tuple(row) for row in rows_of(pairs, 3)]
        if any(len(row) != 3 for row in rows):
            raise InputError("Give the ratings, or rows of two texts and a rating.")
        return _from_values([row[:2] for row in rows], [row[2] for row in rows], kind)
    if isinstance(ratings, str):
        frame: Any = pairs
        if ratings not in list(getattr(frame, "columns", [])):
            raise InputError(f"The pairs have no column {ratings!r}. Name one, or give numbers.")
        pairs, ratings = frame[[name for name in frame.columns if name != ratings]], frame[ratings]
    return _from_values(list(rows_of(pairs, 2)), by_position(ratings), kind)


def _from_file(path: Path, column: object, layout: Layout, kind: str | None) -> Rated:
    if column is not None and not isinstance(column, str):
        raise InputError("A file holds its own ratings. Name their column, or leave them out.")
    with open_table(path, layout) as table:
        found = read_rated(table, layout.columns, column, kind)
    return Rated(found.pairs, found.ratings, found.kind, table.notices, path)


def _from_values(pairs: list[Any], ratings: list[Any], kind: str | None) -> Rated:
    if len(pairs) != len(ratings):
        raise InputError(f"There are {len(pairs)} pairs and {len(ratings)} ratings. Give one each.")
    try:
        numbers = np.array([np.nan if is_missing(value) else value for value in ratings], float)
        texts = [(a, b) for a, b in map(texts_of, pairs)]
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"Give pairs of texts, and numbers as ratings ({error}).") from error
    complete = np.isfinite(numbers) & np.array(
        [bool(a.strip() and b.strip()) for a, b in texts], bool
    )
    if not complete.any():
        raise InputError("No pair has two texts and a rating. Check the columns.")
    notices = []
    if len(left_out := np.flatnonzero(~complete)):
        notices.append(
            f"Rows left out for want of a rating or a text: {len(left_out)}, "
            f"the first at position {left_out[0]}."
        )
    kept = [texts[row] for row in np.flatnonzero(complete)]
    return Rated(kept, numbers[complete], kind or "sentences", notices)
