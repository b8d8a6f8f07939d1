"""Long work in short slices, so that a server can answer others between them, or drop the work.

Outside `pausing`, a batch is one slice and a pause does nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

# About eight pairs of sentences, or twenty-five terms.
SLICE_CHARACTERS = 3_000
CHARACTERS_FOR_AN_ITEM = 100  # what an item costs, however short it is

Item = TypeVar("Item")
Texts = TypeVar("Texts", bound=Sequence[str])  # a text, or a pair of them
_pause: ContextVar[Callable[[bool], None] | None] = ContextVar("pause", default=None)


@contextmanager
def pausing(on_pause: Callable[[bool], None]) -> Iterator[None]:
    """Work in this context calls `on_pause(is_batch)`, which may wait, or raise."""
    token = _pause.set(on_pause)
    try:
        yield
    finally:
        _pause.reset(token)


def pause() -> None:
    """Between the items of a batch. Call it with no lock held."""
    if on_pause := _pause.get():
        on_pause(True)


def checkpoint() -> None:
    """As `pause`, between the steps of one item, which can take seconds for the longest texts."""
    if on_pause := _pause.get():
        on_pause(False)


def slices(batch: Sequence[Texts]) -> Iterator[Sequence[Texts]]:
    """Consecutive parts of a batch of texts or of pairs: at least one, even if it is empty."""
    if _pause.get() is None:
        yield batch
        return
    start = cost = 0
    for position, item in enumerate(batch):
        length = len(item) if isinstance(item, str) else sum(map(len, item))
        cost += length + CHARACTERS_FOR_AN_ITEM
        if cost > SLICE_CHARACTERS and position > start:
            yield batch[start:position]
            pause()
            start, cost = position, length + CHARACTERS_FOR_AN_ITEM
    yield batch[start:]


def one_at_a_time(items: Iterable[Item]) -> Iterator[Item]:
    """For a loop in which each item is slow."""
    for position, item in enumerate(items):
        if position:
            pause()
        yield item
