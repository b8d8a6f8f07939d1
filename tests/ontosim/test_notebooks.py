"""Frames, Series, missing values, pickling and printing: Python as it is used in a notebook."""

import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import ontosim

NOTES = ["a green device", "the dog had a stroke", "a cat ran", "the dog had a stroke"]
MISSING = [None, float("nan"), pd.NA]


@pytest.mark.parametrize(
    "notes",
    [pd.Series(NOTES, [3, 2, 0, 1]), pd.DataFrame({"note": NOTES}), np.array(NOTES), iter(NOTES)],
    ids=["series", "frame", "array", "iterator"],
)
def test_texts_are_taken_by_position(small, notes):
    assert small.search("a cat ran", copy.copy(notes), "jaccard", k=1) == [(2, 1.0)]
    assert small.dedupe(copy.copy(notes)) == [[1, 3]]
    linked = small.link(copy.copy(notes), mapper="dictionary")
    assert ["stroke" in [m.text for m in mentions] for mentions in linked] == [0, 1, 0, 1]


def test_terms_are_taken_by_position(small):
    terms = pd.Series(["penam", "enzyme"], index=[1, 0])
    assert small["drugs"].pairs(terms, np.array(["cephem", "protein"])).tolist() == [1 / 3, 1 / 2]
    sets = pd.Series([["penam"], ["cephem"]], index=[1, 0])
    assert small["drugs"].sets(sets, sets[:1], "path").tolist() == [[1], [1 / 3]]


@pytest.mark.parametrize("missing", MISSING, ids=repr)
def test_a_missing_value_gives_nan_for_its_row_alone(small, missing):
    frame = pd.DataFrame(
        {"a": [missing, "dog cat", "dog", "dog"], "b": ["x", "dog", missing, "dog"]}
    )
    np.testing.assert_equal(ontosim.scorer("jaccard").score(frame), [np.nan, 0.5, np.nan, 1])
    scores = small["drugs"].pairs(["penam", missing], ["cephem", "cephem"])
    np.testing.assert_equal(scores, [1 / 3, np.nan])
    np.testing.assert_equal(small["drugs"].sets([missing, ["penam", missing]])[1], [np.nan, 1])
    assert small.link([missing], mapper="dictionary") == [[]]
    assert small.pair_conflicts([(missing, "no fever")]) == [[]]
    assert [hit.position for hit in small.search("dog", [missing, "dog"], "jaccard")] == [1]
    assert small.dedupe([missing, missing]) == []


def test_a_frame_of_the_wrong_width_is_refused(small):
    frame = pd.DataFrame({"id": [1], "a": ["dog"], "b": ["cat"]})
    with pytest.raises(ontosim.InputError, match="3 columns"):
        ontosim.scorer("jaccard").score(frame)
    with pytest.raises(ontosim.InputError, match="3 columns"):
        small.link(frame)


def test_search_takes_a_scorer_or_its_options(small):
    options = {"mapper": "dictionary", "ontologies": ["drugs"], "threshold": 0.1}
    hits = small.search("penam", ["dog", "cephem"], small.scorer("ubsm", **options))
    assert hits[0].position == 1 and hits[0].score > 0
    assert small.search("penam", ["dog", "cephem"], "ubsm", **options) == hits
    with pytest.raises(ontosim.InputError, match="when you make the scorer"):
        small.search("penam", ["dog"], small.scorer("jaccard"), mapper="dictionary")


def test_stores_ontologies_and_scorers_pickle_by_reopening(small):
    scorer, pairs = small.scorer("com", mapper="dictionary", weights={"wbsm": 1}), [("dog", "cat")]
    pickled = pickle.dumps((small, small["drugs"], scorer))
    assert len(pickled) < 2_000
    store, drugs, again = pickle.loads(pickled)
    assert list(store) == list(small) and drugs.similarity("penam", "cephem") == 1 / 3
    assert again.score(pairs) == scorer.score(pairs) > 0


def test_a_pickle_notices_that_its_store_was_rebuilt(built):
    pickled = pickle.dumps(built("obo", "[Term]\nid: a\n"))
    built("obo", "[Term]\nid: b\n")
    with pytest.raises(ontosim.StoreError, match="not the one in use"):
        pickle.loads(pickled)


def test_a_scorer_goes_through_scikit_learns_cross_validation(small):
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    frame = pd.DataFrame({"a": ["dog cat", "dog", "dog"] * 2, "b": ["dog", "dog", "cat"] * 2})
    steps = [small.scorer("jaccard").score, np.vstack]
    model = make_pipeline(*map(FunctionTransformer, steps), LinearRegression())
    assert cross_val_predict(model, frame, [2, 4, 0] * 2, cv=2) == pytest.approx([2, 4, 0] * 2)


def test_explanations_print_in_short_and_stay_plain_values(small):
    explanation = small.scorer("com", mapper="dictionary").explain(
        "The dog had a heart attack.", "A hound had a myocardial infarction."
    )
    assert "heart attack ~ myocardial infarction" in repr(explanation)
    assert len(repr(explanation).splitlines()) <= 22 and "{" not in repr(explanation)
    assert json.loads(json.dumps(explanation)) == explanation
    shown = repr(small["drugs"].explain("penam", "cephem"))
    assert shown == "score 0.3333: penam -> [beta-lactams] <- cephem"
