"""The routes under /v1. A POST takes a batch; a GET takes one item, as a batch of one."""

from fastapi import APIRouter

from ontosim.service.routes import (
    concepts,
    files,
    graph,
    info,
    link,
    map,
    retrieval,
    sentences,
    sets,
)

router = APIRouter(prefix="/v1")
for topic in (info, concepts, graph, sets, sentences, retrieval, map, link, files):
    router.include_router(topic.router)
