"""The concepts that texts mention."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ontosim.service.backend import Backend, UsesBackend
from ontosim.service.schemas import MAX_BATCH, Json, Name, Parameters, Text

router = APIRouter()


class LinkOptions(Parameters):
    ontology: Name | None = None
    types: list[Name] = Field([], max_length=200)


class LinkTexts(LinkOptions):
    texts: list[Text] = Field(max_length=MAX_BATCH)


class LinkText(LinkOptions):
    text: Text


class Links(BaseModel):
    mentions: list[list[Json]]


@router.post("/link")
def link_texts(body: LinkTexts, backend: UsesBackend) -> Links:
    return _link(backend, body, body.texts)


@router.get("/link")
def link_text(query: Annotated[LinkText, Query()], backend: UsesBackend) -> Links:
    return _link(backend, query, [query.text])


def _link(backend: Backend, options: LinkOptions, texts: Sequence[str]) -> Links:
    linked = backend.store.link(
        texts,
        ontologies=[options.ontology] if options.ontology else backend.options.get("ontologies"),
        mapper=backend.options.get("mapper"),
        types=options.types,
        spacy_model=backend.options.get("spacy_model"),
    )
    return Links(mentions=[[asdict(mention) for mention in own] for own in linked])
