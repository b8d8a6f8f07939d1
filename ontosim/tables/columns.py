"""Finding the columns that a command needs, and reading them."""

import logging
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontology_store.errors import InputError
from ontosim.tables import headers
from ontosim.tables.headers import plain
from ontosim.tables.numbers import is_number, parse_numbers
from ontosim.tables.reader import Table

log = logging.getLogger("ontosim")

_MISSING_RATINGS = ("", "na", "n/a", "nan", "none", "null", "-", "#n/a")


class RatedPairs(NamedTuple):
    pairs: list[tuple[str, str]]
    ratings: np.ndarray
    kind: str


def pair_columns(table: Table, chosen: Sequence[str], kind: str) -> tuple[int, int]:
    """`kind` is "sentences" or "terms": the names to look for first."""
    if chosen:
        if len(chosen) != 2:
            raise InputError("--columns takes two columns, such as --columns 1,2.")
        return table.column(chosen[0]), table.column(chosen[1])
    stems = [*headers.SENTENCE_NAMES, *headers.TERM_NAMES]
    stems.sort(key=lambda stem: (stem in headers.TERM_NAMES) != (kind == "terms"))
    names = [plain(name) for name in table.header] if table.has_header else []
    for a, b in (*headers.pair_names(stems), *headers.BARE_PAIRS):
        if a in names and b in names:
            return table.column(a), table.column(b)
    texts = _text_columns(table)
    if len(texts) > 2 and kind == "sentences":
        texts = [c for c in texts if any(" " in row[c].strip() for row in table.sample)]
    if len(table.header) == 2 and not _named(table, headers.RATING_NAMES):
        texts = [0, 1]
    if len(table.header) < 2:
        raise table.needs("has one column where two are needed", "--delimiter, or use tabs")
    if len(texts) != 2:
        raise table.needs(f"does not show which two columns hold the {kind}", "--columns A,B")
    if not table.has_header:
        log.warning(
            "%s has no header that is known here; if it has one, pass --header.", table.label
        )
    return texts[0], texts[1]


def list_column(table: Table, chosen: Sequence[str]) -> int:
    if len(chosen) > 1:
        raise InputError("--columns takes one column here.")
    if chosen:
        return table.column(chosen[0])
    named = _named(table, headers.LIST_NAMES)
    texts = named or ([0] if len(table.header) == 1 else _text_columns(table))
    if not named and len(texts) > 1 and not table.has_header and not table.bare_quotes:
        raise table.needs("may be a table, or lines with commas", "--columns N, or name it .txt")
    if not named and len(texts) != 1:
        raise table.needs("does not show which column holds the text", "--columns NAME")
    return texts[0]


def count_columns(table: Table, chosen: Sequence[str]) -> tuple[int, int]:
    if len(chosen) == 2:
        return table.column(chosen[0]), table.column(chosen[1])
    texts = _text_columns(table)
    others = [column for column in range(len(table.header)) if column not in texts]
    terms = _named(table, (*headers.LIST_NAMES, "cui", "id"))[:1] or texts
    counts = _named(table, headers.COUNT_NAMES)[:1] or others
    if chosen or len(terms) != 1 or len(counts) != 1:
        raise table.needs("should have a term and its count", "--columns TERM,COUNT or --text")
    return terms[0], counts[0]


def read_list(table: Table, chosen: Sequence[str]) -> list[tuple[int, str]]:
    column = list_column(table, chosen)
    return [(line, cells[column]) for line, cells in table.rows()]


def read_rated(
    table: Table, chosen: Sequence[str], rating: str | None, kind: str | None
) -> RatedPairs:
    """With no `kind`, the header or else their length tells terms from sentences."""
    a, b = pair_columns(table, chosen, kind or "sentences")
    if rating is not None:
        found = [table.column(rating)]
    elif not (found := _named(table, headers.RATING_NAMES)[:1]):
        others = set(range(len(table.header))) - {a, b, *_named(table, headers.ROW_ID_NAMES)}
        found = sorted(others - set(_text_columns(table)))
        found = [column for column in found if any(row[column].strip() for row in table.sample)]
    if len(found) != 1:
        raise table.needs("does not show which column holds the rating", "--rating NAME")
    rated, unrated = [], []
    for line, cells in table.rows():
        if cells[found[0]].strip().lower() in _MISSING_RATINGS or not (
            cells[a].strip() and cells[b].strip()
        ):
            unrated.append(line)
        else:
            rated.append((line, cells))
    if unrated:
        log.warning(
            "%s: rows left out for want of a rating or a text: %d, the first on line %d.",
            table.label,
            len(unrated),
            unrated[0],
        )
    if not rated:
        raise InputError(f"{table.label} has no rated pair. Check its columns.")
    pairs = [(cells[a], cells[b]) for _, cells in rated]
    ratings = parse_numbers([(line, cells[found[0]]) for line, cells in rated], table.label)
    return RatedPairs(pairs, ratings, kind or _kind(table.header[a], pairs))


def read_sets(table: Table, chosen: Sequence[str]) -> dict[str, list[str]]:
    """A set's name, then its terms: in further columns, in further rows, or listed in one cell."""
    if len(table.header) < 2 or len(chosen) == 1:
        raise table.needs(
            "needs a set's name and then its terms on each row", "--columns NAME,TERMS"
        )
    picked, columns = [table.column(name) for name in chosen], range(len(table.header))
    members = picked[1:] or _named(table, headers.LIST_NAMES)[:1]
    name = picked[0] if picked else next(column for column in columns if column not in members)
    members = members or list(columns[1:])
    sets: dict[str, list[str]] = {}
    for line, cells in table.rows():
        if not cells[name].strip():
            raise InputError(f"{table.label}, line {line}: the set has no name. Give it one.")
        terms = [term for column in members for term in split_terms(cells[column])]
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


def _named(table: Table, wanted: Sequence[str]) -> list[int]:
    names = [plain(name) for name in table.header] if table.has_header else []
    return [table.column(name) for name in wanted if name in names]


def _text_columns(table: Table) -> list[int]:
    def is_text(cell: str) -> bool:
        return bool(cell.strip()) and not is_number(cell)

    columns = range(len(table.header))
    return [
        c
        for c in columns
        if 2 * sum(is_text(row[c]) for row in table.sample)
        > sum(bool(row[c].strip()) for row in table.sample)
    ]


def _kind(name: str, pairs: Sequence[tuple[str, str]]) -> str:
    if plain(name).startswith(("sent", "text")):
        return "sentences"
    if plain(name).startswith(headers.TERM_NAMES[:8]):
        return "terms"
    return "terms" if np.median([len(a.split()) for a, _ in pairs]) < 4 else "sentences"
