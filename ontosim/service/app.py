"""The application: routes, the page, and the one place where errors become answers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio.to_thread
from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ontology_store.arrays.kernel import thread_count
from ontology_store.errors import InputError, OntosimError, UnknownTermError
from ontosim.service.backend import Backend
from ontosim.service.guard import Guard, failure
from ontosim.service.routes import router
from ontosim.service.schemas import Failure
from ontosim.service.work_queue import MAX_BATCHES, Queued, WorkQueue

PAGE = Path(__file__).parent / "page"


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # A batch keeps its thread while it waits. More than this would add memory and no speed.
    anyio.to_thread.current_default_thread_limiter().total_tokens = MAX_BATCHES + thread_count() + 2
    yield


def create_app(backend: Backend, token: str | None) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from elsewhere.
    app = FastAPI(
        title="ontosim",
        version=version("ontosim"),
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
    )
    app.state.backend = backend
    failures: dict[int | str, Any] = {
        code: {"model": Failure} for code in (400, 401, 403, 413, 422, 503)
    }
    described = [Depends(HTTPBearer(auto_error=False))] if token else []  # the guard checks it
    app.include_router(router, responses=failures, dependencies=described)
    app.mount("/page", StaticFiles(directory=PAGE))
    app.state.queue = queue = WorkQueue()
    app.add_middleware(Queued, queue=queue)
    app.add_middleware(Guard, token=token)
    for kind in (OntosimError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _answer_error)

    @app.get("/health", include_in_schema=False)
    @app.get("/v1/health")
    async def health() -> dict[str, str]:
        return {"status": "busy" if queue.is_full else "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    return app


async def _answer_error(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, UnknownTermError):
        return failure(422, "unknown_term", str(error), error.suggestions)
    if isinstance(error, InputError):
        return failure(422, "invalid_input", str(error))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:200]
        return failure(422, "invalid_request", f"{place}: {first['msg']}. See /openapi.json.")
    if isinstance(error, HTTPException):
        answer = failure(error.status_code, "http", f"{error.detail}. See /openapi.json.")
        answer.headers.update(error.headers or {})
        return answer
    return failure(503, "unavailable", str(error))
