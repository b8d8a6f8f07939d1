"""Against what UMLS::Similarity 1.45 printed for an invented release."""

import json
from pathlib import Path

import pytest

import ontosim

FOLDER = Path(__file__).parents[2] / "fixtures" / "umls_similarity"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("recorded") / "store"
    ontosim.build("umls", FOLDER, store=path, sab="MSH", rel="PAR,CHD,RB,RN")
    return path


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["args"]))
def test_the_same_bytes_are_printed(run, store, monkeypatch, case):
    monkeypatch.chdir(FOLDER)
    printed = run("umls-similarity", *case["args"], "--store", store)
    assert printed.stdout_bytes == case["stdout"].encode()
