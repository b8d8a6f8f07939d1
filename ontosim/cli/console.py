"""What goes to the terminal: results on standard output, notices and progress on standard error."""

import json
import logging
import math
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loaders.files import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LINES = 10


def printable(text: str) -> str:
    """A label or a user's text must not be able to send commands to the terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def say(text: str = "") -> None:
    sys.stdout.write(printable(text) + "\n")


def say_json(value: Any) -> None:
    sys.stdout.write(json.dumps(_without_nan(value)) + "\n")


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value


class StandardErrorHandler(logging.Handler):
    """Says each thing once, though it may be both logged and returned with a result."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            sys.stderr.write(printable(message) + "\n")


@contextmanager
def progress() -> "Iterator[Progress]":
    """A bar with the time remaining on a terminal; elsewhere, a line every ten seconds."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as shown:
        task = shown.add_task("Starting", total=None)

        def update(label: str, done: int, total: int | None) -> None:
            nonlocal task
            if shown.tasks[0].description != printable(label):
                shown.remove_task(task)
                task = shown.add_task(printable(label), total=total)
            shown.update(task, completed=done)

        yield update


class _Lines:
    def __init__(self) -> None:
        self._label, self._started, self._last_line = "", 0.0, time.monotonic()

    def __call__(self, label: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if label != self._label:
            self._label, self._started = label, now
        if now - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = now
            if done and total:
                left = (now - self._started) * (total - done) / done
                label += f": {done / total:.0%}, about {left:.0f} s left"
            sys.stderr.write(printable(label) + "\n")
