"""Running the application until Ctrl-C, with no request logged."""

import gc
import logging
import os
import socket
import sys
from types import FrameType

import uvicorn
from fastapi import FastAPI

SECONDS_TO_FINISH = 1
# A thread waits this long for the interpreter after each call into SQLite or NumPy, and a single
# pair makes hundreds. Python's own 5 ms would add seconds while a batch runs.
THREAD_SWITCH_SECONDS = 0.0002


def run_server(app: FastAPI, listener: socket.socket) -> None:
    class Server(uvicorn.Server):
        exit_status = 0

        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            self.exit_status = 128 + sig
            app.state.queue.stop()
            super().handle_exit(sig, frame)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            await super().shutdown(sockets)
            # Python would wait for any thread that is loading a model, then take seconds to free
            # the models. A server has nothing of the user's to save.
            os._exit(self.exit_status)

    # A query string or a notice can hold a patient's text. Notices go to the client instead.
    logging.getLogger("ontosim").setLevel(logging.ERROR)
    config = uvicorn.Config(
        app, access_log=False, log_level="warning", timeout_graceful_shutdown=SECONDS_TO_FINISH
    )
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    gc.freeze()  # or each full collection would walk the models, and hold up every request
    Server(config).run([listener])
