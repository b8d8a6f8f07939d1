import csv
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontosim.statements.reader import StatementReader
from ontosim.statements.reading.lexicon import TABLES, rows
from tests import samples

CONFLICTS = {
    "negation": [
        ("pneumonia", "no pneumonia"),
        ("The patient has pneumonia.", "There is no evidence of pneumonia."),
        ("The patient has pneumonia.", "Pneumonia was ruled out."),
        ("Pneumonia was seen on the film.", "Pneumonia was not seen on the film."),
        ("Aspirin reduces pain.", "Aspirin doesn't reduce pain."),
        ("She denies fever, cough or chest pain.", "She has a cough."),
        ("He has fever but no cough.", "He has cough but no fever."),
        ("The patient denies a heart attack.", "The patient had a myocardial infarction."),
        (
            "The mutation is associated with poor survival in older men.",
            "The mutation is not associated with poor survival in older men.",
        ),
        ("Treatment failed to improve survival.", "Treatment improved survival."),
        ("Metformin had no effect on mortality.", "Metformin reduced mortality."),
        ("No tumor was found.", "A lung tumor was found."),
        ("The patient is a smoker.", "The patient is a non-smoker."),
    ],
    "quantity": [
        ("500 mg", "5000 mg"),
        ("The patient took 75 mg of aspirin at night.", "Acetylsalicylic acid, 0.3 g, was given."),
        ("Take 500mg daily.", "Take 5 g daily."),
        ("Give 5 mg of morphine.", "Give 5 mL of morphine."),
        ("Give 5 mg/kg.", "Give 5 mcg/kg."),
        ("Take 10 mg of A and 20 mg of warfarin.", "Take 20 mg of A and 10 mg of warfarin."),
        ("We enrolled 120 patients.", "We enrolled 12 patients."),
        ("Blood pressure was 120/80 mmHg.", "Blood pressure was 120/100 mmHg."),
        ("Store at -20 °C.", "Store at 20 °C."),
        ("The fever was 39 °C.", "The fever was 98.6 °F."),
        ("Survival was 45% at five years.", "Survival was 54% at five years."),
    ],
    "frequency": [
        ("Take it twice daily.", "Take it three times daily."),
        ("Methotrexate 15 mg weekly.", "Methotrexate 15 mg daily."),
    ],
    "route": [("Give vincristine 2 mg IV.", "Give vincristine 2 mg intrathecally.")],
    "person": [
        ("The patient has cancer.", "Her mother has cancer."),
        ("Her father died of a stroke.", "Her brother died of a stroke."),
    ],
    "time": [
        ("Patient is a former smoker.", "Patient is a current smoker."),
        ("He will undergo a colonoscopy.", "He underwent a colonoscopy."),
    ],
    "certainty": [
        ("The film shows possible pneumonia.", "The film shows pneumonia."),
        ("Call if you develop a fever.", "Patient has a fever."),
    ],
    "roles": [
        ("KRAS inhibits BRCA1.", "BRCA1 inhibits KRAS."),
        ("KRAS inhibits BRCA1.", "KRAS is inhibited by BRCA1."),
        ("Switch from warfarin to aspirin.", "Switch from aspirin to warfarin."),
        (
            "Mortality was higher in men than in women.",
            "Mortality was higher in women than in men.",
        ),
        ("Transferred to the ICU.", "Transferred from the ICU."),
        ("Switched from warfarin to apixaban.", "Switched to warfarin from apixaban."),
        ("Sent by the clinic to the lab.", "Sent to the clinic by the lab."),
    ],
    "concept": [
        ("Admitted with a stroke.", "Admitted with a heart attack."),
        ("He had a stroke.", "He had a heart attack."),
        ("Chronic hepatitis B.", "Chronic hepatitis C."),
    ],
    "opposites": [
        ("The drug increased blood pressure.", "The drug lowered blood pressure."),
        ("hypertension", "hypotension"),
        ("Patient has hypothyroidism.", "Patient has hyperthyroidism."),
        ("Continue warfarin.", "Hold warfarin."),
        ("Allergic to penicillin.", "Started on penicillin 500 mg for strep throat."),
        ("The patient is hyperglycaemic.", "The patient has hypoglycaemia."),
        ("Fracture of the left femur", "Fracture of the right femur"),
        ("KRAS was up-regulated in tumours.", "KRAS was downregulated in tumours."),
        ("Insulin rose and glucose fell.", "Insulin fell and glucose rose."),
        ("The treatment was effective.", "The treatment was ineffective."),
        ("Pre-operative pain was assessed.", "Postoperative pain was assessed."),
    ],
}
AGREEMENTS = [
    ("No pneumonia was seen.", "Pneumonia was not seen."),
    ("The patient has no fever.", "The patient denies fever."),
    ("He has fever but no cough.", "He has fever."),
    ("It is not only safe but cheap.", "It is safe and cheap."),
    ("The drug was not effective.", "The drug was ineffective."),
    ("Take 500 mg daily.", "Take 0.5 g daily."),
    ("Take 1,000 mg.", "Take 1 g."),
    ("Treat for 2 weeks.", "Treat for 14 days."),
    ("The fever was 37 °C.", "The fever was 98.6 °F."),
    ("He weighs 70 kg.", "He weighs 154 lb."),
    ("Take two tablets.", "Take 2 tablets."),
    ("KRAS drives growth [12] (Fig. 2).", "KRAS drives growth [3, 4] (Fig. 5)."),
    ("It was described in 1998 (Li et al., 2001).", "It was described in 2004 (12)."),
    ("Insulin rose and glucose fell.", "Glucose decreased and insulin increased."),
    ("Pain in the left and right knee", "Pain in the right and left knee"),
    ("Smoking increases the risk of stroke.", "Statins lower cholesterol in children."),
    ("We enrolled 120 patients.", "The gene has 12 exons."),
    ("Take 20 mg per day.", "Take 20 mg daily."),
    ("Admitted with vascular disease.", "Admitted with a stroke."),
    ("He denies a stroke.", "He denies a heart attack."),
    ("No chest pain.", "Reports abdominal pain."),
    ("No pneumothorax on the left.", "Small right pneumothorax."),
    ("Left knee is swollen.", "Right knee is normal."),
    ("Metformin 500 mg twice daily.", "Lisinopril 10 mg daily."),
    ("Hemoglobin was 9 on admission.", "Hemoglobin was 11 at discharge."),
    ("Five-year survival was 60%.", "One-year survival was 85%."),
    ("Allergic to penicillin.", "Avoid penicillin."),
    ("Allergic to penicillin.", "Penicillin causes a rash."),
    ("Am I pregnant?", "Could I be pregnant?"),
    ("He quit smoking.", "He is a former smoker."),
    ("Do not stop warfarin.", "Continue warfarin."),
    ("Mortality was higher in men than in women.", "Mortality was lower in women than in men."),
    ("Higher BMI went with increased mortality.", "Lower BMI went with reduced mortality."),
    ("Loss of PTEN activates AKT.", "PTEN inhibits AKT."),
    ("The pharmacy will deliver it.", "The liver is normal."),
]


