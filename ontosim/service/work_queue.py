"""Sharing the server among requests, whatever their routes.

A request that pauses (see `support.slices`), or has a large body, is a batch. Batches take turns,
a slice at a time, and give way to single questions. At a pause, abandoned work is dropped.
"""

import asyncio
import threading
import time
from collections import deque
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontosim.service.guard import failure, is_open_path
from ontosim.support.slices import pausing

MAX_REQUESTS = 64
MAX_BATCHES = 16
RETRY_SECONDS = 5
BATCH_BYTES = 50_000  # more than the longest single pair of Latin text
TURN_SECONDS = 0.05
QUICK_SECONDS = 1
# Waiting is bounded, so that a stream of single questions, or a stuck batch, stops nothing.
MOST_SECONDS_GIVING_WAY = 0.5
MOST_SECONDS_FOR_A_TURN = 20

BUSY = "The server is busy. Try again in a few seconds."
STOPPING = "The server is stopping."


class Interrupted(BaseException):
    """Ends a request's work. Like cancellation, it passes through handlers of errors."""


class Work:
    def __init__(self) -> None:
        self.resumed = time.monotonic()
        self.is_abandoned = False


class WorkQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._singles: set[Work] = set()
        self._batches: deque[Work] = deque()  # the first has the turn
        self._is_stopping = False

    @property
    def is_full(self) -> bool:
        batches = len(self._batches)
        return batches >= MAX_BATCHES or batches + len(self._singles) >= MAX_REQUESTS

    def enter(self, work: Work, is_batch: bool) -> None:
        with self._changed:
            if len(self._batches) + len(self._singles) >= MAX_REQUESTS:
                raise Interrupted(BUSY)
            if is_batch:
                self._go_to_back(work)
            else:
                self._singles.add(work)

    def leave(self, work: Work) -> None:
        with self._changed:
            self._singles.discard(work)
            if work in self._batches:
                self._batches.remove(work)
            self._changed.notify_all()

    def abandon(self, work: Work) -> None:
        with self._changed:
            work.is_abandoned = True
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._is_stopping = True
            self._changed.notify_all()

    def pause(self, work: Work, is_batch: bool) -> None:
        self._end_if_unwanted(work)
        is_batch = is_batch or work not in self._singles
        if is_batch and time.monotonic() - work.resumed >= TURN_SECONDS:
            with self._changed:
                self._go_to_back(work)
            self.wait_for_turn(work)

    def wait_for_turn(self, work: Work) -> None:
        with self._changed:
            self._changed.wait_for(
                lambda: self._must_end(work) or self._batches[0] is work, MOST_SECONDS_FOR_A_TURN
            )
            self._changed.wait_for(
                lambda: self._must_end(work) or not self._has_quick_single(),
                MOST_SECONDS_GIVING_WAY,
            )
        self._end_if_unwanted(work)
        work.resumed = time.monotonic()

    def _end_if_unwanted(self, work: Work) -> None:
        if self._must_end(work):
            raise Interrupted(STOPPING)  # of an abandoned request, nobody reads it

    def _go_to_back(self, work: Work) -> None:
        self.leave(work)
        if len(self._batches) >= MAX_BATCHES:
            raise Interrupted(BUSY)
        self._batches.append(work)

    def _has_quick_single(self) -> bool:
        """One that has run for longer is loading a model, say, and gains little from a wait."""
        now = time.monotonic()
        return any(now - single.resumed < QUICK_SECONDS for single in self._singles)

    def _must_end(self, work: Work) -> bool:
        return work.is_abandoned or self._is_stopping


class Queued:
    """Middleware that stands behind the guard, which hands it each body whole."""

    def __init__(self, app: ASGIApp, queue: WorkQueue) -> None:
        self._app, self._queue = app, queue

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or is_open_path(scope["path"]):
            await self._app(scope, receive, send)
            return
        work, unread, has_started = Work(), [await receive()], False
        is_batch = len(unread[0]["body"]) > BATCH_BYTES
        disconnection = asyncio.create_task(self._abandon_when_gone(work, receive))

        async def receive_again() -> Message:
            return unread.pop() if unread else await asyncio.shield(disconnection)

        async def send_and_note(message: Message) -> None:
            nonlocal has_started
            has_started = True
            if message["type"] == "http.response.body" and not message.get("more_body"):
                self._queue.leave(work)  # or a client that reads slowly would keep the turn
            await send(message)

        try:
            self._queue.enter(work, is_batch)
            if is_batch:
                await run_in_threadpool(self._queue.wait_for_turn, work)
            with pausing(partial(self._queue.pause, work)):
                await self._app(scope, receive_again, send_and_note)
        except (Interrupted, asyncio.CancelledError) as interruption:
            # A stopping server cancels a request that is slow to reach its next pause.
            reason = str(interruption) if isinstance(interruption, Interrupted) else STOPPING
            if not has_started:
                await _unavailable(reason)(scope, receive_again, send)
        finally:
            disconnection.cancel()
            self._queue.abandon(work)  # in case its thread has outlived it
            self._queue.leave(work)

    async def _abandon_when_gone(self, work: Work, receive: Receive) -> Message:
        message = await receive()  # after the body, the only message is that the client has gone
        self._queue.abandon(work)
        return message


def _unavailable(message: str) -> JSONResponse:
    answer = failure(503, "busy", message)
    answer.headers["Retry-After"] = str(RETRY_SECONDS)
    return answer
