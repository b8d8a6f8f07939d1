"""The routes under /v1. A POST takes a batch; a GET takes one item, as a batch of one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from starlette.concurrency import run_in_threadpool

from measures.concepts import MEASURES
from ontology_store.errors import InputError
from ontosim.concepts.ontology import Ontology, Resolved
from ontosim.service import schemas
from ontosim.service.offer import Offer
from ontosim.service.upload import score_upload
from ontosim.tables.jobs import ConceptJob, SentenceJob, choose_ontology, taken_concepts

router = APIRouter(prefix="/v1")
Pairs = list[tuple[str, str]]


async def _offer(request: Request) -> Offer:
    return request.app.state.offer


Offered = Annotated[Offer, Depends(_offer)]


@router.get("/info")
def info(offer: Offered) -> schemas.Json:
    """The ontologies, measures, methods and limits."""
    ontologies = {
        name: {"version": o.version, "licence": o.licence, "ic": o.ic_names}
        for name, o in offer.store.items()
    }
    return {
        "ontologies": ontologies,
        "measures": MEASURES,
        "methods": offer.names,
        "limits": schemas.LIMITS,
    }


@router.post("/concepts")
def concept_pairs(body: schemas.ConceptPairs, offer: Offered) -> schemas.ConceptScores:
    return _concepts(offer, body, [(a, b) for a, b in body.pairs])


@router.get("/concepts")
def concept_pair(
    query: Annotated[schemas.ConceptPair, Query()], offer: Offered
) -> schemas.ConceptScores:
    return _concepts(offer, query, [(query.a, query.b)])


@router.post("/sentences")
def sentence_pairs(body: schemas.SentencePairs, offer: Offered) -> schemas.SentenceScores:
    return _sentences(offer, body, [(a, b) for a, b in body.pairs])


@router.get("/sentences")
def sentence_pair(
    query: Annotated[schemas.SentencePair, Query()], offer: Offered
) -> schemas.SentenceScores:
    return _sentences(offer, query, [(query.a, query.b)])


@router.post("/link")
def link_texts(body: schemas.LinkTexts, offer: Offered) -> schemas.Links:
    return _link(offer, body, body.texts)


@router.get("/link")
def link_text(query: Annotated[schemas.LinkText, Query()], offer: Offered) -> schemas.Links:
    return _link(offer, query, [query.text])


@router.post("/nearest")
def nearest_to_terms(body: schemas.NearestTerms, offer: Offered) -> schemas.Concepts:
    return _nearest(offer, body, body.terms)


@router.get("/nearest")
def nearest_to_term(
    query: Annotated[schemas.NearestTerm, Query()], offer: Offered
) -> schemas.Concepts:
    return _nearest(offer, query, [query.term])


@router.post("/lookup")
def look_up_terms(body: schemas.LookupTerms, offer: Offered) -> schemas.Concepts:
    return _per_term(
        offer, body, body.terms, lambda ontology, term: ontology.lookup(term, ic=body.ic)
    )


@router.get("/lookup")
def look_up_term(query: Annotated[schemas.LookupTerm, Query()], offer: Offered) -> schemas.Concepts:
    return _per_term(
        offer, query, [query.term], lambda ontology, term: ontology.lookup(term, ic=query.ic)
    )


@router.get("/complete")
def complete(query: Annotated[schemas.Completion, Query()], offer: Offered) -> schemas.Concepts:
    """Names that start with a prefix."""
    ontology = choose_ontology(offer.store, query.ontology, [])
    names = [asdict(concept) for concept in ontology.complete(query.prefix)]
    return schemas.Concepts(ontology=ontology.name, taken={}, concepts=[names])


@router.post("/files", openapi_extra={"requestBody": {"content": {"application/octet-stream": {}}}})
async def score_file(
    request: Request, query: Annotated[schemas.Upload, Query()], offer: Offered
) -> schemas.ScoredFile:
    """The body is a table of pairs, in any form that the command line reads."""
    return await run_in_threadpool(score_upload, offer, query, await request.body())


def _check_explainable(explain: bool, pairs: Pairs) -> None:
    if explain and len(pairs) > schemas.MAX_SLOW_BATCH:
        raise InputError(
            f"At most {schemas.MAX_SLOW_BATCH} pairs are explained at once. Split the batch."
        )


def _concepts(offer: Offer, options: schemas.ConceptOptions, pairs: Pairs) -> schemas.ConceptScores:
    _check_explainable(options.explain, pairs)
    name = choose_ontology(
        offer.store, options.ontology, [t for pair in pairs[:200] for t in pair]
    ).name
    job = ConceptJob(
        name,
        [options.measure],
        options.ic,
        not options.exact,
        options.explain,
        options.allow_unknown,
    )
    scores, details, taken, unknown = job.start(lambda: offer.store)(pairs)
    return schemas.ConceptScores(
        ontology=name,
        scores=[None if math.isnan(score) else score for score in scores[:, 0].tolist()],
        taken=taken,
        unknown=unknown,
        explanations=[detail["explanations"].get(options.measure) for detail in details],
    )


def _sentences(
    offer: Offer, options: schemas.SentenceOptions, pairs: Pairs
) -> schemas.SentenceScores:
    _check_explainable(options.explain, pairs)
    name = options.method or offer.names[0]
    scorer, job = offer.scorer(name), SentenceJob([name], offer.options, True, options.explain)
    result = job.run(pairs, {name: scorer}, offer.store)
    return schemas.SentenceScores(
        method=name,
        range=list(scorer.range),
        scores=result.scores[:, 0].tolist(),
        conflicts=[detail["conflicts"] for detail in result.details],
        explanations=[detail["explanations"][name] for detail in result.details if options.explain],
    )


def _link(offer: Offer, options: schemas.LinkOptions, texts: Sequence[str]) -> schemas.Links:
    linked = offer.store.link(
        texts,
        ontologies=[options.ontology] if options.ontology else offer.options.ontologies,
        mapper=offer.options.mapper,
        types=options.types,
        spacy_model=offer.options.spacy_model,
    )
    return schemas.Links(mentions=[[asdict(mention) for mention in own] for own in linked])


def _nearest(
    offer: Offer, options: schemas.NearestOptions, terms: Sequence[str]
) -> schemas.Concepts:
    def find(ontology: Ontology, term: Resolved) -> Sequence[Any]:
        return ontology.nearest(
            term,
            options.k,
            options.measure,
            within=options.within,
            types=options.types,
            ic=options.ic,
        )

    return _per_term(offer, options, terms, find)


def _per_term(
    offer: Offer,
    options: schemas.InOntology,
    terms: Sequence[str],
    find: Callable[[Ontology, Resolved], Sequence[Any]],
) -> schemas.Concepts:
    ontology = choose_ontology(offer.store, options.ontology, terms)
    resolved = ontology.resolve(terms, approximate=not options.exact)
    found = [
        [asdict(concept) for concept in find(ontology, resolved[i])] for i in range(len(terms))
    ]
    return schemas.Concepts(ontology=ontology.name, taken=taken_concepts(resolved), concepts=found)
