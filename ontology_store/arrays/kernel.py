"""Loops over arrays that run as Python while the work is small, and through numba once it is not.

Loading numba takes longer than a small query. Both forms come from one source and use only IEEE
arithmetic, so they give the same numbers.
"""

import logging
import os
import threading
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from ontology_store.errors import InputError

log = logging.getLogger("ontosim")

# Steps that Python gets through in the time that numba takes to load.
INTERPRETED_STEPS = 300_000
STEPS_PER_THREAD = 400_000
_COMPILING = threading.Lock()


def thread_count() -> int:
    setting = os.environ.get("ONTOSIM_THREADS")
    if not setting:
        has_affinity = hasattr(os, "sched_getaffinity")
        return len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"ONTOSIM_THREADS is {setting!r}. Set it to a whole number from 1 up.")
    return int(setting)


class Kernel:
    """Wraps `function(start, stop, *inputs, scratch, out)`, which does jobs start to stop.

    It may call `helpers`, and may not allocate.
    """

    def __init__(self, function: Callable[..., None], *helpers: Callable[..., Any]) -> None:
        self._function = function
        self._helpers = helpers
        self._compiled: Callable[..., None] | None = None
        self._steps_left = INTERPRETED_STEPS

    def run(
        self,
        jobs: int,
        steps: float,
        inputs: tuple,
        out: np.ndarray,
        scratch: Callable[[], np.ndarray] = lambda: np.empty(0),
    ) -> np.ndarray:
        """Fill `out`. `steps` is a rough count of inner iterations."""
        inputs = _read_only(inputs)
        self._steps_left -= int(steps)
        function = self._function
        if self._steps_left < 0:
            function = self._compiled or self._compile((0, 0, *inputs, scratch(), out))

        def work(span: tuple[int, int]) -> None:
            function(*span, *inputs, scratch(), out)

        threads = min(thread_count(), jobs, int(steps // STEPS_PER_THREAD))
        if threads < 2:
            work((0, jobs))
            return out
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(work, pairwise(jobs * i // threads for i in range(threads + 1))))
        return out

    def _compile(self, arguments: tuple) -> Callable[..., None]:
        import numba
        from numba.core import event
        from numba.extending import register_jitable

        name = self._function.__name__

        class Notice(event.Listener):
            def on_start(self, started: Any) -> None:
                if started.data["dispatcher"].py_func.__name__ == name:
                    log.warning("Compiling the %s kernel; this happens once.", name)

            def on_end(self, ended: Any) -> None:
                pass

        # With no allocation there is nothing to reference-count, which would double the time.
        options = {"nogil": True, "_nrt": False, "error_model": "numpy"}
        signature = tuple(map(numba.typeof, arguments))
        with _COMPILING, event.install_listener("numba:compile", Notice()):
            if self._compiled is None:
                for helper in self._helpers:
                    register_jitable(forceinline=True, **options)(helper)
                try:
                    self._compiled = numba.njit(signature, cache=True, **options)(self._function)
                except Exception as error:  # a damaged cache raises whatever unpickling does
                    log.warning(
                        "numba's cache is unusable (%s). Set NUMBA_CACHE_DIR to an empty folder.",
                        type(error).__name__,
                    )
                    self._compiled = numba.njit(signature, **options)(self._function)
        return self._compiled


def _read_only(value: Any) -> Any:
    """numba compiles anew for writable arrays, so all inputs are passed as read-only views."""
    if isinstance(value, np.ndarray):
        view = np.ascontiguousarray(value).view()
        view.flags.writeable = False
        return view
    if isinstance(value, tuple):
        items = map(_read_only, value)
        return value._make(items) if hasattr(value, "_make") else tuple(items)
    return value
