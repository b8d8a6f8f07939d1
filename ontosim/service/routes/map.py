"""Terms with their ranked candidates."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ontosim.concepts.mapping import DEFAULT_K, DEFAULT_MIN_CONFIDENCE, TermMapping
from ontosim.service.backend import Backend, UsesBackend
from ontosim.service.schemas import MAX_BATCH, Name, Parameters, Term

router = APIRouter()


class MapOptions(Parameters):
    ontology: Name | None = None
    k: int = Field(DEFAULT_K, ge=1, le=100)
    min_confidence: float = Field(DEFAULT_MIN_CONFIDENCE, ge=0, le=1)
    types: list[Name] = Field([], max_length=200)


class MapTerms(MapOptions):
    terms: list[Term] = Field(max_length=MAX_BATCH)


class MapTerm(MapOptions):
    term: Term


class Mappings(BaseModel):
    mappings: list[TermMapping]
    notices: list[str]


@router.post("/map")
def map_terms(body: MapTerms, backend: UsesBackend) -> Mappings:
    return _map(backend, body, body.terms)


@router.get("/map")
def map_term(query: Annotated[MapTerm, Query()], backend: UsesBackend) -> Mappings:
    return _map(backend, query, [query.term])


def _map(backend: Backend, options: MapOptions, terms: Sequence[str]) -> Mappings:
    names = [options.ontology] if options.ontology else backend.options.get("ontologies")
    mappings = backend.store.map(
        terms,
        ontologies=names,
        k=options.k,
        min_confidence=options.min_confidence,
        types=options.types,
    )
    return Mappings(mappings=mappings, notices=backend.ontologies.mapping_notices(names))
