import pytest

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
    "frequency": [("Take it twice daily.", "Take it three times daily.")],
    "opposites": [
        ("The drug increased blood pressure.", "The drug lowered blood pressure."),
        ("hypertension", "hypotension"),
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


NOTES = [
    "The patient had a heart attack last winter and takes aspirin.",
    "Dogs chase cats.",
    "",
    "The patient had a myocardial infarction last winter, and takes aspirin",
    "Give 500 mg of the study drug by mouth with water before breakfast every morning.",
    "Give the study drug by mouth with water before breakfast every morning.",
    "Give 5000 mg of the study drug by mouth with water before breakfast every morning.",
    "Dogs chase cats.",
]


def test_dedupe_never_joins_a_conflict_even_through_a_third_sentence(small):
    groups = small.dedupe(NOTES, "fast", threshold=3.75)
    assert groups[:2] == [[0, 3], [1, 7]]
    assert groups[2:] in ([[4, 5]], [[5, 6]])


def test_search_finds_a_synonym_among_many(run, tmp_path):
    filler = [f"An attack of nerves, number {n}." for n in range(600)]
    path = samples.write(tmp_path / "notes.txt", "\n".join([*filler, "", "Myocardial infarction."]))
    (hit,) = run.json("search", "heart attack", path, "--method", "fast", "-k", 1)["results"]
    assert (hit["line"], hit["text"]) == (602, "Myocardial infarction.")


def test_dedupe_reports_lines(run):
    rows = run.table("dedupe", "-", input="\n".join(NOTES[:3] + NOTES[-1:]))
    assert rows == [
        ["group", "line", "text", "joined_to", "reason"],
        ["1", "2", NOTES[1], "", "first"],
        ["1", "4", NOTES[1], "2", "identical"],
    ]
