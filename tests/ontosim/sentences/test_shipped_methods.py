"""The methods that run by name: greedy matching, best and fast, and the papers' systems."""

import subprocess
import sys

import numpy as np
import pytest
from fitting_data import read_rated

import ontosim
from concept_mapper.text.frequency import informativeness, stem_informativeness
from concept_mapper.text.piece_vectors import PieceVectors


def test_greedy_by_hand(small):
    """Heart attack is myocardial infarction, and stroke its sibling; the rest go by vectors."""
    table = PieceVectors.load()
    stroke, infarct, sudden, abrupt = table.embed(
        ["stroke stroke", "myocardial infarction myocardial infarction", "sudden", "abrupt"]
    )
    matched = [
        (informativeness("stroke"), max(stroke @ abrupt, 0)),
        (stem_informativeness("sudden"), max(sudden @ abrupt, sudden @ infarct)),
        (stem_informativeness("abrupt"), max(abrupt @ sudden, abrupt @ stroke)),
        (max(map(informativeness, ["myocardial", "infarction"])), max(infarct @ sudden, 0)),
    ]
    weights, best = np.array(matched).T
    pairs = [
        ("sudden stroke", "abrupt myocardial infarction"),
        ("heart attack", "myocardial infarction"),
    ]
    assert stroke @ infarct > 0.3
    assert small.scorer("greedy").score(pairs) == pytest.approx([weights @ best / weights.sum(), 1])


def test_greedy_takes_parents_from_the_ontology_and_explains_them(small):
    scorer = small.scorer("greedy", ontologies=["drugs"])
    assert scorer.score([("cephem", "penam"), ("root", "protein")]).tolist() == [0, 0.5]
    (match,) = scorer.explain("root", "protein")["matches"]
    assert (match["by"], match["ancestor"]["name"]) == ("drugs", "root")


@pytest.mark.parametrize("method", ["greedy", "align:Xenova/all-MiniLM-L6-v2"])
def test_a_faint_likeness_is_not_listed_as_a_match(starter, method):
    reasons = starter.scorer(method).explain("Aspirin", "Paris")
    assert (reasons["matches"], reasons["unmatched"]) == ([], [[0], [0]])


@pytest.mark.parametrize("method", ["best", "fast"])
def test_the_defaults_keep_to_the_rating_scale(starter, method):
    text = "The patient has hyperthermia and takes 500 mg of acetaminophen."
    others = [
        text.replace("acetaminophen", "paracetamol"),
        text.replace("500", "5000"),
        text.replace("has", "has no"),
        "Mice were housed in groups of four.",
    ]
    scorer = starter.scorer(method)
    same, dose, negated, unrelated = scorer.score([(text, other) for other in others])
    assert same >= 3.5 and 2 < dose <= 3 and 2 < negated <= 3 and unrelated < 1
    assert scorer.explain(text, others[1])["adjustment"]["reason"] == "conflict"
    assert scorer.notices == []


@pytest.mark.parametrize(
    ("method", "published"), [("doc2vec", 0.787), ("adw", 0.586), ("sif", 0.68)]
)
def test_the_papers_systems_reach_their_published_figures(starter, data, method, published):
    pairs, ratings = read_rated(data, "biosses")
    assert np.corrcoef(starter.scorer(method).score(pairs), ratings)[0, 1] > published


def test_the_shipped_vectors_need_no_store_gensim_or_torch(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOSIM_STORE", str(tmp_path / "none.sqlite"))
    program = """if True:
        import sys, ontosim
        sys.modules.update(gensim=None, torch=None)
        for method in ("doc2vec", "sif", "pieces"):
            pairs = [("renal failure", "kidney disease"), ("renal failure", "broken wrist")]
            close, far = ontosim.scorer(method).score(pairs)
            assert close > far + 0.2, method
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_without_gensim_its_jobs_say_so(models, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "gensim", None)
    for job in (
        lambda: ontosim.scorer(models / "doc2vec.model"),
        lambda: ontosim.scorer(models / "word2vec.model"),
        lambda: ontosim.train("word2vec", texts=["a b"], output=tmp_path / "model"),
    ):
        with pytest.raises(ontosim.OntosimError, match="needs gensim"):
            job()
