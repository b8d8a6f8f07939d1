"""Running a job's chunks on local processes or on a Dask cluster, in order and a few at a time."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import lru_cache, partial
from typing import Any

from ontology_store.errors import OntosimError
from ontosim.support.extras import require
from ontosim.tables.job import Job, Pairs, Scored

log = logging.getLogger("ontosim")


_LOADING = threading.Lock()


@lru_cache(maxsize=1)
def _load(pickled_job: bytes) -> Job:
    """A worker keeps its store and models from one chunk to the next."""
    return pickle.loads(pickled_job)


def _score(pickled_job: bytes, pairs: Pairs) -> Scored:
    with _LOADING:
        job = _load(pickled_job)
    return job.run(pairs)


def _in_order(
    submit: Callable[[Pairs], Any], chunks: Iterable[Pairs], ahead: int
) -> Iterator[Scored]:
    futures: deque[Any] = deque()
    for chunk in chunks:
        futures.append(submit(chunk))
        if len(futures) > ahead:
            yield futures.popleft().result()
    while futures:
        yield futures.popleft().result()


def _become_worker() -> None:
    os.environ["ONTOSIM_THREADS"] = "1"  # the processes already fill the cores
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def on_processes(job: Job, jobs: int, chunks: Iterable[Pairs]) -> Iterator[Scored]:
    score = partial(_score, pickle.dumps(job))
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _become_worker)
    try:
        yield from _in_order(lambda chunk: pool.submit(score, chunk), chunks, 2 * jobs)
    except BrokenExecutor as error:
        raise OntosimError(
            "A worker died, perhaps for lack of memory. Use fewer --jobs."
        ) from error
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def on_dask(job: Job, address: str, chunks: Iterable[Pairs]) -> Iterator[Scored]:
    """Dask gives a dead worker's chunks to the others."""
    distributed = require("distributed", "dask")
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OntosimError(f"No Dask scheduler answers at {address}. Check the address.") from error
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            log.warning("The scheduler at %s has no workers yet; waiting for one.", address)
        # As a partial, a chunk is opaque to Dask, which would otherwise search it for task keys.
        pickled = pickle.dumps(job)

        def submit(chunk: Pairs) -> Any:
            return client.submit(partial(_score, pickled, chunk), pure=False)

        try:
            yield from _in_order(submit, chunks, 2 * max(threads, 2))
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise OntosimError(
                f"The Dask cluster gave up ({error!r:.150}). See its logs."
            ) from error
