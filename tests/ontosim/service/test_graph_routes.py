"""The graph's routes give what Python gives."""

import json
from dataclasses import asdict

import pytest
import requests

import ontosim
from tests import samples
from tests.conftest import serving


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    store = samples.build_small_store(tmp_path_factory.mktemp("routes"))
    wards = {"heart": ["heart attack", "hypotension"], "eye": ["retina"]}
    ontosim.annotate("wards", wards, ontology="mesh", store=store)
    return store


@pytest.fixture(scope="module")
def mesh(path):
    return ontosim.open(path)["mesh"]


@pytest.fixture(scope="module")
def address(path):
    with serving("--store", path, "--method", "jaccard") as (address, _):
        yield f"{address}/v1"


@pytest.fixture
def post(address):
    return lambda route, **body: requests.post(f"{address}/{route}", json=body, timeout=120).json()


def as_json(value):
    return json.loads(json.dumps(value, default=asdict))


def test_walking(post, mesh):
    assert post("ancestors", terms=["eye"])["concepts"] == [as_json(mesh.ancestors("eye"))]
    assert post("descendants", terms=["eye"])["concepts"] == [as_json(mesh.descendants("eye"))]
    assert post("is-a", pairs=[["retina", "eye"], ["eye", "retina"]])["is_a"] == [True, False]


def test_a_guess_is_stated_by_every_route(post):
    slip = "myocardial infraction"
    for route, body in [
        ("concepts", {"pairs": [[slip, "stroke"]]}),
        ("is-a", {"pairs": [[slip, "stroke"]]}),
        ("ancestors", {"terms": [slip]}),
        ("matrix", {"terms": [slip]}),
        ("rank", {"terms": [slip], "against": "wards"}),
    ]:
        assert post(route, ontology="mesh", **body)["taken"][slip]["id"] == "D900009"


def test_export(address, path, tmp_path):
    ontosim.export("mesh", tmp_path / "face.json", within="face", store=path)
    served = requests.get(f"{address}/export", {"ontology": "mesh", "within": "face"}, timeout=120)
    assert served.content == (tmp_path / "face.json").read_bytes()


def test_matrix_and_sets(post, mesh):
    served = post("matrix", terms=["eye", "face", "D900099"], measure="wang", allow_unknown=True)
    assert served["scores"][0] == [1, mesh.similarity("eye", "face", "wang"), None]
    assert served["unknown"] == ["D900099"]
    sets = [["eye", "stroke"], ["retina"]]
    assert post("sets", sets=sets)["scores"] == mesh.sets(sets).tolist()


def test_rank_takes_terms_or_a_phenopacket(post, mesh):
    expected = as_json(mesh.rank(["stroke"], "wards"))
    assert [one["id"] for one in expected] == ["heart", "eye"]
    assert post("rank", terms=["stroke"], against="wards")["ranking"] == expected
    packet = {"phenotypicFeatures": [{"type": {"id": "D900010"}}]}
    assert post("rank", phenopacket=packet, against="wards")["ranking"] == expected
    assert "no known term" in post("rank", against="wards")["error"]["message"]


def test_each_measure_has_its_range_and_a_line(address):
    rows = {row["name"]: row for row in requests.get(f"{address}/measures", timeout=120).json()}
    assert (rows["related"]["high"], rows["res"]["high"]) == (1, None)
    assert all(row["summary"] for row in rows.values())
