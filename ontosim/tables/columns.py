"""Finding the columns that a command needs, saying which were taken, and reading them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontology_store.errors import InputError
from ontosim.tables import guess_columns as guess
from ontosim.tables import headers
from ontosim.tables.numbers import parse_numbers
from ontosim.tables.table import LayoutError, Table

_MISSING_RATINGS = ("", "na", "n/a", "nan", "none", "null", "-", "#n/a")


class RatedPairs(NamedTuple):
    pairs: list[tuple[str, str]]
    ratings: np.ndarray
    kind: str


def pair_columns(table: Table, chosen: Sequence[str], kind: str) -> tuple[int, int]:
    """`kind` is "sentences" or "terms"."""
    pair = _pair(table, chosen, kind)
    _say_taken(table, {f"the {kind}": pair})
    return pair


def _pair(table: Table, chosen: Sequence[str], kind: str | None) -> tuple[int, int]:
    if len(chosen) == 2:
        return table.column(chosen[0]), table.column(chosen[1])
    if chosen:
        raise LayoutError("Two columns are needed", "columns", "Give them as in --columns 1,2")
    if len(table.header) < 2:
        problem = "has one column where two are needed"
        raise table.needs(problem, "--delimiter, or use tabs", "delimiter")
    if (pair := guess.pair(table, kind)) is None:
        problem = f"does not show which two columns hold the {kind or 'texts'}"
        raise table.needs(problem, "--columns A,B")
    return pair


def list_column(table: Table, chosen: Sequence[str]) -> int:
    if len(chosen) > 1:
        raise LayoutError("One column is needed", "columns", "Give it as in --columns 1")
    found = [table.column(chosen[0])] if chosen else guess.list_candidates(table)
    if len(found) > 1 and not table.has_header and table.format.delimiter in (",", ";", "|"):
        raise table.needs("may be a table, or lines with commas", "--columns N, or name it .txt")
    if len(found) != 1:
        raise table.needs("does not show which column holds the text", "--columns NAME")
    if table.has_header or len(table.header) > 1:
        _say_taken(table, {"the text": found})
    return found[0]


def count_columns(table: Table, chosen: Sequence[str]) -> tuple[int, int]:
    if len(chosen) == 2:
        terms, counts = [table.column(chosen[0])], [table.column(chosen[1])]
    else:
        texts = guess.text_columns(table)
        others = sorted(set(range(len(table.header))) - set(texts))
        terms = guess.named(table, (*headers.LIST_NAMES, "cui", "id"))[:1] or texts
        counts = guess.named(table, headers.COUNT_NAMES)[:1] or others
    if len(chosen) not in (0, 2) or len(terms) != 1 or len(counts) != 1:
        raise table.needs("should have a term and its count", "--columns TERM,COUNT or --text")
    _say_taken(table, {"the terms": terms, "their counts": counts})
    return terms[0], counts[0]


def read_list(table: Table, chosen: Sequence[str]) -> list[tuple[int, str]]:
    column = list_column(table, chosen)
    return [(line, str(cells[column])) for line, cells in table.rows()]


def read_rated(
    table: Table, chosen: Sequence[str], rating: str | None, kind: str | None
) -> RatedPairs:
    """With no `kind`, the header or else their length tells terms from sentences."""
    a, b = _pair(table, chosen, kind)
    found = guess.rating_candidates(table, (a, b)) if rating is None else [table.column(rating)]
    if len(found) != 1:
        raise table.needs("does not show which column holds the rating", "--rating NAME", "rating")
    kind = kind or guess.kind_of(table, a)
    _say_taken(table, {f"the {kind}": (a, b), "their ratings": found})
    pairs, ratings, unrated = [], [], []
    for line, cells in table.rows():
        is_rated = cells[found[0]].strip().lower() not in _MISSING_RATINGS
        if is_rated and cells[a].strip() and cells[b].strip():
            pairs.append((str(cells[a]), str(cells[b])))
            ratings.append((line, cells[found[0]]))
        else:
            unrated.append(line)
    if unrated:
        table.add_notice(
            f"{table.label}: rows left out for want of a rating or a text: {len(unrated)}, "
            f"the first on line {unrated[0]}."
        )
    if not pairs:
        raise InputError(f"{table.label} has no rated pair. Check its columns.")
    return RatedPairs(pairs, parse_numbers(ratings, table.label), kind)


def read_sets(table: Table, chosen: Sequence[str]) -> dict[str, list[str]]:
    """A set's name, then its terms: in further columns, in further rows, or listed in one cell."""
    if len(table.header) < 2 or len(chosen) == 1:
        raise table.needs(
            "needs a set's name and then its terms on each row", "--columns NAME,TERMS"
        )
    picked, columns = [table.column(name) for name in chosen], range(len(table.header))
    members = picked[1:] or guess.named(table, headers.LIST_NAMES)[:1]
    name = picked[0] if picked else next(column for column in columns if column not in members)
    members = members or list(columns[1:])
    members = sorted(members)
    _say_taken(table, {"the sets' names": [name], "their terms": members})
    sets: dict[str, list[str]] = {}
    for line, cells in table.rows():
        if name >= len(cells) or not cells[name].strip():
            raise InputError(f"{table.label}, line {line}: the set has no name. Give it one.")
        own = members[: bisect_left(members, len(cells))]  # a row may be shorter than others
        terms = [term for column in own for term in split_terms(cells[column])]
        sets.setdefault(cells[name].strip(), []).extend(terms)
    return sets


def split_terms(cell: str) -> list[str]:
    """At ";" or "|". Names hold commas and spaces, so those split only a list of ids."""
    if cell.startswith('["') and cell.endswith('"]'):  # a JSON list
        return cell[2:-2].split('", "')
    pieces = re.split(r"[;|,\s]+", cell.strip())
    if not all(
        re.fullmatch(r"[A-Za-z_]+[:_]?[A-Z]?\d{3,}|\S+\.[nvar]\.\d+", p) for p in pieces if p
    ):
        pieces = re.split(r"[;|]", cell)
    return [piece.strip() for piece in pieces if piece.strip()]


def _say_taken(table: Table, roles: dict[str, Sequence[int]]) -> None:
    parts = [f"{_describe(table, columns)} for {role}" for role, columns in roles.items()]
    if table.header_line:
        parts.insert(0, f"line {table.header_line} for the header")
    table.add_notice(f"{table.label}: took {', '.join(parts)}.")


def _describe(table: Table, columns: Sequence[int]) -> str:
    names = [
        f"{table.header[c]!r:.40}" if table.has_header and table.header[c] else f"column {c + 1}"
        for c in columns[:3]
    ]
    return " and ".join(names) if len(columns) <= 2 else f"{names[0]} and {len(columns) - 1} more"
