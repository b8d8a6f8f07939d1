import math
from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from measures import information, kernels, wang
from measures.concepts import MEASURES
from ontology_store.arrays.ragged import Ragged
from tests import samples
from tests.reference import JCN_CAP, Reference


@st.composite
def hierarchies(draw):
    """Random graphs with diamonds and several roots."""
    size = draw(st.integers(2, 12))
    ups = [draw(st.sets(st.integers(0, n - 1), max_size=3)) if n else set() for n in range(size)]
    return {f"n{n}": [f"n{up}" for up in ups[n]] for n in draw(st.permutations(range(size)))}


def test_worked_example_of_the_biosses_paper(small):
    drugs = small["drugs"]
    for a, b in [("protein", "beta-lactams"), ("cephem", "ampicillin"), ("antibiotic", "enzyme")]:
        assert drugs.similarity(a, b, "rada") == 6
    assert drugs.similarity("cephem", "ampicillin", "wup") == pytest.approx(2 / 3)
    assert drugs.similarity("antibiotic", "enzyme", "wup") == pytest.approx(0.4)
    assert drugs.similarity("cephem", "ampicillin") == 1 / 4


@given(hierarchies())
def test_every_measure_equals_networkx(built, parents):
    ontology, reference = built("obo", samples.obo(parents)), Reference(nx.DiGraph(parents))
    ids = list(parents)
    left, right = zip(*product(ids, ids), strict=True)
    for measure, ic in product(MEASURES, ("seco", "sanchez")):
        expected = [
            reference.score(measure, a, b, getattr(reference, ic)) for a, b in product(ids, ids)
        ]
        matrix = ontology.matrix(ids, ids, measure, ic=ic)
        assert matrix.ravel() == pytest.approx(expected)
        assert np.array_equal(ontology.pairs(left, right, measure, ic=ic), matrix.ravel())
        assert np.array_equal(matrix, matrix.T)
        assert np.array_equal(matrix.max(axis=1), matrix.diagonal())
        scaled = ontology.matrix(ids, ids, measure, ic=ic, scaled=True)
        assert scaled.min() >= 0 and scaled.max() <= 1
        assert measure == "res" or (scaled.diagonal() == 1).all()


@given(hierarchies(), st.data())
def test_an_ambiguous_name_scores_as_its_best_sense(built, parents, data):
    senses = st.sets(st.sampled_from(list(parents)), min_size=1, max_size=4)
    left, right = data.draw(senses), data.draw(senses)
    names = {id_: [id_, *["left"] * (id_ in left), *["right"] * (id_ in right)] for id_ in parents}
    ontology, reference = built("obo", samples.obo(parents, names)), Reference(nx.DiGraph(parents))
    for measure in MEASURES:
        expected = max(reference.score(measure, a, b) for a, b in product(left, right))
        assert ontology.matrix(["left"], ["right"], measure)[0, 0] == pytest.approx(expected)
        reasons = ontology.explain("left", "right", measure)
        assert reasons.score == pytest.approx(expected)
        if measure == "wang" and expected == 0:  # they meet only at the virtual root
            assert reasons.path == []
            continue
        first, last = reasons.path[0].id, reasons.path[-1].id
        assert first in left and last in right and reasons.ancestor in reasons.path
        assert reference.score(measure, first, last) == pytest.approx(expected)


@pytest.mark.parametrize("measure", MEASURES)
def test_python_compiled_and_threaded_kernels_agree_exactly(small, measure, monkeypatch):
    mesh, ids = small["mesh"], [row[0] for row in samples.DESCRIPTORS]
    left, right = map(list, zip(*product(ids, ids), strict=True))
    for kernel in (kernels.PAIRS, kernels.MATRIX, wang.KERNEL):
        monkeypatch.setattr(kernel, "_steps_left", 10**9)
    interpreted = mesh.pairs(left, right, measure)
    for kernel in (kernels.PAIRS, kernels.MATRIX, wang.KERNEL):
        monkeypatch.setattr(kernel, "_steps_left", 0)
    monkeypatch.setenv("ONTOSIM_THREADS", "3")
    assert np.array_equal(mesh.pairs(left * 200, right * 200, measure), np.tile(interpreted, 200))
    square = interpreted.reshape(len(ids), -1)
    assert np.array_equal(mesh.matrix(ids * 50, ids * 50, measure), np.tile(square, (50, 50)))


@pytest.mark.parametrize("measure", MEASURES)
def test_concepts_with_no_common_ancestor_score_zero(small, measure):
    wordnet = small["wordnet"]
    assert wordnet.similarity("dog", "run", measure) == 0
    assert wordnet.similarity("big", "green", measure) == 0
    assert wordnet.similarity("big", "large", measure, scaled=True) == 1
    assert wordnet.explain("dog", "run", measure).path == []


def test_each_taxonomy_has_its_own_depth_and_size(small):
    wordnet = small["wordnet"]
    assert wordnet.similarity("dog", "cat", "lch") == pytest.approx(-math.log(3 / 8))
    assert wordnet.similarity("run", "walk", "lch") == pytest.approx(-math.log(3 / 6))
    assert wordnet.similarity("run", "walk", "res") == pytest.approx(1 - math.log(3) / math.log(7))


def test_a_count_reaches_each_ancestor_once_and_zero_counts_stay_in_range(built):
    diamond = built("obo", samples.obo({"top": [], "l": ["top"], "r": ["top"], "low": ["l", "r"]}))
    taxonomy = diamond._stored.taxonomy
    ic = information.from_counts(taxonomy, Ragged.from_lists([[3]]), np.array([6.0]))
    # With one added to each node: low has 7, l and r have 8, and top has 10.
    assert ic == pytest.approx(-np.log([1, 0.8, 0.8, 0.7]))
    ic = information.from_totals(taxonomy, np.array([10, 0, 5, 8]))
    assert ic == pytest.approx(-np.log([1, 0.5, 0.5, 0.5]))


def test_jcn_is_capped(small):
    assert small["drugs"].similarity("penam", "penam", "jcn") == JCN_CAP
