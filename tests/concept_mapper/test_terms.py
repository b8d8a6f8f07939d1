"""`map` over small ontologies, where the right concept is plain."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontosim
from concept_mapper import term_mapper
from concept_mapper.candidates.definitions import definitions
from concept_mapper.tables import read_table
from concept_mapper.text import hashing
from tests import samples

NAMES = {
    "T:1": ["myocardial infarction"],
    "T:2": ["hypertension"],
    "T:3": ["hypotension"],
    "T:4": ["type 2 diabetes mellitus"],
    "T:5": ["type 1 diabetes mellitus"],
    "T:6": ["chronic kidney disease"],
    "T:7": ["metformin"],
    "T:8": ["lung neoplasm"],
    "T:9": ["pneumonia"],
    "T:10": ["multiple sclerosis"],
    "T:11": ["mitral stenosis"],
    "T:12": ["deep vein thrombosis"],
    "T:13": ["BID"],
    "T:14": ["Hodgkin lymphoma"],
    "T:15": ["low-set ears"],
}


@pytest.fixture(scope="module")
def clinic_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    parents = {"T:0": [], **{id_: ["T:0"] for id_ in NAMES}}
    source = samples.write(folder / "clinic.obo", samples.obo(parents, NAMES))
    ontosim.build("obo", source, store=folder / "store.sqlite")
    return folder / "store.sqlite"


@pytest.fixture(scope="module")
def clinic(clinic_path):
    return ontosim.open(clinic_path)


@pytest.mark.parametrize(
    ("term", "id_", "match"),
    [
        ("Hypertension", "T:2", "exact"),
        ("T_2", "T:2", "code"),
        ("lung neoplasms", "T:8", "normalised"),
        ("diabetes mellitus, type II", "T:4", "normalised"),
        ("cancer of the lung", "T:8", "approximate"),
        ("T2DM", "T:4", "abbreviation"),
        ("htn", "T:2", "abbreviation"),
        ("DVTs", "T:12", "abbreviation"),
        ("DM type I", "T:5", "abbreviation"),
        ("h/o MI (2019)", "T:1", "abbreviation"),
        ("blood clot in my leg", "T:12", "lay"),
        ("metformin ER 500 mg PO BID", "T:7", "normalised"),
        ("Pneumonia, unspecified (J18.9)", "T:9", "normalised"),
        ("CKD stage 3", "T:6", "broader"),
        ("metformin hydrochloride", "T:7", "broader"),
        ("pneumonia due to hypotension", "T:9", "broader"),
        ("newmonia", "T:9", "approximate"),
        ("hypotention", "T:3", "approximate"),
        ("myocardial infraction", "T:1", "approximate"),
    ],
)
def test_each_stage_over_an_obo_ontology(clinic, term, id_, match):
    (mapping,) = clinic["clinic"].map([term])
    assert (mapping.best.id, mapping.best.match) == (id_, match)


@pytest.mark.parametrize(
    "term", ["", "  ", "qwxzzy", "see above", "T:99", "12.5", "BID", "non-Hodgkin lymphoma", "mild"]
)
def test_what_gets_no_id(clinic, term):
    assert clinic.map([term])[0].best is None


def test_an_abbreviation_is_no_surer_than_its_prior(clinic):
    priors = {
        sense: float(prior) for key, sense, prior in read_table("abbreviations") if key == "MS"
    }
    first, second = clinic.map(["MS"])[0].candidates[:2]
    assert (first.id, second.id) == ("T:10", "T:11")
    assert 0.8 < first.confidence / priors["multiple sclerosis"] <= 1
    assert 0.8 < second.confidence / priors["mitral stenosis"] <= 1
    assert clinic.map(["MS"], min_confidence=0.9)[0].best is None


def test_the_text_around_chooses_a_sense(clinic):
    texts = ["Echo: calcified valve with a murmur, severe MS.", "Demyelinating plaques of MS."]
    assert [mentions[-1].ids[0] for mentions in clinic.link(texts)] == ["T:11", "T:10"]


def test_a_name_is_found_in_text_in_another_order(clinic):
    texts = ["The ears are low set.", "A neoplasm of the lung.", "The lung of neoplasm patients."]
    assert [[m.ids[0] for m in found] for found in clinic.link(texts)] == [["T:15"], ["T:8"], []]


def test_a_result_does_not_depend_on_the_rest_of_the_batch(clinic):
    terms = ["kidney sickness", "newmonia", "", "MS", "lung growth", "newmonia"]
    assert clinic.map(terms) == [clinic.map([term])[0] for term in terms]


@given(
    st.lists(
        st.text(max_size=30) | st.sampled_from(["MI", "of", "5 mg", "E11.9", "(", "-"]), max_size=5
    )
)
def test_any_text_gives_chances_in_order(clinic, parts):
    chances = [c.confidence for c in clinic.map([" ".join(parts)], k=100)[0].candidates]
    assert chances == sorted(chances, reverse=True) and sum(chances) <= 1.001
    assert all(0 < m.confidence <= 1 for m in clinic.link([" ".join(parts)])[0])


def test_without_scispacy_the_other_stages_run_and_it_says_so(clinic_path, monkeypatch, caplog):
    monkeypatch.setattr(term_mapper, "has_scispacy", lambda: False)
    mappings = ontosim.open(clinic_path).map(
        ["newmonia", "chronic renal illness", "kidney sickness, chronic"]
    )
    assert [mapping.best.id for mapping in mappings] == ["T:9", "T:6", "T:6"]
    assert "scispaCy is not installed" in caplog.text


def test_running_text_and_plain_terms_import_nothing_heavy(clinic_path):
    program = (
        "import ontosim, sys; store = ontosim.open(sys.argv[1]);"
        "store.link(['Multiple sclerosis (MS) and pnuemonia, hypertensive.']); store.map(['HTN']);"
        "print(*sorted({'spacy', 'scispacy', 'sklearn', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, clinic_path]).strip() == b""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw systemic sclerosis (SS) there.", [("SS", "systemic sclerosis")]),
        ("She has AS (aortic stenosis).", [("AS", "aortic stenosis")]),
        ("of 5-fluorouracil (5-FU, 20 mg)", [("5-FU", "5-fluorouracil")]),
        (
            "with heat shock transcription factor (HSF)",
            [("HSF", "heat shock transcription factor")],
        ),
        ("It rose (P < 0.05) in men (UK) (see below).", []),
    ],
)
def test_definitions(text, expected):
    assert list(definitions(text)) == expected


@pytest.mark.parametrize("table", ["abbreviations", "lay_terms"])
def test_priors_leave_a_share_for_other_senses(table):
    totals = {}
    for phrase, _, prior in read_table(table):
        totals[phrase] = totals.get(phrase, 0) + float(prior)
    assert all(0 < total < 0.995 for total in totals.values())


@given(st.text())
def test_one_hash_is_as_a_batch_of_them(text):
    assert hashing.hash_of(text) == hashing.hashes([text])[0][0]
