"""The service on loopback: many clients, then single pairs beside the heaviest legal requests.

Usage: python scripts/benchmark_service.py DATA
"""

import http.client
import json
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle
from pathlib import Path
from typing import Any

import psutil
import requests
from timing import ONTOSIM, distinct_sentences, write_pairs

from ontosim.service import schemas

CLIENTS, SECONDS, MOST_REQUESTS, PAIRS = 16, 60, 20_000, 100
SINGLES = 20
IDLE_SHARE = 0.1  # of one core


def many_clients(address: str, server: psutil.Process, sentences: list[str]) -> None:
    pairs = list(zip(sentences[0::2], sentences[1::2], strict=True))
    with tempfile.TemporaryDirectory() as folder:
        file = write_pairs(Path(folder, "pairs.tsv"), sentences)
        printed = subprocess.check_output([*ONTOSIM, "sentences", "--file", str(file)], text=True)
    expected = [float(line.rpartition("\t")[2]) for line in printed.splitlines()[1:]]
    end = time.monotonic() + SECONDS

    def client(seed: int) -> list[float]:
        chance, differences = random.Random(seed), []
        while time.monotonic() < end and len(differences) < MOST_REQUESTS:
            row = chance.randrange(PAIRS)
            differences.append(abs(score(address, *pairs[row]) - expected[row]))
        return differences

    with ThreadPoolExecutor(CLIENTS) as pool:
        running, megabytes = pool.map(client, range(CLIENTS)), []
        for _ in range(6):
            time.sleep(SECONDS / 6)
            megabytes.append(server.memory_info().rss >> 20)
        differences = [difference for own in running for difference in own]
    print(f"{len(differences):,} requests, no errors; greatest difference {max(differences):.1g}")
    print(f"Megabytes, every ten seconds: {megabytes}")


def score(address: str, a: str, b: str) -> float:
    answer = requests.post(f"http://{address}/v1/sentences", json={"pairs": [[a, b]]}, timeout=600)
    answer.raise_for_status()
    return answer.json()["scores"][0]


def heavy_requests(sentences: list[str]) -> dict[str, tuple[str, Any]]:
    """Each is at the limits, in its number of items or in their length."""
    chance = random.Random(0)

    def texts(number: int, length: int) -> list[str]:
        return [" ".join(chance.sample(sentences, 200))[:length] for _ in range(number)]

    def pairs(number: int, length: int) -> list[tuple[str, str]]:
        return list(zip(texts(number, length), texts(number, length), strict=True))

    longest, batch = schemas.MAX_TEXT_CHARACTERS, schemas.MAX_BATCH
    table = "".join(f"{a}\t{b}\n" for a, b in pairs(schemas.MAX_FILE_ROWS, 115))
    return {
        "1,000 long pairs": ("sentences", {"pairs": pairs(batch, 2400)}),
        "240 longest pairs": ("sentences", {"pairs": pairs(240, longest)}),
        "100 longest, explained": ("sentences", {"pairs": pairs(100, longest), "explain": True}),
        "480 longest, linked": ("link", {"texts": texts(480, longest)}),
        "1,000 pairs of unknown terms": (
            "concepts",
            {"pairs": pairs(batch, schemas.MAX_TERM_CHARACTERS), "allow_unknown": True},
        ),
        "1,000 long terms, mapped": ("map", {"terms": texts(batch, schemas.MAX_TERM_CHARACTERS)}),
        "A matrix of 1,000, by related": (
            "matrix",
            {"terms": texts(batch, 30), "measure": "related", "ontology": "mesh"},
        ),
        "The 1,000 nearest to 100 terms": (
            "nearest",
            {"terms": ["heart attack"] * 100, "k": 1000, "measure": "lin", "ontology": "mesh"},
        ),
        "A file of 20,000 rows": ("files/results?header=false&delimiter=tab", table.encode()),
    }


def start(address: str, route: str, body: Any) -> http.client.HTTPConnection:
    connection = http.client.HTTPConnection(address)
    content = body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode()
    assert len(content) <= schemas.MAX_BODY_BYTES
    connection.request("POST", f"/v1/{route}", content, {"Content-Type": "application/json"})
    time.sleep(1)
    return connection


def single_times(address: str, fresh: Iterator[str]) -> str:
    times = []
    for _ in range(SINGLES):
        began = time.monotonic()
        score(address, next(fresh), next(fresh))
        times.append(time.monotonic() - began)
        time.sleep(0.1)
    return f"a single pair takes {statistics.median(times):.3f} s, and at most {max(times):.3f} s"


def seconds_until_idle(server: psutil.Process) -> float:
    began = time.monotonic()
    while True:
        checked = time.monotonic()
        if server.cpu_percent(0.2) < 100 * IDLE_SHARE:
            return checked - began


def load_models(address: str) -> None:
    """What a server loads on first use is no part of a request's own work."""
    query = {"a": "diabetis", "b": "qqq zzz", "measure": "related", "ontology": "mesh"}
    for route, asked in [("concepts", query), ("map", {"term": "diabetis qqq"})]:
        requests.get(f"http://{address}/v1/{route}", asked, timeout=600).raise_for_status()


def under_load(address: str, server: psutil.Popen, sentences: list[str]) -> None:
    # No cache has seen these.
    fresh = (f"{text} Case {n}." for n, text in zip(count(), cycle(sentences)))
    load_models(address)
    single_times(address, fresh)
    print(f"Idle: {single_times(address, fresh)}")
    heavy = heavy_requests(sentences)
    for name, request in heavy.items():
        connection = start(address, *request)
        times = single_times(address, fresh)
        was_running = server.cpu_percent(0.2) >= 100 * IDLE_SHARE
        connection.close()
        ending = f"abandoned, it stops in {seconds_until_idle(server):.1f} s"
        print(f"{name}: {times}; {ending if was_running else 'it had finished by then'}")
    connection = start(address, *heavy["100 longest, explained"])
    began = time.monotonic()
    server.send_signal(signal.SIGINT)
    server.wait()
    print(f"Ctrl-C stops the server in {time.monotonic() - began:.1f} s")
    connection.close()


def main(data: Path) -> None:
    sentences = distinct_sentences(data, 2000)
    command = [*ONTOSIM, "serve", "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                line.split("//")[-1].strip() for line in server.stderr if "Serving" in line
            )
            many_clients(address, server, sentences[: 2 * PAIRS])
            under_load(address, server, sentences[2 * PAIRS :])
        finally:
            if server.poll() is None:
                server.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
