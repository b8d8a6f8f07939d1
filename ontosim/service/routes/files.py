"""Uploaded tables. The body is a file's bytes, in any form that the command line reads."""

import asyncio
import base64
import io
import json
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from ontology_store.errors import InputError, OntosimError
from ontosim.service.backend import UsesBackend
from ontosim.service.schemas import Json
from ontosim.service.upload import DELIMITER_NAMES, LIMIT, FileJob, Upload, start_job
from ontosim.service.work_queue import Interrupted
from ontosim.tables import xlsx
from ontosim.tables.cells import Cell, as_text
from ontosim.tables.preview import preview
from ontosim.tables.table import LayoutError
from ontosim.tables.writer import write_as_given, write_csv

SHOWN_ROWS = 5
SHOWN_CHARACTERS = 200
SECONDS_BETWEEN_REPORTS = 0.25
_TAKES_BYTES: Json = {"requestBody": {"content": {"application/octet-stream": {}}}}

router = APIRouter()


async def _body(request: Request) -> bytes:
    return await request.body()


Content = Annotated[bytes, Depends(_body)]
Settings = Annotated[Upload, Query()]


class ScoredFile(BaseModel):
    rows: int
    notes: list[str]
    csv: str


class FilePreview(BaseModel):
    format: str = Field(description="delimited, jsonl or xlsx.")
    sheets: list[str]
    sheet: str | None
    problem: str | None = Field(
        default=None, description="Why it cannot be read with these settings."
    )
    questions: list[str] = Field(default=[], description="What was guessed on too little evidence.")
    notices: list[str] = []
    kind: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    has_keys: bool = Field(
        default=False, description="Whether the header is the keys of JSON objects."
    )
    columns: list[int] = Field(default=[], description="Those for the job, from 1.")
    ontology: str | None = Field(
        default=None, description="For a column to map, null is the default."
    )
    names: list[str] = []
    rows: list[list[str]] = Field(default=[], description="The first few.")
    size: int = 0


@router.post("/files", openapi_extra=_TAKES_BYTES)
def score_file(upload: Settings, content: Content, backend: UsesBackend) -> ScoredFile:
    """The table with its results added, as CSV."""
    job, text = start_job(backend, upload, content, name_concepts=False), io.StringIO()
    added = job.table.free_names(job.added) if upload.kind == "map" else job.added
    write_csv(text, [*job.table.header, *added], job.rows)
    return ScoredFile(rows=job.table.size, notes=job.notices(), csv=text.getvalue())


@router.post("/files/preview", openapi_extra=_TAKES_BYTES)
def preview_file(upload: Settings, content: Content, backend: UsesBackend) -> FilePreview:
    """How the file would be read, with a guess for each setting that is not given."""
    file, layout = upload.file(content), upload.layout()
    sheets = xlsx.filled_sheets(file) if xlsx.is_xlsx(file) else []
    sheet = layout.sheet or next(iter(sheets), None)
    try:
        table, kind, columns, questions, notices = preview(
            file, layout._replace(sheet=sheet), upload.kind, LIMIT
        )
    except InputError as error:
        problem = f"{error.problem}." if isinstance(error, LayoutError) else str(error)
        format = "xlsx" if sheet else "delimited"
        return FilePreview(format=format, sheets=sheets, sheet=sheet, problem=problem)
    if len(sheets) > 1 and not layout.sheet:
        questions.insert(0, f"{file.label} has {len(sheets)} sheets. Check the choice above.")
    ontology = upload.ontology
    if kind == "terms":
        terms = [row[column][:SHOWN_CHARACTERS] for row in table.sample for column in columns]
        ontology = backend.store.ontology_for(terms, ontology).name
    names = {delimiter: name for name, delimiter in DELIMITER_NAMES.items()}
    return FilePreview(
        format=table.format.kind,
        sheets=sheets,
        sheet=sheet,
        questions=questions,
        notices=notices,
        kind=kind,
        delimiter=names.get(table.format.delimiter, table.format.delimiter),
        header=table.has_header,
        has_keys=table.header_line == 0,
        columns=[column + 1 for column in columns],
        ontology=ontology,
        names=_shown(table.header),
        rows=[_shown(row) for row in table.sample[:SHOWN_ROWS]],
        size=table.size,
    )


@router.post("/files/results", openapi_extra=_TAKES_BYTES, response_class=StreamingResponse)
def stream_results(upload: Settings, content: Content, backend: UsesBackend) -> StreamingResponse:
    """JSON Lines: `done` of `rows`, every so often, and last an `error` or the `content`.

    That is the table in its own format with its results added, in base64.
    """
    job = start_job(backend, upload, content, name_concepts=True)
    return StreamingResponse(_Download(job).lines(), media_type="application/x-ndjson")


class _Download:
    def __init__(self, job: FileJob) -> None:
        self._job = job
        self._done = 0
        self._first_rows: list[list[str]] = []

    async def lines(self) -> AsyncIterator[str]:
        writing = asyncio.create_task(run_in_threadpool(self._last_line))
        while not writing.done():
            yield json.dumps({"done": self._done, "rows": self._job.table.size}) + "\n"
            await asyncio.wait([writing], timeout=SECONDS_BETWEEN_REPORTS)
        yield json.dumps(writing.result()) + "\n"

    def _last_line(self) -> Json:
        table, added, stream = self._job.table, self._job.added, io.BytesIO()
        try:
            ending = write_as_given(stream, table, added, self._counted_rows())
        except (OntosimError, Interrupted) as error:  # too late for a status
            return {"error": {"code": "unfinished", "message": str(error), "suggestions": []}}
        return {
            "rows": table.size,
            "notices": self._job.notices(),
            "names": _shown([*table.header, *table.free_names(added)]),
            "first_rows": self._first_rows,
            "ending": ending,
            "content": base64.b64encode(stream.getvalue()).decode(),
        }

    def _counted_rows(self) -> Iterator[list[Cell]]:
        for row in self._job.rows:
            self._done += 1
            if self._done <= SHOWN_ROWS:
                self._first_rows.append(_shown(row))
            yield row


def _shown(row: Sequence[Cell]) -> list[str]:
    rounded = [round(cell, 4) if isinstance(cell, float) else cell for cell in row]
    return [as_text(cell)[:SHOWN_CHARACTERS] for cell in rounded]
