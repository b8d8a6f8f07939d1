import math

import networkx as nx
import numpy as np
import pytest

from tests import samples
from tests.reference import Reference

SETS = [["cephem", "enzyme"], ["ampicillin"], ["penam", "protein", "root"]]
REFERENCE = Reference(nx.DiGraph(samples.ANTIBIOTICS))


def expected(aggregate, a, b, ic):
    if aggregate == "simgic":
        left, right = ({up for term in terms for up in REFERENCE.up(term)} for terms in (a, b))
        return sum(map(ic, left & right)) / sum(map(ic, left | right))
    scores = np.array([[REFERENCE.score("lin", x, y, ic) for y in b] for x in a])
    return scores.max() if aggregate == "max" else (scores.max(0).mean() + scores.max(1).mean()) / 2


def cohort(node):
    below = REFERENCE.below(node)
    return -math.log(
        (sum(term in below for terms in SETS for term in terms) + len(below)) / (6 + 8)
    )


@pytest.mark.parametrize("aggregate", ["bma", "max", "simgic"])
@pytest.mark.parametrize(("name", "ic"), [("seco", REFERENCE.seco), ("cohort", cohort)])
def test_all_against_all_equals_the_definition(small, aggregate, name, ic):
    scores = small["drugs"].sets(SETS, aggregate=aggregate, ic=name)
    assert scores == pytest.approx(
        np.array([[expected(aggregate, a, b, ic) for b in SETS] for a in SETS])
    )


@pytest.mark.parametrize("aggregate", ["bma", "max", "simgic"])
def test_an_empty_set_has_no_score(small, aggregate):
    scores = small["drugs"].sets([[], ["penam"]], [["penam"], []], aggregate=aggregate)
    assert np.array_equal(scores, [[np.nan, np.nan], [1, np.nan]], equal_nan=True)


def test_a_concept_counts_once_by_whatever_name(small):
    once, twice = ["D900009", "eye"], ["D900009", "heart attack", "eye"]
    scores = small["mesh"].sets([once, twice], [["stroke"]])
    assert scores[0, 0] == scores[1, 0] > 0
