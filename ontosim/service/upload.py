"""A job on an uploaded table, through the same reader and writer as the command line."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal, NamedTuple

from pydantic import Field

from loaders.files import File
from ontosim.service.backend import Backend
from ontosim.service.schemas import (
    MAX_FILE_CHARACTERS,
    MAX_FILE_ROWS,
    MAX_TEXT_CHARACTERS,
    Measure,
    Name,
    Parameters,
)
from ontosim.support.slices import one_at_a_time, pause
from ontosim.tables.cells import Cell
from ontosim.tables.columns import list_column, pair_columns
from ontosim.tables.concept_job import ConceptJob
from ontosim.tables.job import Job
from ontosim.tables.map_job import ADDED_COLUMNS, MapJob
from ontosim.tables.preview import shape_for
from ontosim.tables.reader import read_table
from ontosim.tables.scoring import ScoredRow, TableScoring
from ontosim.tables.sentence_job import SentenceJob
from ontosim.tables.table import Layout, SizeLimit, Table

LIMIT = SizeLimit(MAX_FILE_ROWS, MAX_FILE_CHARACTERS)
DELIMITER_NAMES = {"tab": "\t", "none": ""}
CHUNK_ROWS = 50  # the steps in which progress shows
Kind = Literal["sentences", "terms", "map"]


class Upload(Parameters):
    kind: Kind | None = Field(None, description="Else sentences; in a preview, a guess.")
    method: Name | None = None
    measure: Measure = "path"
    ontology: Name | None = None
    name: Name = Field("the file", description="The file's name, for messages and its ending.")
    columns: Name | None = Field(None, description="Names or numbers, joined by a comma.")
    sheet: Name | None = None
    header: bool | None = None
    delimiter: Literal["tab", ",", ";", "|", "<>", "none"] | None = None

    def layout(self) -> Layout:
        delimiter = self.delimiter and DELIMITER_NAMES.get(self.delimiter, self.delimiter)
        columns = self.columns.split(",") if self.columns else ()
        return Layout(columns, self.header, delimiter, self.sheet)

    def file(self, content: bytes) -> File:
        name = self.name.removesuffix(".gz")
        return File(name, self.name, len(content), partial(_PausingBytes, content))


class _PausingBytes(io.BytesIO):
    """A workbook can take long to open, inside a library that only reads its bytes."""

    def read(self, size: int | None = -1) -> bytes:
        pause()
        return super().read(size)


class FileJob(NamedTuple):
    table: Table
    added: list[str]
    rows: Iterator[list[Cell]]  # the table's cells, and those added; worked out as they are read
    notices: Callable[[], list[str]]  # complete once the rows have been read


def start_job(backend: Backend, upload: Upload, content: bytes, name_concepts: bool) -> FileJob:
    table = read_table(upload.file(content), upload.layout(), shape_for(upload.kind), LIMIT)
    if upload.kind == "map":
        return _map(backend, upload, table)
    if upload.kind == "terms":
        return _score_terms(backend, upload, table, name_concepts)
    scorer = backend.scorer(upload.method)
    columns = pair_columns(table, upload.layout().columns, "sentences")
    job = SentenceJob({scorer.name: scorer}, backend.ontologies, text_limit=MAX_TEXT_CHARACTERS)
    return _score(table, columns, job, [scorer.name], list(scorer.notices))


def _map(backend: Backend, upload: Upload, table: Table) -> FileJob:
    column = list_column(table, upload.layout().columns)
    names = [upload.ontology] if upload.ontology else backend.options.get("ontologies")
    job = MapJob(backend.ontologies, names or ())
    rows = (row.extended() for row in one_at_a_time(job.rows(table, column)))
    return FileJob(table, list(ADDED_COLUMNS), rows, lambda: [*table.notices, *job.notices])


def _score_terms(backend: Backend, upload: Upload, table: Table, name_concepts: bool) -> FileJob:
    columns = pair_columns(table, upload.layout().columns, "terms")
    sample = [row[column] for row in table.sample for column in columns]
    ontology = backend.store.ontology_for(sample, upload.ontology)
    notices = [f"Scored in {ontology.name}."]
    ic = backend.ic(ontology, None, notices)
    job = ConceptJob(ontology, [upload.measure], ic, explain=name_concepts, encoder=backend.encoder)
    added = [upload.measure]
    if name_concepts:
        added += ["concept1", "concept1_name", "concept2", "concept2_name"]
    return _score(table, columns, job, added, notices)


def _score(
    table: Table, columns: tuple[int, int], job: Job, added: list[str], notices: list[str]
) -> FileJob:
    scoring = TableScoring(table, columns, job)

    def rows() -> Iterator[list[Cell]]:
        for row in one_at_a_time(scoring.rows(partial(map, job.run), most_chunk_rows=CHUNK_ROWS)):
            yield [*row.cells, *row.scores, *_concepts_taken(row)]

    return FileJob(table, added, rows(), lambda: [*table.notices, *notices, *scoring.notes()])


def _concepts_taken(row: ScoredRow) -> list[str]:
    """The id and name on each side: of the senses that gave the score, where there is one."""
    if not row.details:
        return []
    taken: list[Any] = [senses[0] if senses else None for senses in row.details["concepts"]]
    for explanation in row.details["explanations"].values():
        taken = explanation["concepts"]
    return [concept[key] if concept else "" for concept in taken for key in ("id", "name")]
