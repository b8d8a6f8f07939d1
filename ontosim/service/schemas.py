"""Requests, answers and their limits."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ontosim.support.limits import MAX_TERM_CHARACTERS

MAX_BODY_BYTES = 5_000_000
MAX_BATCH = 1_000
MAX_SLOW_BATCH = 100  # for explanations, look-ups and nearest
MAX_TEXT_CHARACTERS = 10_000
MAX_NEIGHBOURS = 1_000
MAX_FILE_ROWS = 20_000
LIMITS = {
    "body_bytes": MAX_BODY_BYTES,
    "batch": MAX_BATCH,
    "slow_batch": MAX_SLOW_BATCH,
    "text_characters": MAX_TEXT_CHARACTERS,
    "term_characters": MAX_TERM_CHARACTERS,
    "file_rows": MAX_FILE_ROWS,
}

Name = Annotated[str, Field(max_length=200)]
Term = Annotated[str, Field(max_length=MAX_TERM_CHARACTERS)]
Text = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]
Measure = Literal["path", "rada", "lch", "wup", "res", "lin", "jcn"]
Json = dict[str, Any]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class InOntology(Request):
    ontology: Name | None = Field(None, description="Else one that knows the terms.")
    ic: Name = "seco"
    exact: bool = Field(False, description="Never take a term for a near name.")


class ConceptOptions(InOntology):
    measure: Measure = "path"
    explain: bool = False
    allow_unknown: bool = Field(False, description="An unknown term scores null, and is no error.")


class ConceptPairs(ConceptOptions):
    pairs: list[Annotated[list[Term], Field(min_length=2, max_length=2)]] = Field(
        max_length=MAX_BATCH
    )


class ConceptPair(ConceptOptions):
    a: Term
    b: Term


class SentenceOptions(Request):
    method: Name | None = Field(None, description="One that /v1/info lists; else its first.")
    explain: bool = False


class SentencePairs(SentenceOptions):
    pairs: list[Annotated[list[Text], Field(min_length=2, max_length=2)]] = Field(
        max_length=MAX_BATCH
    )


class SentencePair(SentenceOptions):
    a: Text
    b: Text


class LinkOptions(Request):
    ontology: Name | None = None
    types: list[Name] = Field([], max_length=200)


class LinkTexts(LinkOptions):
    texts: list[Text] = Field(max_length=MAX_BATCH)


class LinkText(LinkOptions):
    text: Text


class NearestOptions(InOntology):
    k: int = Field(10, ge=1, le=MAX_NEIGHBOURS)
    measure: Measure = "path"
    within: Term | None = None
    types: list[Name] = Field([], max_length=200)


class NearestTerms(NearestOptions):
    terms: list[Term] = Field(max_length=MAX_SLOW_BATCH)


class NearestTerm(NearestOptions):
    term: Term


class LookupTerms(InOntology):
    terms: list[Term] = Field(max_length=MAX_SLOW_BATCH)


class LookupTerm(InOntology):
    term: Term


class Completion(Request):
    prefix: Term
    ontology: Name | None = None


class Upload(Request):
    kind: Literal["sentences", "terms"] = "sentences"
    method: Name | None = None
    measure: Measure = "path"
    ontology: Name | None = None
    name: Name = Field("the file", description="The file's name, for messages and its ending.")
    columns: Name | None = Field(None, description="Two names or numbers, joined by a comma.")
    sheet: Name | None = None


class ConceptScores(BaseModel):
    ontology: str
    scores: list[float | None]
    taken: dict[str, dict[str, str]] = Field(description="The concept for each guessed term.")
    unknown: list[str]
    explanations: list[Json | None]


class SentenceScores(BaseModel):
    method: str
    range: list[float] = Field(description="The least and greatest score.")
    scores: list[float]
    conflicts: list[list[dict[str, str]]]
    explanations: list[Json]


class Links(BaseModel):
    mentions: list[list[Json]]


class Concepts(BaseModel):
    ontology: str
    taken: dict[str, dict[str, str]]
    concepts: list[list[Json]] = Field(description="A list for each term.")


class ScoredFile(BaseModel):
    rows: int
    notes: list[str]
    csv: str


class Problem(BaseModel):
    code: str
    message: str
    suggestions: list[str] = []


class Failure(BaseModel):
    error: Problem
