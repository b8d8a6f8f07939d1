import sys

import numpy as np
import pandas as pd
import pytest

import ontosim
from ontosim.training.paired_test import compare_all, williams_p

WORDS = list("bcdefghjklmn")
# n of twelve words are shared, so Jaccard's score is n / 12 and the overlap is always 1.
PAIRS = [(" ".join(w * 3 for w in WORDS), " ".join(w * 3 for w in WORDS[:n])) for n in range(1, 13)]
RATINGS = [n / 3 for n in range(1, 13)]


@pytest.fixture
def frame():
    columns = {"rating": RATINGS, "a": [a for a, _ in PAIRS], "b": [b for _, b in PAIRS]}
    return pd.DataFrame(columns, index=range(12, 0, -1))


def test_evaluate_takes_pairs_a_frame_or_a_file(frame, run, tmp_path):
    report = ontosim.evaluate(PAIRS, RATINGS, methods="jaccard")
    assert report["results"]["jaccard"]["pearson"] == pytest.approx(1)
    assert ontosim.evaluate(frame, "rating", methods=[ontosim.scorer("jaccard")]) == report
    assert ontosim.evaluate(frame[["a", "b", "rating"]], methods=["jaccard"]) == report
    frame.to_csv(path := tmp_path / "rated.csv", index=False)
    assert ontosim.evaluate(path, methods=["jaccard"])["results"] == report["results"]
    assert run.json("evaluate", path, "--method", "jaccard")["results"] == report["results"]


def test_unrated_rows_are_left_out_and_counted():
    report = ontosim.evaluate([*PAIRS, ("a", None)], [None, *RATINGS], methods=["jaccard"])
    assert report["results"]["jaccard"]["pairs"] == 11
    assert "text: 2, the first at position 0" in report["notices"][0]


@pytest.mark.parametrize(
    ("ratings", "cause"),
    [
        (None, "Give the ratings"),
        ([1], "12 pairs and 1"),
        ("x", "no column"),
        (["a"] * 12, "numbers"),
    ],
)
def test_wrong_ratings_are_refused(ratings, cause):
    with pytest.raises(ontosim.InputError, match=cause):
        ontosim.evaluate(PAIRS, ratings, methods=["jaccard"])


def test_a_model_fitted_in_python_is_known_by_its_pairs(tmp_path):
    model = tmp_path / "mine.json"
    fitted = ontosim.fit(PAIRS, RATINGS, methods=["jaccard"], output=model, folds=3)
    assert fitted["features"] == [{"method": "jaccard", "weight": pytest.approx(4)}]
    assert "bbb" not in model.read_text()

    def notices(pairs):
        return " ".join(ontosim.evaluate(pairs, RATINGS[:6], methods=[model])["notices"])

    assert "mine was fitted on pairs" in notices([(b.upper(), a) for a, b in PAIRS[:6]])
    assert not notices([(a, f"{b} new") for a, b in PAIRS[:6]])


def test_fit_saves_what_its_methods_declare(small, tmp_path):
    fitted = ontosim.fit(
        PAIRS,
        RATINGS,
        methods=["jaccard", "ubsm"],
        output=tmp_path / "m",
        folds=3,
        store=small,
        mapper="dictionary",
    )
    assert [ontology["name"] for ontology in fitted["ontologies"]] == ["mesh", "genes"]
    assert fitted["options"] == {"mapper": "dictionary", "ontologies": ["mesh", "genes"]}


def test_a_method_that_lacks_its_extra_does_not_lose_the_others(monkeypatch, data):
    monkeypatch.setitem(sys.modules, "h5py", None)
    elmo = f"avg:{data / 'elmo'}"
    report = ontosim.evaluate(PAIRS, RATINGS, methods=[elmo, "jaccard"])
    assert list(report["results"]) == ["jaccard"] and "h5py" in report["failed"][elmo]
    with pytest.raises(ontosim.OntosimError, match="h5py"):
        ontosim.evaluate(PAIRS, RATINGS, methods=[elmo])


def test_all_runs_what_it_can_without_a_store(tmp_path, monkeypatch):
    monkeypatch.setattr("ontosim.embeddings.encoder.model_folder", not_downloaded)
    report = ontosim.evaluate(PAIRS, RATINGS, methods="all", store=tmp_path / "none")
    assert {"qgram", "jaccard", "liblock"} <= set(report["results"])
    assert "no store" in report["failed"]["com"]


def not_downloaded(*_):
    raise ontosim.OntosimError("This test downloads no model.")


def test_training_on_texts_in_memory(tmp_path, models):
    texts = pd.Series(["dog cat", "dog stroke", None, "dog aspirin"], index=[9, 8, 7, 6])
    model = tmp_path / "tfidf.model"
    ontosim.train("tfidf", texts=texts, embedding=models / "word2vec.model", output=model)
    plain = ontosim.scorer(f"avg:{models / 'word2vec.model'}")
    pair = [("dog cat", "dog aspirin")]  # the shared word is in every text, so it counts for less
    assert ontosim.scorer(model).score(pair) < plain.score(pair)


def test_williams_test_by_hand():
    # Steiger's case A: t = -0.1 * sqrt(102 * 1.1 / 1.4124) = -0.891, with 100 degrees of freedom.
    assert williams_p(0.4, 0.5, 0.1, 103) == pytest.approx(0.375, abs=0.001)


def test_the_paired_test_finds_a_real_difference_and_few_false_ones():
    chance = np.random.default_rng(0)

    def p(noise):
        gold, shared, a, b = chance.normal(size=(4, 100))
        scores = {"a": gold + shared + a, "b": gold + shared + noise * b}
        return compare_all(scores, gold)[0]["pearson_p"]

    assert 0.02 < np.mean([p(1) < 0.05 for _ in range(400)]) < 0.08
    assert np.mean([p(5) < 0.05 for _ in range(50)]) > 0.7
