import math
from itertools import product

import numpy as np
import pytest
from scipy.stats import spearmanr

import ontosim

TERMS = ["metformin", "D003920", "heart attack", "Patient would like a sick note", "xqzzy"]


@pytest.fixture(scope="module")
def mesh(starter):
    return starter["mesh"]


@pytest.mark.parametrize(
    ("drug", "same_class", "near_in_the_tree"),
    [("atorvastatin", "simvastatin", "tolmetin"), ("lisinopril", "captopril", "aspartame")],
)
def test_a_drug_is_closest_to_its_own_class(mesh, drug, same_class, near_in_the_tree):
    own, other = mesh.matrix([drug], [same_class, near_in_the_tree], "related")[0]
    assert own > other + 0.2
    nearest = mesh.nearest(drug, 5, "related")
    # The class's drugs share a stem, and the class itself is a kind of inhibitor.
    assert all(same_class[-4:] in one.name or "Inhibitors" in one.name for one in nearest)
    scores = mesh.matrix([drug], [one.id for one in nearest], "related")[0]
    assert [one.score for one in nearest] == pytest.approx(sorted(scores, reverse=True))


def test_it_agrees_with_doctors_on_a_set_that_it_was_not_fitted_on(mesh, data):
    lines = (data / "terms" / "minimayosrs_physicians.tsv").read_text().splitlines()[1:]
    a, b, ratings = zip(*(line.split("\t")[:3] for line in lines), strict=True)
    assert spearmanr(mesh.pairs(a, b, "related"), np.array(ratings, float))[0] > 0.7


def test_it_is_symmetric_in_range_and_the_same_in_any_company(mesh):
    matrix = mesh.matrix(TERMS, TERMS, "related")
    assert np.allclose(matrix, matrix.T) and (matrix.diagonal() == 1).all()
    assert ((matrix > 0) & (matrix < 1) | np.eye(len(TERMS), dtype=bool)).all()
    alone = [mesh.similarity(a, b, "related") for a, b in product(TERMS, TERMS)]
    assert matrix.ravel() == pytest.approx(alone)
    assert mesh.similarity("heart attack", "D009203", "related") == 1


def test_the_parts_add_up_to_the_score(mesh):
    reasons = mesh.explain("lisinopril", "captopril", "related")
    total = sum(part.contribution for part in reasons.parts)
    assert reasons.score == pytest.approx(1 / (1 + math.exp(-total)))
    parts = {part.name: part for part in reasons.parts}
    assert parts["hierarchy"].value == pytest.approx(
        mesh.similarity("lisinopril", "captopril", "lin") ** 3
    )
    assert "peptidyl-dipeptidase A" in parts["classes"].detail


def test_words_are_scored_with_a_notice_but_an_unknown_id_is_not(run, starter_path, mesh):
    options = ("--measure", "related", "--exact", "--store", starter_path)
    label = "Struggles to get up the stairs"
    result = run("concepts", label, "dyspnea", "--explain", *options)
    assert f"No concept, so scored by the words alone: {label!r}" in result.stderr
    assert f"{label}: no concept" in result.stdout
    assert "not in mesh" in run.fails("concepts", "D999999", "dyspnea", *options)
    terms = mesh.resolve([label, "D999999", "", None], allow_unknown=True)
    assert np.isnan(mesh.matrix(terms, ["dyspnea"], "related")[:, 0]).tolist() == [0, 1, 1, 1]


def test_a_file_of_several_chunks_has_one_notice_of_bare_words(run, starter_path, tmp_path):
    rows = ["xqzzy\tdyspnea"] * 300 + ["zzyqx\tdyspnea"] * 300
    (path := tmp_path / "pairs.tsv").write_text("\n".join(["term1\tterm2", *rows]))
    options = ("--measure", "related", "--exact", "--in", "mesh", "--store", starter_path)
    notices = run("concepts", "--file", path, *options).stderr
    assert notices.count("words alone") == 1 and "'xqzzy', 'zzyqx'" in notices


def test_sets_are_the_best_match_average_of_the_matrix(mesh):
    a, b = TERMS[:2], TERMS[2:]
    matrix = mesh.matrix(a, b, "related")
    expected = (matrix.max(axis=0).mean() + matrix.max(axis=1).mean()) / 2
    assert mesh.sets([a], [b], "related")[0, 0] == pytest.approx(expected)
    assert mesh.sets([a], [b], "related", aggregate="max")[0, 0] == pytest.approx(matrix.max())
    with pytest.raises(ontosim.InputError, match="bma or max"):
        mesh.sets([a], [b], "related", aggregate="simgic")


def test_another_encoder_changes_its_own_part_alone(mesh, tiny_bert):
    default, own = (
        mesh.explain("stroke", "aspirin", "related", encoder=encoder).parts
        for encoder in (None, str(tiny_bert))
    )
    assert [a.name for a, b in zip(default, own, strict=True) if a != b] == ["encoder"]
