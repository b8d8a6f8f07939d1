"""Running the application until Ctrl-C, with no request logged."""

import logging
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
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            app.state.queue.stop()
            super().handle_exit(sig, frame)

    # A query string or a notice can hold a patient's text. Notices go to the client instead.
    logging.getLogger("ontosim").setLevel(logging.ERROR)
    config = uvicorn.Config(
        app, access_log=False, log_level="warning", timeout_graceful_shutdown=SECONDS_TO_FINISH
    )
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    Server(config).run([listener])
