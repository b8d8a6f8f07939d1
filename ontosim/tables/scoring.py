"""Scoring a table of pairs a chunk at a time."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.concepts.results import taken_notice, without_concept_notices
from ontosim.support.limits import check_text
from ontosim.tables.job import Job, Pairs, Scored
from ontosim.tables.reader import Table

CHUNK_CHARACTERS = 4_000_000
MOST_NOTES = 10_000


class ScoredRow(NamedTuple):
    cells: list[str]
    scores: list[float]
    details: dict[str, Any]


class TableScoring:
    """Iterates over a table's rows with their scores, and keeps what must be said afterwards."""

    def __init__(self, table: Table, columns: tuple[int, int], job: Job) -> None:
        self.table, self._columns, self._job = table, columns, job
        self.taken: dict[str, dict[str, Any]] = {}
        self.unknown: dict[str, None] = {}
        self._notices: dict[str, None] = {}
        self._without_concept: dict[str, None] = {}
        self.unscored = self.first_unscored = 0

    def rows(
        self,
        run_all: Callable[[Iterable[Pairs]], Iterable[Scored]],
        workers: int = 1,
        progress: Progress = no_progress,
        most_chunk_rows: int = 10_000,
    ) -> Generator[ScoredRow, None, None]:
        waiting: deque[list[tuple[int, list[str]]]] = deque()
        a, b = self._columns

        def work() -> Iterator[Pairs]:
            size = max(self.table.size // (10 * workers), 200)
            for chunk in self._chunks(min(size, most_chunk_rows)):
                waiting.append(chunk)
                yield [(str(cells[a]), str(cells[b])) for _, cells in chunk]

        done = 0
        progress("Scoring", 0, self.table.size)
        for scored in run_all(work()):
            chunk, details = waiting.popleft(), scored.details
            self._keep_notes(scored)
            is_blank = [not cells[a].strip() or not cells[b].strip() for _, cells in chunk]
            scores = np.where(np.array(is_blank)[:, None], np.nan, scored.scores)
            if len(missing := np.flatnonzero(np.isnan(scores[:, 0]))):
                self.first_unscored = self.first_unscored or chunk[missing[0]][0]
                self.unscored += len(missing)
            for i, row in enumerate(scores.tolist()):
                yield ScoredRow(chunk[i][1], row, details[i] if details else {})
            done += len(chunk)
            progress("Scoring", done, self.table.size)

    def notes(self) -> list[str]:
        notes = [*self._notices, *without_concept_notices([*self._without_concept])]
        notes += [taken_notice(term, concept) for term, concept in self.taken.items()]
        if len(self.taken) >= MOST_NOTES:
            notes.append("More terms were taken for near names than are listed here.")
        if self.unscored:
            names = [term for term in self.unknown if term.strip()]
            cause = f" Unknown terms include {', '.join(map(repr, names[:5]))}." if names else ""
            notes.append(
                f"{self.table.label}: no score for {self.unscored} of {self.table.size} rows, the "
                f"first on line {self.first_unscored}.{cause or ' A text is missing.'}"
            )
        return notes

    def _keep_notes(self, scored: Scored) -> None:
        self.taken.update(islice(scored.taken.items(), max(MOST_NOTES - len(self.taken), 0)))
        self.unknown.update(dict.fromkeys(scored.unknown[: max(MOST_NOTES - len(self.unknown), 0)]))
        self._notices.update(dict.fromkeys(scored.notices))
        self._without_concept.update(dict.fromkeys(scored.without_concept))

    def _chunks(self, size: int) -> Iterator[list[tuple[int, list[str]]]]:
        chunk, characters = [], 0
        for line, cells in self.table.rows():
            length = sum(map(len, cells))
            if length > self._job.text_limit:
                self._check_length(line, cells)
            chunk.append((line, cells))
            characters += length
            if len(chunk) == size or characters > CHUNK_CHARACTERS:
                yield chunk
                chunk, characters = [], 0
        if chunk:
            yield chunk

    def _check_length(self, line: int, cells: list[str]) -> None:
        for column in self._columns:
            try:
                check_text(cells[column], self._job.text_limit)
            except InputError as error:
                raise InputError(f"{self.table.label}, line {line}: {error}") from error
