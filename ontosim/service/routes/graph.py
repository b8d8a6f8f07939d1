"""Walking the graph, and exporting it."""

import tempfile
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from ontology_store.errors import InputError
from ontosim.building.export import Branch, write_branch
from ontosim.concepts.ontology import Ontology
from ontosim.concepts.resolved import Resolved
from ontosim.concepts.results import Relative
from ontosim.service.backend import Backend, UsesBackend
from ontosim.service.routes.concepts import Concepts, LookupTerm, LookupTerms, per_term
from ontosim.service.schemas import MAX_BATCH, InOntology, Json, Name, Parameters, Term, TermPair

router = APIRouter()

MAX_CONCEPTS = 200_000  # in an export, or under all the terms of a request
_MEDIA_TYPES = {
    "graphml": "application/graphml+xml",
    "json": "application/json",
    "tsv": "text/tab-separated-values",
}


class IsAPairs(InOntology):
    pairs: list[TermPair] = Field(max_length=MAX_BATCH)


class IsAPair(InOntology):
    a: Term
    b: Term


class IsA(BaseModel):
    ontology: str
    taken: dict[str, Json]
    is_a: list[bool]


class Export(Parameters):
    ontology: Name
    within: Term | None = None
    format: Literal["graphml", "json", "tsv"] = "json"


@router.post("/ancestors")
def ancestors_of_terms(body: LookupTerms, backend: UsesBackend) -> Concepts:
    return per_term(backend, body, body.terms, _ancestors)


@router.get("/ancestors")
def ancestors_of_term(query: Annotated[LookupTerm, Query()], backend: UsesBackend) -> Concepts:
    return per_term(backend, query, [query.term], _ancestors)


@router.post("/descendants")
def descendants_of_terms(body: LookupTerms, backend: UsesBackend) -> Concepts:
    return _descendants(backend, body, body.terms)


@router.get("/descendants")
def descendants_of_term(query: Annotated[LookupTerm, Query()], backend: UsesBackend) -> Concepts:
    return _descendants(backend, query, [query.term])


@router.post("/is-a")
def is_a_for_pairs(body: IsAPairs, backend: UsesBackend) -> IsA:
    return _is_a(backend, body, [term for pair in body.pairs for term in pair])


@router.get("/is-a")
def is_a_for_pair(query: Annotated[IsAPair, Query()], backend: UsesBackend) -> IsA:
    return _is_a(backend, query, [query.a, query.b])


@router.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def export(query: Annotated[Export, Query()], backend: UsesBackend) -> Response:
    """An ontology or a branch, as GraphML, OBO Graphs JSON or a table of edges."""
    branch = Branch.within(backend.ontologies, query.ontology, query.within)
    _check_size(len(branch))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"export.{query.format}")
        write_branch(branch, path)
        return Response(path.read_bytes(), media_type=_MEDIA_TYPES[query.format])


def _ancestors(ontology: Ontology, term: Resolved, ic: str) -> list[Relative]:
    return ontology.ancestors(term)


def _descendants(backend: Backend, options: InOntology, terms: list[str]) -> Concepts:
    sizes = []

    def find(ontology: Ontology, term: Resolved, ic: str) -> list[Relative]:
        sizes.append(len(Branch(term.stored, term)))
        _check_size(sum(sizes))
        return ontology.descendants(term)

    return per_term(backend, options, terms, find)


def _check_size(concepts: int) -> None:
    if concepts > MAX_CONCEPTS:
        raise InputError(
            f"The answer would have over {MAX_CONCEPTS:,} concepts, which is the limit here. "
            "Ask for a smaller branch, or use the command line."
        )


def _is_a(backend: Backend, options: InOntology, terms: list[str]) -> IsA:
    ontology = backend.store.ontology_for(terms, options.ontology)
    resolved = ontology.resolve(terms, approximate=not options.exact)
    answers = [ontology.is_a(resolved[i], resolved[i + 1]) for i in range(0, len(terms), 2)]
    return IsA(ontology=ontology.name, taken=resolved.taken, is_a=answers)
