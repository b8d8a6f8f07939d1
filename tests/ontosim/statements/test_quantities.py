from itertools import pairwise

import pint
import pytest

from ontosim.statements.reader import StatementReader
from ontosim.statements.reading.lexicon import rows

# The wordings in a list mean the same, and conflict with those of the next list.
SERIES = {
    "quantity": [
        [["500 mg", "0.5 g", "500MG", "five hundred milligrams", "0,5 gm", "½ g"], ["5 g"]],
        [["1,200,000 units", "1.2 million units", "1 200 000 IU"], ["600,000 U"]],
        [["half a tablet", "1/2 tab", "0.5 tablets"], ["1½ tablets", "one and a half pills"]],
        [["5-10 mg", "5 to 10 mg", "5 mg to 10 mg", "between 5 and 10 mg"], ["20 mg"]],
        [["250 mg/5 mL", "50 mg per ml", "5 g/dL"], ["125mg/5mL"]],
        [["at 37 °C", "at 37℃", "at 98.6 F", "at 37 degrees Celsius"], ["at -37 °C", "at −37°C"]],
        [["10 µM", "10 umol/L", "0.01 mM"], ["10 mM"]],
        [["70 kg", "154 lbs"], ["71 kg"]],
        [["for 2 weeks", "for 14 Days", "x 14 d", "for a fortnight"], ["for a week"]],
        [["at most 4 g", "no more than 4 g", "≤ 4000 mg"], ["more than 4 g", ">4 g"]],
        [["7/10", "7 out of 10"], ["3/10"]],
        [["in 50% of mice", "in half of the mice"], ["in a quarter of the mice"]],
    ],
    "frequency": [
        [["BID", "b.i.d.", "twice daily", "2 times a day", "q12h", "every 12 hours"], ["tid"]],
        [["daily", "once a day", "per day", "every 24 h", "QD"], ["weekly", "every 7 days"]],
        [["q6h", "6 hourly", "four times per day"], ["every other day", "qod"]],
        [["q4-6h prn", "every 4 to 6 hours as needed"], ["q4-6h"]],
        [["at bedtime", "qHS", "nightly"], ["every morning", "qAM"]],
    ],
    "route": [[["PO", "p.o.", "by mouth", "orally"], ["IV", "intravenously"], ["subq", "SC"]]],
    "time": [
        [["on March 14, 2020", "on 2020-03-14", "on 14 Mar 2020", "on 3/14/20"], ["on 15/3/2020"]],
        [["at 8 pm", "at 20:00"], ["at 8 am"]],
        [["in 2015"], ["in 2019"]],
    ],
    "opposites": [[["in the L knee", "in the left knee"], ["in the rt knee"], ["in both knees"]]],
}


def compare(a, b):
    return StatementReader().compare([(f"Zorbex {a}", f"Zorbex {b}")])[0]


@pytest.mark.parametrize(("kind", "series"), [(k, s) for k in SERIES for s in SERIES[k]], ids=str)
def test_normal_forms(kind, series):
    for first, *others in series:
        assert [other for other in others if compare(first, other).proof is None] == []
    for these, those in pairwise(series):
        for other in those:
            assert [conflict.kind for conflict in compare(these[0], other).conflicts] == [kind]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("5-10 mg", "7.5 mg"),
        ("above 200", "250"),
        ("about 50 mg", "48 mg"),
        ("for 4 weeks", "for a month"),
        ("500 mg twice daily", "1 g per day"),
        ("on 03/04/2020", "on 3 April 2020"),
        ("in March 2020", "on March 14, 2020"),
        ("for 2 weeks", "in 2 weeks"),
    ],
)
def test_neither_conflicts_nor_duplicates(a, b):
    assert compare(a, b) == ([], None)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Potassium 4.1", "K 4.1 mEq/L"),
        ("BP 120/80", "Blood pressure 120/80 mmHg"),
        ("Temp 101.3", "Temperature 38.5 C"),
        ("Vitamin D 1000 IU", "Vitamin D 25 mcg"),
        ("Glucose 180 mg/dL", "Glucose 10 mmol/L"),
    ],
)
def test_a_subject_has_a_usual_unit(a, b):
    assert StatementReader().compare([(a, b)])[0].proof is not None


def test_the_sizes_of_units_agree_with_pint():
    registry = pint.UnitRegistry()
    bases = {"mass": "g", "volume": "l", "length": "m", "time": "s", "substance": "mol"}
    bases |= {"pressure": "mmHg", "radiation": "Gy", "substance/volume": "molar"}
    # Medicine rounds the spoons to 5 and 15 mL. Pint has other meanings for the short forms.
    skipped = ("teaspoon", "tablespoon")
    checked = 0
    for dimension, size, _, name in rows("units"):
        if dimension in bases and len(name) > 4 and name.isalpha() and name not in skipped:
            try:
                expected = registry.Quantity(1, name).to(bases[dimension]).magnitude
            except pint.PintError:
                continue
            assert float(size) == pytest.approx(expected, rel=1e-6), name
            checked += 1
    assert checked > 40
