"""The real starter set, the real encoder and real benchmarks."""

import json

import numpy as np
import pytest
from reproduce_papers import rated

from ontosim.sentences.models.loading import SHIPPED_FOLDER


def test_cross_references_and_lemmas_resolve(starter):
    mesh, wordnet = starter["mesh"], starter["wordnet"]
    assert [mesh.lookup(term)[0].id for term in ("cancer", "C0027051", "Lasix")] == [
        "D009369",
        "D009203",
        "D005665",
    ]
    assert wordnet.pairs(["mice", "shown"], ["mouse", "show"]).tolist() == [1, 1]
    assert starter["genes"].explain("KRAS", "HRAS").ancestor.id == "FPLX:RAS"


@pytest.mark.parametrize("mapper", ["dictionary", None])
@pytest.mark.parametrize(
    ("a", "b", "id_"),
    [
        ("receptor-interacting protein kinase 1", "RIP1", "HGNC:10019"),
        ("heart attack", "myocardial infarction", "D009203"),
    ],
)
def test_synonyms_meet_on_one_concept(starter, mapper, a, b, id_):
    assert [[m.ids[0] for m in own] for own in starter.link([a, b], mapper=mapper)] == [
        [id_],
        [id_],
    ]
    assert starter.scorer("ubsm", mapper=mapper).score([(a, b)])[0] == 1


def test_the_shipped_models_were_fitted_on_todays_starter_set(starter):
    for name in ("best", "fast"):
        for used in json.loads((SHIPPED_FOLDER / f"{name}.json").read_text())["ontologies"]:
            assert used["fingerprint"] == starter[used["name"]]._stored.fingerprint


def test_what_an_encoder_alone_gets_wrong(starter):
    pairs = [("heart attack", "myocardial infarction"), ("heart attack", "heart failure")]
    synonym, neighbour = starter.scorer().score(pairs)
    assert synonym > 3.5 > neighbour
    assert starter.conflicts("500 mg", "5000 mg") and starter.conflicts("pneumonia", "no pneumonia")


@pytest.mark.parametrize(
    ("method", "least"),
    [("wbsm", 0.70), ("ubsm", 0.77), ("com", 0.78), ("fast", 0.82), ("best", 0.88)],
)
def test_biosses(starter, data, method, least):
    pairs, gold, _ = rated(data, "biosses")
    assert np.corrcoef(starter.scorer(method).score(pairs), gold)[0, 1] >= least


def test_the_encoder_gives_the_known_figure_for_minilm(starter, data):
    pairs, gold, _ = rated(data, "biosses")
    assert np.corrcoef(starter.scorer("encoder").score(pairs), gold)[0, 1] == pytest.approx(
        0.841, abs=0.001
    )


@pytest.mark.parametrize(
    ("name", "least"), [("minimayosrs_physicians", 26), ("umnsrs_similarity", 450)]
)
def test_coverage_of_clinical_terms(starter_path, data, run, name, least):
    pytest.importorskip("scispacy")
    answer = run.json("evaluate", data / "terms" / f"{name}.tsv", "--store", starter_path)
    assert answer["results"]["path"]["scored"] >= least and answer["taken"]
