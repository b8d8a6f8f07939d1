"""Mapping one column of a table to concepts."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.concepts.mapping import (
    DEFAULT_K,
    DEFAULT_MIN_CONFIDENCE,
    TermMapping,
    map_terms,
)
from ontosim.concepts.ontologies import Ontologies
from ontosim.support.limits import MAX_TERM_CHARACTERS, check_text
from ontosim.tables.cells import Cell
from ontosim.tables.table import Table

ADDED_COLUMNS = ("id", "name", "confidence", "match")
_ROWS_AT_ONCE = 256
_MOST_TERMS_KEPT = 100_000


class MappedRow(NamedTuple):
    cells: list[str]
    mapping: TermMapping

    def extended(self) -> list[Cell]:
        """The row's own cells, and then the ADDED_COLUMNS."""
        best = self.mapping.best
        if best is None:
            return [*self.cells, "", "", "", ""]
        return [*self.cells, best.id, best.name, best.confidence, best.match]


class MapJob:
    def __init__(
        self,
        ontologies: Ontologies,
        names: Sequence[str] = (),
        k: int = DEFAULT_K,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
        types: Sequence[str] = (),
    ) -> None:
        self._mapper = ontologies.term_mapper(names, types)
        self._k, self._min_confidence = k, min_confidence
        self._first_notices = ontologies.mapping_notices(names)
        self._row_count = self._unmapped = 0
        self.map([])  # so that a wrong option stops the job before any output

    def map(self, terms: Sequence[str]) -> list[TermMapping]:
        return map_terms(self._mapper, terms, self._k, self._min_confidence)

    def rows(
        self, table: Table, column: int, progress: Progress = no_progress
    ) -> Iterator[MappedRow]:
        """In order, as they are mapped. A column of terms repeats itself, so they are kept."""
        rows = table.rows()
        mapped: dict[str, TermMapping] = {}
        while chunk := list(islice(rows, _ROWS_AT_ONCE)):
            terms = [_term(table, line, cells[column]) for line, cells in chunk]
            if len(mapped) > _MOST_TERMS_KEPT:
                mapped.clear()
            fresh = [term for term in terms if term not in mapped]
            mapped.update(zip(fresh, self.map(fresh), strict=True))
            for (_, cells), term in zip(chunk, terms, strict=True):
                self._row_count += 1
                self._unmapped += mapped[term].best is None
                yield MappedRow(cells, mapped[term])
            progress("Mapping", self._row_count, table.size)

    @property
    def notices(self) -> list[str]:
        """Complete once the rows have been read."""
        if not self._unmapped:
            return self._first_notices
        return [
            *self._first_notices,
            f"{self._unmapped:,} of {self._row_count:,} rows have no id, since no concept reached "
            f"a confidence of {self._min_confidence:g}.",
        ]


def _term(table: Table, line: int, cell: str) -> str:
    try:
        check_text(cell, MAX_TERM_CHARACTERS)
    except InputError as error:
        raise InputError(f"{table.label}, line {line}: {error} For notes, use link.") from error
    return str(cell)
