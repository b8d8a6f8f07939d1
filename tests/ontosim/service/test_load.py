"""A real server under a batch that would take minutes. Speeds are left to the benchmark."""

import http.client
import json
import os
import signal
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest
import requests

from ontosim.support.slices import pausing, slices
from tests import samples
from tests.conftest import serving

# Each call leaves a mark, and a pair of the text "slow" takes a quarter of a second.
PLUGIN = """
import pathlib, time

class Slow:
    def __init__(self, *_, **__):
        pass

    def score(self, pairs):
        for a, _ in pairs:
            if a.startswith("slow"):
                with pathlib.Path(__file__).with_name("marks").open("a") as marks:
                    marks.write(".")
                time.sleep(0.25)
        return [0.5] * len(pairs)
"""
HEAVY = json.dumps({"pairs": [[f"slow {n} " + "a " * 1000] * 2 for n in range(1000)]})


@pytest.fixture
def slow_server(tmp_path, monkeypatch):
    samples.write(tmp_path / "slow_plugin.py", PLUGIN)
    (details := tmp_path / "slow_plugin-1.dist-info").mkdir()
    samples.write(details / "METADATA", "Name: slow-plugin\nVersion: 1\n")
    samples.write(details / "entry_points.txt", "[ontosim.scorers]\nslow = slow_plugin:Slow\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    marks = samples.write(tmp_path / "marks", "")
    with serving("--method", "slow", "--mapper", "dictionary") as (address, process):
        yield address, process, lambda: marks.stat().st_size


def start_heavy(address):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request("POST", "/v1/sentences", HEAVY, {"Content-Type": "application/json"})
    return connection


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_batches_are_bounded_give_way_and_end_with_their_clients(slow_server):
    address, _, pairs_scored = slow_server

    def health():
        return requests.get(f"{address}/v1/health", timeout=60).json()["status"]

    batches = [start_heavy(address) for _ in range(16)]
    wait_until(lambda: health() == "busy" and pairs_scored())
    with closing(start_heavy(address)) as one_too_many:
        refusal = one_too_many.getresponse()
        assert (refusal.status, refusal.getheader("Retry-After")) == (503, "5")
    single = requests.get(f"{address}/v1/sentences", {"a": "x", "b": "y"}, timeout=60)
    assert single.json()["scores"] == [0.5]

    for batch in batches:
        batch.close()
    wait_until(lambda: health() == "ok")

    def has_stopped():
        before = pairs_scored()
        time.sleep(1.5)
        return pairs_scored() == before

    wait_until(has_stopped)


def test_ctrl_c_ends_a_batch_and_nothing_is_logged(slow_server):
    address, process, pairs_scored = slow_server
    upload = "Title\nterm1;term2\né;b\n".encode("cp1252")
    answer = requests.post(f"{address}/v1/files?name=Jane-Doe.csv", upload, timeout=60)
    assert "Jane-Doe.csv is not UTF-8" in answer.json()["notes"][0]
    with closing(start_heavy(address)) as batch:
        wait_until(pairs_scored)
        process.send_signal(signal.SIGINT)
        assert "stopping" in batch.getresponse().read().decode()
    process.wait(60)
    said = process.stderr.read()
    assert "Jane" not in said and "Traceback" not in said


@pytest.mark.parametrize("token", [" secret", "two\nlines"])
def test_a_token_that_no_client_could_send_is_refused(run, token):
    pytest.importorskip("fastapi", reason="needs the serve extra")
    assert "No client could send" in run.fails("serve", "--port", "0", "--token", token)


def test_a_batch_is_sliced_only_for_a_server():
    batch, pauses = ["a" * 1400] * 5, []
    assert list(slices(batch)) == [batch]
    with pausing(pauses.append):
        assert [len(part) for part in slices(batch)] == [2, 2, 1]
        assert list(slices([])) == [[]]
    assert len(pauses) == 2


def test_a_batch_in_slices_gives_each_pairs_own_answer(server):
    pairs = [[f"A dog had {n} strokes.", "The cat had no stroke " * (n % 7)] for n in range(60)]

    def post(some):
        return requests.post(f"{server}/v1/sentences", json={"pairs": some}, timeout=60).json()

    whole, alone = post(pairs), [post([pair]) for pair in pairs]
    for field in ("scores", "conflicts"):
        assert whole[field] == [answer[field][0] for answer in alone]
