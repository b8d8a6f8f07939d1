"""Pairs of sentences."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ontosim.service.backend import Backend, UsesBackend
from ontosim.service.schemas import MAX_BATCH, Json, Name, Parameters, Text, check_explainable
from ontosim.tables.job import Pairs
from ontosim.tables.sentence_job import SentenceJob

router = APIRouter()


class SentenceOptions(Parameters):
    method: Name | None = Field(None, description="One that /v1/info lists; else its first.")
    explain: bool = False


class SentencePairs(SentenceOptions):
    pairs: list[Annotated[list[Text], Field(min_length=2, max_length=2)]] = Field(
        max_length=MAX_BATCH
    )


class SentencePair(SentenceOptions):
    a: Text
    b: Text


class SentenceScores(BaseModel):
    method: str
    range: list[float] = Field(description="The least and greatest score.")
    scores: list[float]
    conflicts: list[list[dict[str, str]]]
    explanations: list[Json]
    notices: list[str] = []


@router.post("/sentences")
def sentence_pairs(body: SentencePairs, backend: UsesBackend) -> SentenceScores:
    return _sentences(backend, body, [(a, b) for a, b in body.pairs])


@router.get("/sentences")
def sentence_pair(query: Annotated[SentencePair, Query()], backend: UsesBackend) -> SentenceScores:
    return _sentences(backend, query, [(query.a, query.b)])


def _sentences(backend: Backend, options: SentenceOptions, pairs: Pairs) -> SentenceScores:
    check_explainable(options.explain, pairs)
    scorer = backend.scorer(options.method)
    name = scorer.name
    result = SentenceJob({name: scorer}, backend.ontologies, True, options.explain).run(pairs)
    return SentenceScores(
        method=name,
        range=list(scorer.range),
        scores=result.scores[:, 0].tolist(),
        conflicts=[detail["conflicts"] for detail in result.details],
        explanations=[detail["explanations"][name] for detail in result.details if options.explain],
        notices=[*scorer.notices, *result.notices],
    )
