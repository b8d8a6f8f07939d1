"""The limits, and what the requests and answers of all routes share."""

from collections.abc import Sized
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from measures.concepts import MEASURE_TABLE
from ontology_store.errors import InputError
from ontosim.support.limits import MAX_TERM_CHARACTERS

MAX_BODY_BYTES = 5_000_000
MAX_BATCH = 1_000
MAX_SLOW_BATCH = 100  # for explanations, look-ups and nearest
MAX_TEXT_CHARACTERS = 10_000
MAX_NEIGHBOURS = 1_000
MAX_FILE_ROWS = 20_000
MAX_FILE_CHARACTERS = 20_000_000  # once it is unpacked
LIMITS = {
    "body_bytes": MAX_BODY_BYTES,
    "batch": MAX_BATCH,
    "slow_batch": MAX_SLOW_BATCH,
    "text_characters": MAX_TEXT_CHARACTERS,
    "term_characters": MAX_TERM_CHARACTERS,
    "file_rows": MAX_FILE_ROWS,
    "file_characters": MAX_FILE_CHARACTERS,
}

Name = Annotated[str, Field(max_length=200)]
Term = Annotated[str, Field(max_length=MAX_TERM_CHARACTERS)]
Text = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]
TermPair = Annotated[list[Term], Field(min_length=2, max_length=2)]
Measure = Literal[*MEASURE_TABLE]  # type: ignore[valid-type]
Json = dict[str, Any]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")


class InOntology(Parameters):
    ontology: Name | None = Field(None, description="Else one that knows the terms.")
    ic: Name | None = Field(None, description="Else the server's, which is seco by default.")
    exact: bool = Field(False, description="Never take a term for a near name.")


class Problem(BaseModel):
    code: str
    message: str
    suggestions: list[str] = []


class Failure(BaseModel):
    error: Problem


def check_explainable(explain: bool, pairs: Sized) -> None:
    if explain and len(pairs) > MAX_SLOW_BATCH:
        raise InputError(f"At most {MAX_SLOW_BATCH} pairs are explained at once. Split the batch.")
