"""Vectors of texts, and search among texts."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ontosim.service.backend import UsesBackend
from ontosim.service.schemas import MAX_BATCH, Name, Parameters, Text
from ontosim.support.slices import slices

router = APIRouter()


class Texts(Parameters):
    texts: list[Text] = Field(max_length=MAX_BATCH)
    method: Name = Field("pieces", description="One that /v1/info lists, and that has vectors.")


class Vectors(BaseModel):
    method: str
    vectors: list[list[float]] = Field(description="At unit length; zeros for a blank text.")


class Search(Parameters):
    query: Text
    sentences: list[Text] = Field(max_length=MAX_BATCH)
    method: Name | None = Field(None, description="One that /v1/info lists; else its first.")
    k: int = Field(10, ge=1, le=MAX_BATCH)


class Found(BaseModel):
    position: int
    score: float
    text: str


class Ranking(BaseModel):
    method: str
    results: list[Found]
    notices: list[str] = []


@router.post("/embed")
def embed(body: Texts, backend: UsesBackend) -> Vectors:
    scorer = backend.scorer(body.method)
    vectors = [row for part in slices(body.texts) for row in scorer.embed(part).tolist()]
    return Vectors(method=scorer.name, vectors=vectors)


@router.post("/search")
def search(body: Search, backend: UsesBackend) -> Ranking:
    scorer = backend.scorer(body.method)
    hits = backend.store.search(body.query, body.sentences, scorer, k=body.k)
    results = [Found(position=at, score=score, text=body.sentences[at]) for at, score in hits]
    return Ranking(method=scorer.name, results=results, notices=scorer.notices)
