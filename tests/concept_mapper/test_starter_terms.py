"""The mapper over the real starter set."""

from pathlib import Path

import pytest
from measure_linking import outcome
from pubtator import read_pubtator

CASES = Path(__file__).parent.parent / "fixtures" / "terms.tsv"


def test_everyday_terms(starter):
    rows = [line.split("\t") for line in CASES.read_text(encoding="utf-8").splitlines()[1:]]
    wrong = [
        mapping
        for (*_, ids), mapping in zip(rows, starter.map([row[1] for row in rows]), strict=True)
        if (mapping.best.id if mapping.best else "") not in ids.split("|")
    ]
    assert len(wrong) <= 0.1 * len(rows)
    assert sum(m.best is not None and m.best.confidence >= 0.9 for m in wrong) <= 0.02 * len(rows)


@pytest.mark.parametrize(
    ("code", "name", "match"),
    [
        ("I10", "Essential Hypertension", "code"),
        ("icd10cm:i48.91", "Atrial Fibrillation", "code"),
        ("M5450", "Low Back Pain", "code"),
        ("C50.911", "Breast Neoplasms", "broader"),
    ],
)
def test_a_code_says_when_its_concept_is_broader(starter, code, name, match):
    best = starter["mesh"].map([code])[0].best
    assert (best.name, best.match) == (name, match)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AS (aortic stenosis)", ["D001024", "D001024"]),
        ("Systemic sclerosis (SS)", ["D012595", "D012595"]),
        ("LPS induced fever.", ["D008070", "D005334"]),
        ("PPARɣ", ["D047495"]),
        ("metformin 500 mg PO BID; metoprolol succinate ER 50 mg", ["D008687", "D008790"]),
    ],
)
def test_running_text(starter, text, expected):
    assert [mention.ids[0] for mention in starter.link([text])[0]] == expected


def names_by_text(store, text):
    return [(mention.text, mention.names[0]) for mention in store.link([text])[0]]


@pytest.mark.parametrize(
    ("text", "short_form", "name"),
    [
        ("We gave ifosfamide (IFX). IFX was stopped.", "IFX", "Ifosfamide"),
        ("Nicotine-induced nystagmus (NIN) is rare. NIN passed.", "NIN", "Nystagmus, Pathologic"),
        ("We gave aspirin (NSAID). NSAID was stopped.", "NSAID", "Anti-Inflammatory Agents, Non-"),
        ("He had cancer (NSCLC). NSCLC spread.", "NSCLC", "Carcinoma, Non-Small-Cell Lung"),
    ],
)
def test_a_short_form_in_brackets_after_a_mention(starter, text, short_form, name):
    last = [found for written, found in names_by_text(starter, text) if written == short_form][-1]
    assert last.startswith(name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gastrointestinal (GI) bleeding", ["Gastrointestinal Hemorrhage"]),
        ("paclitaxel/cisplatin", ["Paclitaxel", "Cisplatin"]),
        ("heparin-induced thrombocytopenia", ["Heparin", "Thrombocytopenia"]),
        ("acute angle-closure glaucoma", ["Glaucoma, Angle-Closure"]),
        ("dextran", ["Dextrans"]),
        ("There was some damage.", []),
    ],
)
def test_a_loose_name_does_not_displace_the_plain_reading(starter, text, expected):
    assert [name for _, name in names_by_text(starter, text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("breast, lung and ovarian cancer", ["Breast", "Lung", "Ovarian"]),
        ("liver and/or pancreatic cancer", ["Liver", "Pancreatic"]),
    ],
)
def test_the_items_of_a_list_share_its_head(starter, text, expected):
    assert [name for _, name in names_by_text(starter, text)] == [
        f"{x} Neoplasms" for x in expected
    ]


def test_unlike_words_and_other_texts_share_no_head(starter):
    assert names_by_text(starter, "alcohol and liver disease")[0] == ("alcohol", "Ethanol")
    first, _ = starter.link(["the breast", "and ovarian cancer"])
    assert first[0].names[0] == "Breast"


@pytest.mark.parametrize("term", ["NULL", "NaN", "(null)", "#N/A", "<NA>", "None", "Unknown"])
def test_a_missing_value_has_no_concept(starter, term):
    assert starter.map([term])[0].candidates == []


def test_a_billing_flag_is_no_part_of_a_term(starter):
    assert starter.map(["Atrial fibrillation (HCC)"])[0].best.match == "normalised"


def test_a_makers_code_is_no_abbreviation_with_a_number(starter):
    assert "Confidence Intervals" not in [c.name for c in starter.map(["CI-921"])[0].candidates]


def test_a_british_spelling_gets_the_concept_of_the_american_one(starter):
    assert starter.map(["Hyperlipidaemia"])[0].best.name == "Hyperlipidemias"


def test_a_slip_is_not_taken_for_a_word_that_starts_as_it_does(starter):
    assert "Chronic Disease" not in [m.names[0] for m in starter.link(["chrons disease"])[0]]


def test_among_genes_alone_an_abbreviation_is_a_symbol(starter):
    assert [starter[name].map(["CAD"])[0].best.name for name in ("mesh", "genes")] == [
        "Coronary Artery Disease",
        "CAD",
    ]


@pytest.mark.parametrize(
    ("terms", "name"),
    [
        (["stoke", "heart attack"], "mesh"),
        (["parkinsons"], "mesh"),
        (["CAD", "MI"], "mesh"),
        (["E11.9", "I10"], "icd10cm"),
        (["gem", "jewel"], "wordnet"),
    ],
)
def test_slips_and_acronyms_do_not_slide_into_wordnet(starter, terms, name):
    assert starter.ontology_for(terms).name == name


def test_completion_puts_common_concepts_first(starter):
    firsts = [starter["mesh"].complete(start)[0].id for start in ("diab", "asth", "hypert", "CHF")]
    assert firsts == ["D003920", "D001249", "D006973", "D006333"]


def test_abstracts(starter, data):
    abstracts = read_pubtator(data / "linking" / "bc5cdr_dev.pubtator")[:150]
    linked = starter.link([abstract.text for abstract in abstracts])
    outcomes = [
        outcome(g, found) for a, found in zip(abstracts, linked, strict=True) for g in a.mentions
    ]
    assert outcomes.count("right") >= 0.8 * len(outcomes)
