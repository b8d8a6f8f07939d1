"""One writer at a time for a file."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ontology_store.atomic import remove_leftovers
from ontology_store.errors import StoreError

log = logging.getLogger("ontosim")


@contextmanager
def writer_lock(path: Path) -> Iterator[None]:
    """Wait for other writers. The system frees the lock when its holder dies."""
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.warning("Waiting for another process that is writing %s", path)
            lock.acquire()
    except OSError as error:
        raise StoreError(
            f"Cannot write in {path.parent}: {error.strerror}. "
            "Choose a folder that is writable and has free space."
        ) from error
    try:
        remove_leftovers(path)
        yield
    finally:
        lock.release()