@pytest.mark.parametrize(
    ("kind", "a", "b"), [(kind, *pair) for kind in CONFLICTS for pair in CONFLICTS[kind]]
)
def test_conflicts(small, kind, a, b):
    found = small.conflicts(a, b)
    assert {conflict.kind for conflict in found} == {kind}
    assert all(conflict.a in a and conflict.b in b for conflict in found)
    assert small.conflicts(b, a) == [(kind, y, x) for _, x, y in found]


@pytest.mark.parametrize(("a", "b"), AGREEMENTS)
def test_agreements(small, a, b):
    assert small.conflicts(a, b) == []


def test_whole_words_are_quoted(small):
    assert small.conflicts("Lisinopril-10 mg", "Lisinopril-20 mg") == [
        ("quantity", "10 mg", "20 mg")
    ]
    assert small.conflicts("It isn't infected.", "It is infected.")[0].a == "isn't infected"
    assert small.conflicts("hypertension", "hypotension")[0][1:] == ("hypertension", "hypotension")


def test_one_changed_dose_is_found_in_a_long_note(small):
    lines = [
        f"Ward{chr(97 + n % 26) * (2 + n // 26)} has {n} beds and no fever." for n in range(200)
    ]
    a, b = ("\n".join([*lines[:150], f"Aspirin {mg} mg.", *lines[150:]]) for mg in (81, 325))
    assert small.conflicts(a, b) == [("quantity", "81 mg", "325 mg")]


def test_the_labelled_cases(starter):
    """Model-labelled. Each stands for a kind of fault."""
    with (Path(__file__).parents[2] / "fixtures" / "statements.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = starter.pair_conflicts([(case["sentence1"], case["sentence2"]) for case in cases])
    wrong = [
        case["sentence2"]
        for case, conflicts in zip(cases, found, strict=True)
        if bool(conflicts) != (case["label"] == "conflict")
    ]
    assert wrong == ["Do not do it."]  # it has no term to align


WORDS = sorted({row[-1] for table in TABLES.glob("*.tsv") for row in rows(table.stem)})
MARKS = [*"0123½²٣.,:-/()%?\n", "12", "2020", "0.5", "1/2", "fever", "May", "March", "half", "one"]
TEXTS = st.lists(st.sampled_from(WORDS) | st.sampled_from(MARKS), max_size=12).map(" ".join)


@settings(max_examples=300)
@given(TEXTS | st.text(max_size=20), TEXTS, TEXTS)
def test_any_two_texts_compare_alike_either_way_round(shared, a, b):
    a, b = f"{shared} {a}", f"{shared} {b}"
    forward, backward = StatementReader().compare([(a, b), (b, a)])
    assert forward.conflicts == [(kind, y, x) for kind, x, y in backward.conflicts]
    assert all(x and y and x in a and y in b for _, x, y in forward.conflicts)
    assert (forward.proof is None) == (backward.proof is None)


def test_conflicts_stand_beside_the_score(run):
    answer = run.json("sentences", "Take 500 mg", "Take 5000 mg", "--method", "jaccard")
    assert answer == {
        "scores": {"jaccard": 0.5},
        "conflicts": [{"kind": "quantity", "a": "500 mg", "b": "5000 mg"}],
    }
    rows = run.table(
        "sentences", "--file", "-", "--method", "jaccard", "--conflicts", input="a\tb\n5 g\t6 g\n"
    )
    assert rows[1][-1] == "quantity: 5 g / 6 g"


def test_search_finds_a_synonym_among_many(run, tmp_path):
    filler = [f"An attack of nerves, number {n}." for n in range(600)]
    path = samples.write(tmp_path / "notes.txt", "\n".join([*filler, "", "Myocardial infarction."]))
    (hit,) = run.json("search", "heart attack", path, "--method", "fast", "-k", 1)["results"]
    assert (hit["line"], hit["text"]) == (602, "Myocardial infarction.")
