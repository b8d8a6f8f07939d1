import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from tests.conftest import serving

PAIRS = [["A dog had a heart attack.", "The cat had no myocardial infarction."], ["mice", ""]]


def post(server, route, **body):
    return requests.post(f"{server}/v1/{route}", json=body, timeout=60)


def test_scores_are_the_command_lines(server, run):
    expected = [
        run.json("sentences", *pair, "--method", "com", "--mapper", "dictionary") for pair in PAIRS
    ]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda _: post(server, "sentences", pairs=PAIRS).json(), range(64)))
    for answer in answers:
        assert answer["scores"] == [one["scores"]["com"] for one in expected]
        assert answer["conflicts"] == [one["conflicts"] for one in expected]
    assert post(
        server, "concepts", pairs=[["cephem", "ampicillin"]], ontology="drugs", measure="rada"
    ).json()["scores"] == [6]


def test_single_and_batch_routes_agree(server):
    def get(route, **query):
        return requests.get(f"{server}/v1/{route}", query, timeout=60).json()

    assert (
        get("concepts", a="eye", b="face")
        == post(server, "concepts", pairs=[["eye", "face"]]).json()
    )
    assert get("sentences", a="x", b="y") == post(server, "sentences", pairs=[["x", "y"]]).json()
    assert get("link", text="a stroke")["mentions"][0][0]["ids"] == ["D900010"]
    assert post(server, "link", texts=["", "cats"]).json()["mentions"][1][0]["ids"] == ["D900007"]
    assert get("nearest", term="enzyme", k=1)["concepts"] == [
        [{"id": "protein", "name": "protein", "score": 0.5}]
    ]
    assert get("lookup", term="eye") == post(server, "lookup", terms=["eye"]).json()
    assert [name["name"] for name in get("complete", prefix="EYE")["concepts"][0]] == [
        "Eye",
        "Eyebrows",
    ]
    assert get("health") == {"status": "ok"}
    for route in ("concepts", "sentences"):
        assert post(server, route, pairs=[]).json()["scores"] == []


def test_an_unknown_term_is_a_structured_error_or_null(server):
    answer = post(server, "concepts", pairs=[["strike", "eye"]], ontology="mesh")
    assert (answer.status_code, answer.json()["error"]["code"]) == (422, "unknown_term")
    assert "Stroke" in answer.json()["error"]["suggestions"]
    assert post(server, "concepts", pairs=[["strike", "eye"]], allow_unknown=True).json()[
        "scores"
    ] == [None]


def test_a_request_cannot_name_a_file_or_a_model(server, models):
    for method in (
        str(models / "doc2vec.model"),
        f"avg:{models / 'word2vec.model'}",
        "encoder:some/model",
        "best",
    ):
        assert (
            post(server, "sentences", pairs=PAIRS, method=method)
            .json()["error"]["message"]
            .startswith("Unknown method")
        )


def test_limits(server):
    assert post(server, "sentences", pairs=[["a", "b"]] * 1001).status_code == 422
    assert post(server, "sentences", pairs=[["a" * 10_001, "b"]]).status_code == 422
    assert post(server, "sentences", pairs=[["a", "b"]] * 101, explain=True).status_code == 422
    chunked = requests.post(f"{server}/v1/files", (b"x" * 10**6 for _ in range(6)), timeout=60)
    assert (chunked.status_code, chunked.json()["error"]["code"]) == (413, "too_large")
    assert "20,000 rows" in requests.post(f"{server}/v1/files", b"a\tb\n" * 20_002, timeout=60).text
    for body in (b"[" * 10**6, b'{"pairs": [["\\ud800", "b"]]}', b"\xff"):
        answer = requests.post(
            f"{server}/v1/sentences", body, headers={"Content-Type": "application/json"}, timeout=60
        )
        assert answer.status_code in (400, 422) and "error" in answer.json()


def test_with_no_token_only_local_names_are_served(server, run):
    assert (
        requests.get(
            f"{server}/v1/info", headers={"Host": "rebound.example"}, timeout=60
        ).status_code
        == 403
    )
    assert "ONTOSIM_TOKEN" in run.fails("serve", "--host", "0.0.0.0")


def test_a_token_guards_all_content(models):
    with serving("--token", "secret", "--method", models / "doc2vec.model") as (server, _):

        def status(route, token):
            return requests.get(
                server + route, headers={"Authorization": f"Bearer {token}"}, timeout=60
            ).status_code

        assert [status("/v1/lookup?term=eye", token) for token in ("", "secrét", "secret")] == [
            401,
            401,
            200,
        ]
        assert [
            status(route, "") for route in ("/", "/page/main.js", "/v1/health", "/v1/info")
        ] == [200, 200, 200, 401]
        assert status("/v1/sentences?a=dog&b=cat&method=doc2vec", "secret") == 200


def test_schemathesis_finds_no_server_error(server, tmp_path):
    tool = shutil.which("schemathesis", path=Path(sys.executable).parent)
    if not tool:
        pytest.skip("needs the dev extra")
    checks = "not_a_server_error,response_schema_conformance"
    command = [
        tool,
        "run",
        f"{server}/openapi.json",
        "--checks",
        checks,
        "--max-examples",
        "25",
        "--seed",
        "0",
    ]
    done = subprocess.run(
        [*command, "--phases", "coverage,fuzzing"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:]
