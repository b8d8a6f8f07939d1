"""What the benchmarks share: clocks, child processes and real sentences."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from loaders.corpus import paragraphs

ONTOSIM = [sys.executable, "-m", "ontosim"]


class Usage(NamedTuple):
    seconds: float
    gigabytes: float


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least of some runs, summed over all threads."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def clock_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


# A child's peak memory starts from its parent's, so a small process stands between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20)
"""


def run(*command: str | Path, **environment: str) -> Usage:
    """A whole process's time by the clock and its peak memory, as Linux counts it."""
    watcher = [sys.executable, "-c", _WATCHER, *map(str, command)]
    done = subprocess.run(watcher, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return Usage(*map(float, done.stdout.split()))


def compare(work: str, peer: str, theirs: float, ours: float) -> None:
    """Rates are in pairs a second."""
    print(f"| {work} | {peer} | {theirs:,.0f} | {ours:,.0f} | {ours / theirs:,.2f} |", flush=True)


def distinct_sentences(data: Path, count: int) -> list[str]:
    """The corpus's first distinct sentences of 6 to 60 words."""
    found: dict[str, None] = {}
    for paragraph in paragraphs([data / "corpus"]):
        for sentence in re.split(r"(?<=[.?!]) +(?=[A-Z])", paragraph):
            if 6 <= len(words := sentence.split()) <= 60:
                found[" ".join(words)] = None
                if len(found) == count:
                    return list(found)
    raise SystemExit(f"The corpus has only {len(found)} distinct sentences.")


def write_pairs(path: Path, sentences: list[str]) -> Path:
    rows = (f"{a}\t{b}\n" for a, b in zip(sentences[0::2], sentences[1::2], strict=True))
    path.write_text("sentence1\tsentence2\n" + "".join(rows), encoding="utf-8")
    return path
