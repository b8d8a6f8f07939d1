import base64
import gzip
import json

import pytest
import requests


def post(server, route, content, **query):
    return requests.post(f"{server}/v1/files/{route}", content, params=query, timeout=60)


def last_line(answer):
    return json.loads(answer.text.splitlines()[-1])


def test_json_lines_come_back_as_json_lines(server):
    row = {"n": -2, "sentence1": "dog cat", "sentence2": "dog", "zip": "02134"}
    result = last_line(post(server, "results", json.dumps(row), method="jaccard"))
    assert result["ending"] == ".jsonl"
    assert json.loads(base64.b64decode(result["content"])) == {**row, "jaccard": 0.5}


def test_a_fault_part_of_the_way_through_ends_the_stream_with_its_line(server):
    content = "sentence1\tsentence2\n" + "a\tb\n" * 60 + "a" * 10_001 + "\tb\n"
    error = last_line(post(server, "results", content, method="jaccard"))["error"]
    assert "line 62" in error["message"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("MRN\tProblem\nA1\tgout\n", {"kind": "map", "columns": [2], "delimiter": "tab"}),
        ("gout\nFever, mild\nasthma\n", {"kind": "map", "size": 3, "delimiter": "none"}),
        ("gout<>asthma\n", {"kind": "terms", "header": False, "notices": []}),
        ('{"text1": "a", "text2": "b"}', {"kind": "sentences", "has_keys": True}),
    ],
)
def test_the_preview_guesses_the_job(server, content, expected):
    preview = post(server, "preview", content).json()
    assert {key: preview[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"term1,term2" + b",c" * 3000 + b"\n" + b"a,b\n" * 5000, "under 1 in 50"),
        (gzip.compress((b"a" * 10**6 + b"\tb\n") * 21), "over 20,000,000 characters"),
        (b"a\n" + b"\n" * 20_001, "over 20,000 rows"),
    ],
    ids=["ragged", "packed", "empty lines"],
)
def test_a_small_upload_never_becomes_a_large_job(server, content, problem):
    assert problem in post(server, "preview", content).json()["problem"]
