import json
import random

import numpy as np
import pytest
from reproduce_papers import rated
from scipy import stats

import ontosim
from ontosim.training import regression
from tests import samples
from tests.ontosim.conftest import WORDS


def jaccard(a, b):
    return len({*a.split()} & {*b.split()}) / len({*a.split(), *b.split()})


@pytest.fixture
def pairs():
    chance = random.Random(0)
    return [
        tuple(" ".join(chance.sample(WORDS, chance.randint(2, 8))) for _ in "ab") for _ in range(60)
    ]


def write_rated(tmp_path, pairs, ratings):
    rows = "".join(f"{a}\t{b}\t{rating}\n" for (a, b), rating in zip(pairs, ratings, strict=True))
    return samples.write(tmp_path / "rated.tsv", "sentence1\tsentence2\tscore\n" + rows)


def test_one_feature_is_a_calibration(run, tmp_path, pairs):
    path = write_rated(tmp_path, pairs, [1 + 4 * jaccard(*pair) for pair in pairs])
    saved = run.json("fit", path, "--method", "jaccard", "--output", tmp_path / "mine.json")
    assert "'score' for their ratings" in saved.pop("notices")[0]
    assert saved == {
        key: value
        for key, value in json.loads((tmp_path / "mine.json").read_text()).items()
        if key in saved
    }
    assert (saved["intercept"], saved["features"][0]["weight"]) == pytest.approx((1, 4))
    assert (
        saved["cross_validation"]["pooled_pearson"]
        == saved["cross_validation"]["mean_fold_pearson"]
        == 1
    )
    assert run.json("sentences", "dog cat", "dog", "--method", tmp_path / "mine.json")[
        "scores"
    ] == {"mine": pytest.approx(3)}


def test_cross_validation_finds_nothing_in_noise():
    chance = np.random.default_rng(0)
    features, gold = chance.random((40, 15)), chance.random(40)
    assert np.corrcoef(regression.fit_line(features, gold).predict(features), gold)[0, 1] > 0.5
    assert regression.cross_validate(features, gold)["pooled_pearson"] < 0.25


def test_folds_are_stratified_and_cover_each_pair_once():
    gold = np.repeat(np.arange(5.0), 10)
    masks = list(regression.folds(gold, 10, seed=3))
    assert (np.sum(masks, axis=0) == 1).all()
    assert all(gold[mask].tolist() == [0, 1, 2, 3, 4] for mask in masks)


def test_the_curves():
    x = np.linspace(0, 0.6, 30)[:, None]
    steep = np.clip(x[:, 0] * 9 - 0.5, 0, 4)
    bounded = regression.fit_line(x, steep, "bounded").predict(np.linspace(0, 1, 50)[:, None])
    assert (bounded[0], bounded[-1]) == pytest.approx((0, 4)) and (np.diff(bounded) > 0).all()
    assert regression.fit_line(x, x[:, 0] ** 3, "isotonic").predict(x) == pytest.approx(
        x[:, 0] ** 3
    )


def test_a_model_names_what_it_was_fitted_with_and_notices_a_change(
    run, tmp_path, pairs, models, caplog
):
    store, model = samples.build_small_store(tmp_path), tmp_path / "paper.json"
    path = write_rated(tmp_path, pairs, [jaccard(*pair) for pair in pairs])
    features = ("--method", "qgram", "--method", "com", "--method", models / "doc2vec.model")
    saved = run.json(
        "fit", path, *features, "--mapper", "dictionary", "--output", model, "--store", store
    )
    assert saved["options"]["mapper"] == "dictionary"
    assert {o["name"] for o in saved["ontologies"]} == {"wordnet", "mesh", "genes"}
    reasons = ontosim.open(store).scorer(model).explain(*pairs[0])
    assert reasons["intercept"] + sum(
        f["contribution"] for f in reasons["features"]
    ) == pytest.approx(reasons["score"])
    assert "was fitted with" not in caplog.text
    ontosim.build(
        "mesh",
        samples.write(tmp_path / "less.xml", samples.mesh_xml(samples.DESCRIPTORS[:9])),
        store=store,
    )
    ontosim.open(store).scorer(model)
    assert "paper was fitted with mesh 2024" in caplog.text


def test_evaluate_equals_scipy(run, tmp_path, pairs):
    ratings = [round(4 * jaccard(*pair) + n % 3 / 2, 2) for n, pair in enumerate(pairs)]
    scores, path = (
        np.array([jaccard(*pair) for pair in pairs]),
        write_rated(tmp_path, pairs, ratings),
    )
    result = run.json("evaluate", path, "--method", "jaccard")["results"]["jaccard"]
    assert result["pearson"] == pytest.approx(stats.pearsonr(scores, ratings)[0])
    assert result["spearman"] == pytest.approx(stats.spearmanr(scores, ratings)[0])
    stretched = np.interp(scores, [scores.min(), scores.max()], [min(ratings), max(ratings)])
    assert result["mse"] == pytest.approx(np.mean((stretched - ratings) ** 2))
    theirs = stats.bootstrap(
        (scores, ratings),
        lambda a, b: stats.pearsonr(a, b)[0],
        paired=True,
        n_resamples=2000,
        method="percentile",
        random_state=0,
    )
    assert result["pearson_interval"] == pytest.approx(theirs.confidence_interval, abs=0.03)
    pytest.importorskip("matplotlib")
    run("evaluate", path, "--method", "jaccard", "--plot", tmp_path / "plot.svg")
    assert "<svg" in (tmp_path / "plot.svg").read_text()


def test_evaluate_reports_coverage_of_terms(run, tmp_path):
    rows = "term1,term2,score\npenam,penam,4\npenam,cephem,3\npenam,enzyme,1\nqqq,enzyme,2\n"
    answer = run.json("evaluate", samples.write(tmp_path / "terms.csv", rows))
    assert (answer["kind"], answer["ontology"], answer["unknown"]) == ("terms", "drugs", ["qqq"])
    assert (answer["results"]["path"]["coverage"], answer["results"]["path"]["spearman"]) == (
        0.75,
        pytest.approx(1),
    )


def test_the_papers_regression_on_its_own_features(data):
    columns = ("score", "qgram", "combined_ontology", "paragraph_vector")
    gold, *features = (rated(data, "biosses_original_scores", column).ratings for column in columns)
    assert regression.cross_validate(np.column_stack(features), gold)[
        "pooled_pearson"
    ] == pytest.approx(0.836, abs=0.01)
