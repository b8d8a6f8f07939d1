"""Pairs of terms, and queries on one term."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from measures.concepts import measure_row
from ontosim.concepts.ontology import Ontology
from ontosim.concepts.resolved import Resolved
from ontosim.concepts.results import without_concept_notices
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
    TermPair,
    check_explainable,
)
from ontosim.support.slices import one_at_a_time
from ontosim.tables.concept_job import ConceptJob
from ontosim.tables.job import Pairs

router = APIRouter()


class ConceptOptions(InOntology):
    measure: Measure = "path"
    explain: bool = False
    allow_unknown: bool = Field(False, description="An unknown term scores null, and is no error.")


class ConceptPairs(ConceptOptions):
    pairs: list[TermPair] = Field(max_length=MAX_BATCH)


class ConceptPair(ConceptOptions):
    a: Term
    b: Term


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


class Completion(Parameters):
    prefix: Term
    ontology: Name | None = None


class ConceptScores(BaseModel):
    ontology: str
    scores: list[float | None]
    taken: dict[str, Json] = Field(description="The concept for each guessed term.")
    unknown: list[str]
    explanations: list[Json | None]
    notices: list[str] = []


class Concepts(BaseModel):
    ontology: str
    taken: dict[str, Json]
    concepts: list[list[Json]] = Field(description="A list for each term.")
    notices: list[str] = []


@router.post("/concepts")
def concept_pairs(body: ConceptPairs, backend: UsesBackend) -> ConceptScores:
    return _concepts(backend, body, [(a, b) for a, b in body.pairs])


@router.get("/concepts")
def concept_pair(query: Annotated[ConceptPair, Query()], backend: UsesBackend) -> ConceptScores:
    return _concepts(backend, query, [(query.a, query.b)])


@router.post("/nearest")
def nearest_to_terms(body: NearestTerms, backend: UsesBackend) -> Concepts:
    return _nearest(backend, body, body.terms)


@router.get("/nearest")
def nearest_to_term(query: Annotated[NearestTerm, Query()], backend: UsesBackend) -> Concepts:
    return _nearest(backend, query, [query.term])


@router.post("/lookup")
def look_up_terms(body: LookupTerms, backend: UsesBackend) -> Concepts:
    return per_term(backend, body, body.terms, _look_up)


@router.get("/lookup")
def look_up_term(query: Annotated[LookupTerm, Query()], backend: UsesBackend) -> Concepts:
    return per_term(backend, query, [query.term], _look_up)


@router.get("/complete")
def complete(query: Annotated[Completion, Query()], backend: UsesBackend) -> Concepts:
    """Names that start with a prefix."""
    ontology = backend.store.ontology_for([], query.ontology)
    names = [asdict(concept) for concept in ontology.complete(query.prefix)]
    return Concepts(ontology=ontology.name, taken={}, concepts=[names])


def _concepts(backend: Backend, options: ConceptOptions, pairs: Pairs) -> ConceptScores:
    check_explainable(options.explain, pairs)
    notices: list[str] = []
    ontology = backend.store.ontology_for([t for pair in pairs for t in pair], options.ontology)
    ic = backend.ic(ontology, options.ic, notices)
    job = ConceptJob(
        ontology,
        [options.measure],
        ic,
        not options.exact,
        options.explain,
        options.allow_unknown,
        backend.encoder,
    )
    scored = job.run(pairs)
    return ConceptScores(
        ontology=ontology.name,
        scores=[None if math.isnan(score) else score for score in scored.scores[:, 0].tolist()],
        taken=scored.taken,
        unknown=scored.unknown,
        explanations=[detail["explanations"].get(options.measure) for detail in scored.details],
        notices=[*notices, *scored.all_notices],
    )


def _look_up(ontology: Ontology, term: Resolved, ic: str) -> Sequence[Any]:
    return ontology.lookup(term, ic=ic)


def _nearest(backend: Backend, options: NearestOptions, terms: Sequence[str]) -> Concepts:
    def find(ontology: Ontology, term: Resolved, ic: str) -> Sequence[Any]:
        return ontology.nearest(
            term,
            options.k,
            options.measure,
            within=options.within,
            types=options.types,
            ic=ic,
            encoder=backend.encoder,
        )

    return per_term(backend, options, terms, find, options.measure)


def per_term(
    backend: Backend,
    options: InOntology,
    terms: Sequence[str],
    find: Callable[[Ontology, Resolved, str], Sequence[Any]],
    measure: str = "path",
) -> Concepts:
    notices: list[str] = []
    ontology = backend.store.ontology_for(terms, options.ontology)
    ic = backend.ic(ontology, options.ic, notices)
    reads_words = measure_row(measure).reads_words
    resolved = ontology.resolve(terms, approximate=not options.exact, allow_words=reads_words)
    notices += ontology.notices([measure])
    notices += without_concept_notices(resolved.without_concept)
    found = [
        [asdict(concept) for concept in find(ontology, resolved[position], ic)]
        for position in one_at_a_time(range(len(terms)))
    ]
    return Concepts(ontology=ontology.name, taken=resolved.taken, concepts=found, notices=notices)
