import random
from itertools import combinations

import pytest

from ontosim.statements.stored import statement_reader
from ontosim.store import ontologies_of
from tests import samples

SAME = [
    ("Pt c/o SOB and CP.", "Patient complains of shortness of breath and chest pain."),
    ("Acetylsalicylic acid 0.1 g PO daily", "Take 100 mg of aspirin by mouth once a day."),
    ("Fracture of the distal left radius.", "Left distal radius fracture."),
    ("Denies fever or chills.", "No chills, no fevers."),
    ("Aspirin inhibits platelet aggregation.", "Platelet aggregation is inhibited by aspirin."),
    ("Smoking is associated with stroke.", "Stroke is linked to smoking."),
    ("No dose change is needed.", "A dose change is not needed."),
    ("Take aspirin 81 mg and warfarin 5 mg.", "Take warfarin 5 mg and aspirin 81 mg."),
    ("KRAS drives growth [12].", "KRAS promotes growth (Li et al., 2001)."),
    ("If the glucose is below 70, give juice.", "Give juice if glucose is below 70."),
    ("Two thirds of cases were mild.", "66.7% of cases were mild."),
    ("He weighs 70 kg.", "Weight: 154 lb"),
    ("Do not take more than 4 g.", "Take at most 4 g."),
]
# No rule names what differs in most of these. They are kept apart for want of proof.
DIFFERENT = [
    ("Start zorbexol 25 mg.", "Start zorbexin 25 mg."),
    ("Continue warfarin.", "Start warfarin."),
    ("Patient has a tumor.", "Patient has a lung tumor."),
    ("Aspirin and warfarin.", "Aspirin or warfarin."),
    ("Severe pain and nausea.", "Pain and severe nausea."),
    ("Severe pain and nausea.", "Severe nausea and pain."),
    ("He has a cough.", "She has a cough."),
    ("Patient is on warfarin.", "Patient was on warfarin."),
    ("Start metformin.", "Started metformin."),
    ("Patient has never smoked.", "Patient does not smoke."),
    ("The patient hit the nurse.", "The nurse hit the patient."),
    ("The fall was followed by a headache.", "The headache was followed by a fall."),
    ("Compared with aspirin, warfarin cut deaths.", "Compared with warfarin, aspirin cut deaths."),
    ("Possible embolism.", "Probable embolism."),
    ("Glucose was measured.", "Glucose was given."),
    ("Lower abdominal pain.", "Reduced abdominal pain."),
    ("High fever.", "Increasing fever."),
    ("Severe episodes.", "Several episodes."),
    ("Record 1041: stable.", "Record 1042: stable."),
    ("Pain score (3)", "Pain score (8)"),
    ("Drugs that do not bind it reduce growth.", "Drugs that bind it do not reduce growth."),
    ("Do it.", "Do not do it."),
    ("12345678901234567890", "12345678901234567891"),
    ("...", "!!!"),
    ("头痛", "发烧"),
]


@pytest.mark.parametrize(("a", "b"), SAME)
def test_duplicates_are_joined(small, a, b):
    assert small.dedupe([a, b]) == small.dedupe([b, a]) == [[0, 1]]


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_what_is_not_proven_is_not_joined(small, a, b):
    assert small.dedupe([a, b]) == small.dedupe([b, a]) == []


def test_the_index_finds_what_comparing_every_pair_finds(small):
    texts = list(dict.fromkeys(text for pair in SAME + DIFFERENT for text in pair))
    random.Random(0).shuffle(texts)
    pairs = list(combinations(range(len(texts)), 2))
    compared = statement_reader(ontologies_of(small)).compare(
        [(texts[i], texts[j]) for i, j in pairs]
    )
    proven = [list(pair) for pair, c in zip(pairs, compared, strict=True) if c.proof is not None]
    assert small.dedupe(texts) == proven and len(proven) >= len(SAME)


def test_a_vague_sentence_does_not_join_two_that_differ(small):
    assert small.dedupe(["The patient has a cough.", "He has a cough.", "She has a cough."]) == [
        [0, 1]
    ]
    assert small.dedupe(["Warfarin.", "Was on warfarin.", "Is on warfarin."]) == [[0, 1]]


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


def test_by_score_no_conflict_is_joined_even_through_a_third_sentence(small):
    groups = small.duplicate_groups(NOTES, "jaccard", threshold=0.5)
    positions = [[member.position for member in group] for group in groups]
    assert positions[:2] == [[0, 3], [1, 7]]
    assert positions[2:] in ([[4, 5]], [[5, 6]])
    # They share 5 of their 9 words.
    assert groups[0][1].score == pytest.approx(5 / 9) and groups[0][1].joined_to == 0


@pytest.mark.parametrize("count", [2, 100, 300])
def test_by_score_the_size_of_the_file_changes_nothing(small, count):
    lines = [f"Record {1000 + n}: discharged home on warfarin, stable." for n in range(count)]
    assert small.dedupe(lines, "jaccard", threshold=0.7) == [list(range(count))]


def test_by_score_a_conflict_parts_a_large_group_into_two_whole_ones(small):
    note = "Record {}: discharged home on warfarin {} mg, stable and walking well."
    lines = [note.format(1000 + n, 5 + n % 2) for n in range(160)]
    groups = small.dedupe(lines, "jaccard", threshold=0.6)
    assert groups == [list(range(0, 160, 2)), list(range(1, 160, 2))]


def test_the_command_shows_why(run):
    assert run.table("dedupe", "-", input="\n".join(NOTES)) == [
        ["group", "line", "text", "joined_to", "reason"],
        ["1", "1", NOTES[0], "", "first"],
        ["1", "4", NOTES[3], "1", "same statements: heart attack = myocardial infarction"],
        ["2", "2", NOTES[1], "", "first"],
        ["2", "8", NOTES[1], "2", "identical"],
    ]


def test_unique_keeps_every_column_and_the_first_of_each_group(run, tmp_path):
    rows = ["id,note,ward", "007,No fever.,A", "008,,B", "009,Afebrile,C", "010,Fever.,D"]
    path, output = samples.write(tmp_path / "notes.csv", "\n".join(rows)), tmp_path / "out.csv"
    result = run("dedupe", path, "--columns", "note", "--unique", "--output", output)
    assert output.read_text("utf-8-sig").splitlines() == rows[:3] + rows[4:]
    assert "1 of 4 rows" in result.stderr
    assert "--unique" in run.fails("dedupe", path, "--unique", "--json")


def test_with_no_store_dedupe_works_on_words_and_says_so(run, tmp_path):
    lines = "No fever.\nDenies fever\nAspirin\nAcetylsalicylic acid\n"
    result = run("dedupe", "-", "--store", tmp_path / "none.sqlite", input=lines)
    assert [row.split("\t")[1] for row in result.stdout.splitlines()] == ["line", "1", "2"]
    assert "synonyms are not known" in result.stderr
