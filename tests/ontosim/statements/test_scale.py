import numpy as np
import pytest

from ontosim.statements.reader import StatementReader
from ontosim.statements.scale import adjust_scores

CONFLICT = ("Take no more than 4 g", "Take more than 4 g")
DUPLICATE = ("Pt c/o SOB", "The patient reports shortness of breath.")
NEITHER = ("Take aspirin", "Take aspirin with food")
SCORES = [1.0, 2.8, 3.4, 4.0]


@pytest.mark.parametrize(
    ("pair", "expected"),
    [(CONFLICT, [1, 2.8, 2.9, 3]), (DUPLICATE, [3.625, 3.85, 3.925, 4]), (NEITHER, SCORES)],
)
def test_the_step_keeps_the_order_of_scores(pair, expected):
    assert adjust_scores(StatementReader(), [pair] * 4, np.array(SCORES)) == pytest.approx(expected)


def test_duplicates_with_no_word_in_common_are_still_raised():
    pairs = [("NKDA", "No known drug allergies."), ("F/u in 14 days", "Follow up in two weeks.")]
    assert adjust_scores(StatementReader(), pairs, np.zeros(2)).tolist() == [3.5, 3.5]


def test_fast_takes_the_step_and_shows_it(starter):
    scorer = starter.scorer("fast")
    conflict, duplicate = scorer.score([CONFLICT, DUPLICATE])
    assert conflict <= 3 and duplicate >= 3.5
    explanation = scorer.explain(*CONFLICT)
    step = explanation["adjustment"]
    assert step["before"] + step["change"] == pytest.approx(conflict) == explanation["score"]
    assert "for a conflict" in repr(explanation)


def test_a_word_is_explained_by_its_likeliest_sense(starter):
    explanation = starter.scorer("wbsm").explain("risk", "risks")
    assert explanation["matches"][0]["ancestor"]["id"].startswith("risk.n.")
    assert explanation["units"][0][0]["concepts"][0]["id"].startswith("risk.n.")


def test_other_methods_are_untouched_but_tell_what_one_side_lacks(small):
    explanation = small.scorer("jaccard").explain("Do not take aspirin", "Take aspirin")
    assert explanation["score"] == 1
    assert "negated in A: aspirin" in repr(explanation)
    assert "stated only in A: not" in repr(explanation)
