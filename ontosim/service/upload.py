"""Scoring a file from the page, through the same reader as the command line."""

import io
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from loaders.files import File
from ontosim.service.backend import Backend
from ontosim.service.schemas import MAX_FILE_ROWS, MAX_TEXT_CHARACTERS, ScoredFile, Upload
from ontosim.tables.columns import pair_columns
from ontosim.tables.concept_job import ConceptJob
from ontosim.tables.job import Job
from ontosim.tables.reader import Layout, read_table
from ontosim.tables.scoring import TableScoring
from ontosim.tables.sentence_job import SentenceJob
from ontosim.tables.writer import write_csv


def score_upload(backend: Backend, upload: Upload, content: bytes) -> ScoredFile:
    file = File(
        upload.name.removesuffix(".gz"), upload.name, len(content), lambda: io.BytesIO(content)
    )
    layout = Layout(upload.columns.split(",") if upload.columns else (), sheet=upload.sheet)
    with _notices() as notes:
        table = read_table(file, layout, most_rows=MAX_FILE_ROWS)
        columns = pair_columns(table, layout.columns, upload.kind)
    job: Job
    if upload.kind == "terms":
        sample = [row[column] for row in table.sample for column in columns]
        name, ontology = str(upload.measure), backend.store.ontology_for(sample, upload.ontology)
        job = ConceptJob(ontology, [name], backend.ic(ontology, None, notes))
        notes.append(f"Scored in {ontology.name}.")
    else:
        scorer = backend.scorer(upload.method)
        name = scorer.name
        job = SentenceJob({name: scorer}, backend.ontologies, text_limit=MAX_TEXT_CHARACTERS)
        notes += scorer.notices
    scoring, text = TableScoring(table, columns, job), io.StringIO()
    rows = scoring.rows(partial(map, job.run))
    write_csv(text, [*table.header, name], ([*row.cells, *row.scores] for row in rows))
    return ScoredFile(rows=table.size, notes=[*notes, *scoring.notes()], csv=text.getvalue())


@contextmanager
def _notices() -> Iterator[list[str]]:
    """What this thread logs meanwhile, since the person at the page sees no terminal."""
    notes: list[str] = []
    thread = threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                notes.append(record.getMessage())

    log, collector = logging.getLogger("ontosim"), Collector()
    log.addHandler(collector)
    try:
        yield notes
    finally:
        log.removeHandler(collector)
