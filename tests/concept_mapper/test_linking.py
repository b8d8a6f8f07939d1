import pytest

import ontosim
from ontosim.concepts import token_cache


@pytest.fixture(params=["dictionary", "scispacy"])
def mapper(request):
    return request.param


def found(store, text, mapper, **options):
    mentions = store.link([text], mapper=mapper, **options)[0]
    assert all(text[m.start : m.end] == m.text for m in mentions)
    return [(mention.text, mention.names[0]) for mention in mentions]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("heart attacks", "Myocardial Infarction"),
        ("HEART ATTACK", "Myocardial Infarction"),
        ("heart-attack", "Myocardial Infarction"),
        ("lung tumours", "Lung Neoplasms"),
        ("haemorrhage", "Hemorrhage"),
        ("NF-κB", "NF-kappa B"),
        ("NFkappaB", "NF-kappa B"),
        ("Down's syndrome", "Down Syndrome"),
        ("K-ras", "KRAS"),
        ("Kras", "KRAS"),
        ("Brca1", "BRCA1"),
        ("WAS", "WAS"),
        ("CAT", "CAT"),
        ("cat", "Cats"),
        ("AIDS", "Acquired Immunodeficiency Syndrome"),
        ("aids", "Teaching Aids"),
    ],
)
def test_spellings(small, mapper, text, name):
    assert found(small, f"😀 So it is  ({text}), we think.", mapper) == [(text, name)]


@pytest.mark.parametrize(
    "text", ["Was it a trial flutter?", "heart. Attack", "IT WAS NOT SO", "", " \n"]
)
def test_what_is_no_mention(small, mapper, text):
    assert found(small, text, mapper) == []


def test_a_mention_never_spans_two_texts(small, mapper):
    assert small.link(["the heart", "attack of it"], mapper=mapper) == [[], []]


def test_semantic_types_and_ontologies_filter(small, mapper):
    text = "Aspirin after a stroke, with BRCA1"
    assert found(small, text, mapper, types=["diseases"]) == [("stroke", "Stroke")]
    assert found(small, text, mapper, ontologies=["genes"]) == [("BRCA1", "BRCA1")]
    with pytest.raises(ontosim.InputError, match=r"Unknown semantic type 'T999'.*Diseases"):
        found(small, text, mapper, types=["T999"])


def test_an_abbreviation_takes_its_definition_over_a_gene(small):
    text = "Myocardial infarction (MIF) is common, and MIFs recur."
    assert found(small, text, "scispacy")[1:] == [
        (short, "Myocardial Infarction") for short in ("MIF", "MIFs")
    ]
    assert found(small, "The model imputed fraction (MIF) rose.", "scispacy") == []
    assert found(small, "MIF rose.", "scispacy") == [("MIF", "MIF")]


def test_near_matches_need_the_words_to_agree(small):
    (mention,) = small.link(["The rats were hypotensive."])[0]
    assert (mention.names[0], mention.match) == ("Hypotension", "approximate")
    assert found(small, "The rats were hypotensive.", "dictionary") == []
    resolved = small["mesh"].resolve(
        ["aspirin xqzzy wobble", "myocardial qwzx9"], approximate=True, allow_unknown=True
    )
    assert not resolved.known.any()


def test_a_spacy_model_chooses_the_spans(small, tmp_path):
    spacy = pytest.importorskip("spacy")

    model = spacy.blank("en")
    model.add_pipe("entity_ruler").add_patterns(
        [{"label": "ENTITY", "pattern": "infarction of the myocardial"}]
    )
    model.to_disk(tmp_path)
    text = "An infarction of the myocardial kind, hypotensive."
    expected = [("infarction of the myocardial", "Myocardial Infarction")]
    assert found(small, text, "scispacy", spacy_model=str(tmp_path)) == expected
    with pytest.raises(ontosim.InputError, match="cannot load"):
        found(small, text, "scispacy", spacy_model="en_core_sci_none")


def test_forgetting_changes_no_score(small_path, mapper, monkeypatch):
    pairs = [
        ("Dogs had heart attacks.", "A cat had a stroke."),
        ("lung tumours in mice", "a tumor"),
    ]
    expected = ontosim.open(small_path).scorer("com", mapper=mapper).score(pairs).tolist()
    monkeypatch.setattr(token_cache, "MAX_BYTES", 1_000)
    scorer = ontosim.open(small_path).scorer("com", mapper=mapper)
    assert [scorer.score([pair])[0] for pair in pairs] == expected
