"""Uploaded tables."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.concurrency import run_in_threadpool

from ontosim.service.backend import UsesBackend
from ontosim.service.schemas import ScoredFile, Upload
from ontosim.service.upload import score_upload

router = APIRouter()


@router.post("/files", openapi_extra={"requestBody": {"content": {"application/octet-stream": {}}}})
async def score_file(
    request: Request, query: Annotated[Upload, Query()], backend: UsesBackend
) -> ScoredFile:
    """The body is a table of pairs, in any form that the command line reads."""
    return await run_in_threadpool(score_upload, backend, query, await request.body())
