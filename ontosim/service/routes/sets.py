"""Many terms at once: a matrix, sets against sets, and ranking annotated sets."""

from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from loaders.annotations import phenopacket_terms
from measures.concepts import measure_row
from ontology_store.errors import InputError
from ontosim.concepts.ontology import Ontology
from ontosim.concepts.resolved import Resolved
from ontosim.service.backend import Backend, UsesBackend
from ontosim.service.schemas import (
    MAX_BATCH,
    MAX_NEIGHBOURS,
    MAX_SLOW_BATCH,
    InOntology,
    Json,
    Measure,
    Name,
    Parameters,
    Term,
)
from ontosim.tables.columns import split_terms
from ontosim.tables.term_sets import resolve_sets

router = APIRouter()

TermSet = Annotated[list[Term], Field(max_length=MAX_SLOW_BATCH)]
_ALLOW_UNKNOWN = "An unknown term is left out and listed, and is no error."


class MatrixOptions(InOntology):
    allow_unknown: bool = Field(False, description=_ALLOW_UNKNOWN)


class MatrixTerms(MatrixOptions):
    terms: list[Term] = Field(max_length=MAX_BATCH)
    measure: Measure = "path"


class SetsOfTerms(MatrixOptions):
    sets: list[TermSet] = Field(max_length=MAX_SLOW_BATCH)
    measure: Measure = "lin"
    aggregate: Literal["bma", "max", "simgic"] = "bma"


class Matrix(BaseModel):
    ontology: str
    scores: list[list[float | None]]
    taken: dict[str, Json]
    unknown: list[str]
    notices: list[str]


class RankOptions(Parameters):
    against: Name = Field(description="The annotations, such as omim.")
    k: int = Field(10, ge=1, le=MAX_NEIGHBOURS)
    ontology: Name | None = Field(None, description="Else the one that has the annotations.")
    exact: bool = Field(False, description="Never take a term for a near name.")
    allow_unknown: bool = Field(False, description=_ALLOW_UNKNOWN)


class RankBody(RankOptions):
    terms: list[Term] = Field([], max_length=MAX_BATCH)
    phenopacket: Json | None = Field(None, description="Its features are added to the terms.")


class RankQuery(RankOptions):
    terms: Term = Field(description='Joined by ";".')


class Ranking(BaseModel):
    ontology: str
    ranking: list[Json]
    taken: dict[str, Json]
    unknown: list[str]


@router.post("/matrix")
def matrix(body: MatrixTerms, backend: UsesBackend) -> Matrix:
    """Every two of the terms."""
    ontology, notices = _ontology(backend, body, body.terms, body.measure)
    terms = ontology.resolve(body.terms, **_resolve_options(body, body.measure))
    ic = backend.ic(ontology, body.ic, notices)
    scores = ontology.matrix(terms, terms, body.measure, ic=ic, encoder=backend.encoder)
    return _matrix(terms, scores, notices)


@router.post("/sets")
def sets(body: SetsOfTerms, backend: UsesBackend) -> Matrix:
    """Every two of the sets."""
    every = [term for terms in body.sets for term in terms]
    ontology, notices = _ontology(backend, body, every, body.measure)
    named = {str(place): terms for place, terms in enumerate(body.sets)}
    resolved = resolve_sets(ontology, named, **_resolve_options(body, body.measure))
    scores = ontology.sets(
        list(resolved.sets.values()),
        measure=body.measure,
        aggregate=body.aggregate,
        ic=backend.ic(ontology, body.ic, notices),
        encoder=backend.encoder,
    )
    return _matrix(resolved.terms, scores, notices)


@router.post("/rank")
def rank_for_body(body: RankBody, backend: UsesBackend) -> Ranking:
    """The annotated sets that best match one query."""
    terms = body.terms + (phenopacket_terms(body.phenopacket) if body.phenopacket else [])
    if len(terms) > MAX_BATCH:
        raise InputError(f"A query has {MAX_BATCH:,} terms at most. Give fewer.")
    return _rank(backend, body, terms)


@router.get("/rank")
def rank_for_query(query: Annotated[RankQuery, Query()], backend: UsesBackend) -> Ranking:
    return _rank(backend, query, split_terms(query.terms))


def _ontology(
    backend: Backend, options: InOntology, terms: list[str], measure: str
) -> tuple[Ontology, list[str]]:
    ontology = backend.store.ontology_for(terms, options.ontology)
    return ontology, ontology.notices([measure])


def _resolve_options(options: MatrixOptions, measure: str) -> dict[str, bool]:
    return {
        "approximate": not options.exact,
        "allow_unknown": options.allow_unknown,
        "allow_words": measure_row(measure).reads_words,
    }


def _matrix(terms: Resolved, scores: np.ndarray, notices: list[str]) -> Matrix:
    return Matrix(
        ontology=terms.stored.name,
        scores=np.where(np.isnan(scores), np.array(None), scores).tolist(),
        taken=terms.taken,
        unknown=terms.unknown,
        notices=notices + terms.notices,
    )


def _rank(backend: Backend, options: RankOptions, terms: list[str]) -> Ranking:
    ontology = backend.store.ontology_with(options.against, options.ontology)
    query = ontology.resolve(
        terms, approximate=not options.exact, allow_unknown=options.allow_unknown
    )
    ranking = [one.as_json() for one in ontology.rank(query, options.against, options.k)]
    return Ranking(
        ontology=ontology.name, ranking=ranking, taken=query.taken, unknown=query.unknown
    )
