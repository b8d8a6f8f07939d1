import re

import pytest

import ontosim
from ontosim.statements.reader import StatementReader
from tests import samples

# The finding is in square brackets.
CONTEXTS = {
    "negated": [
        "No [fever].",
        "Denies cough and [nausea].",
        "She denies fever, chills, or [chest pain].",
        "No fever, cough and [rash] were seen.",
        "[Chest pain]: no",
        "[Fever]: no  Cough: yes",
        "[Pneumonia] was ruled out on CT.",
        "[Pneumonia] was not seen on the film.",
        "[Fever] and chills are absent.",
        "The patient is [afebrile].",
        "He is [pain]-free.",
        "Avoid [aspirin].",
        "[Ibuprofen] is contraindicated in pregnancy.",
        "He doesnt have [asthma].",
        "He isn’t on [warfarin].",
        "Pt w/o [edema].",
        "She is a non-[smoker].",
        "NO ACUTE [FRACTURE]",
        "Denies:\n- fever\n- [cough]",
        "No fever,\n[cough] or rash.",
        "No evidence of right to left [shunt].",
    ],
    "uncertain": [
        "Possible [pneumonia].",
        "[Pneumonia] cannot be excluded.",
        "r/o [MI]",
        "[Appendicitis]?",
        "Statins may cause [myopathy].",
    ],
    "historical": [
        "History of asthma, [stroke] and gout.",
        "s/p [appendectomy]",
        "She had a [stroke] ten years ago.",
        "PMH:\n1. Asthma\n2. [Gout]",
    ],
    "hypothetical": ["Return if you develop a rash or [fever].", "She is at risk of [stroke]."],
    "other_person": [
        "Her mother had [breast cancer].",
        "[Breast cancer] in her sister.",
        "Mother and father have [diabetes].",
        "FHx: [diabetes]",
    ],
    "negated other_person": ["No family history of [stroke]."],
    "negated historical": ["No history of [stroke]."],
    "": [
        "No fever but has a [cough].",
        "No fever. [Cough] at night.",
        "No fever\n[Cough] at night",
        "No fever; [cough] at night",
        "Denies fever, reports [cough].",
        "No fever and the [cough] is better.",
        "Fever: no  [Cough]: yes",
        "Complications: none Diagnosis: [colitis]",
        "She did not take insulin for her [diabetes].",
        "Ibuprofen is contraindicated in [pregnancy].",
        "Patients without diabetes developed [stroke].",
        "Do not stop [warfarin].",
        "[Non-small cell lung cancer] was found.",
        "[Unstable angina] was diagnosed.",
        "[Migraine without aura].",
        "Gram-negative [sepsis].",
        "It causes not only [fever] but also pain.",
        "A 3-day history of [cough].",
        "History of asthma, presenting with [fever].",
        "Brought in by her son with [confusion].",
        "His wife says that he has [chest pain].",
        "If you have a fever, take [aspirin].",
        "Family history:\n- diabetes\n\n[Cough] for a week",
    ],
}


def context_of(marked, reader=None):
    found = re.search(r"\[(.+)\]", marked)
    text = marked.replace("[", "").replace("]", "")
    return (reader or StatementReader()).contexts(text, [(found.start(), found.end() - 2)])[0]


@pytest.mark.parametrize(
    ("expected", "marked"), [(key, text) for key in CONTEXTS for text in CONTEXTS[key]]
)
def test_context(expected, marked):
    assert context_of(marked) == expected.split()


def test_each_mention_has_its_context(small):
    (mentions,) = small.link(["Her mother had a stroke. No tumor, but takes aspirin."])
    assert {mention.text: mention.context for mention in mentions} == {
        "stroke": ["other_person"],
        "tumor": ["negated"],
        "aspirin": [],
    }


def test_ones_own_cues_add_to_the_table_and_replace_its_rows(small_path, tmp_path, run):
    table = "Cue;Context;Direction\r\nkein, keine;negated;\r\nverneint;Negated;backward\r\navoid;none;\r\n"
    path = samples.write(tmp_path / "cues.csv", table.encode("utf-8-sig"))
    plain, own = ontosim.open(small_path), ontosim.open(small_path, cues=path)
    for denial in ("Keine stroke", "Stroke verneint"):
        assert not plain.conflicts(denial, "stroke")
        assert own.conflicts(denial, "stroke") == [("negation", denial, "stroke")]
    assert plain.conflicts("Avoid aspirin", "aspirin")
    assert not own.conflicts("Avoid aspirin", "aspirin")
    rows = run.table("dedupe", "-", "--cues", path, input="No stroke\nKein stroke\n")
    assert [row[1] for row in rows] == ["line", "1", "2"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("cue,context\nkein,negatd\n", "line 2.*negatd"),
        ("cue,context,direction\nkein,negated,up\n", "line 2.*direction"),
        ("cue,context\n,negated\n", "line 2.*no words"),
        ("cue,context\n", "no cues"),
        ("kein,negated\nohne,negated\n", "needs a header"),
    ],
)
def test_a_faulty_table_of_cues_is_refused(small_path, tmp_path, table, message):
    with pytest.raises(ontosim.InputError, match=message):
        ontosim.open(small_path, cues=samples.write(tmp_path / "cues.csv", table))
