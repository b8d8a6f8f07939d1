"""`map` as a command, a route and a spaCy pipe, and the user's own names."""

import json
import shutil
import tomllib
import urllib.request
from importlib import import_module
from pathlib import Path

import pytest

import ontosim
from tests import samples

PROBLEMS = 'id,problem,seen\n007,"HTN, uncontrolled",x\n008,,y\n009,qwxzzy,z\n010,hart attack,\n'


def test_a_file_keeps_its_rows_and_columns(run, tmp_path):
    path = samples.write(tmp_path / "problems.csv", PROBLEMS)
    rows = run.table("map", "--file", path, "--columns", "problem")
    assert rows[0] == ["id", "problem", "seen", "id_2", "name", "confidence", "match"]
    assert [row[:5] for row in rows[1:]] == [
        ["007", "HTN, uncontrolled", "x", "D900012", "Hypertension"],
        ["008", "", "y", "", ""],
        ["009", "qwxzzy", "z", "", ""],
        ["010", "hart attack", "", "D900009", "Myocardial Infarction"],
    ]
    strict = run("map", "--file", path, "--columns", "problem", "--min-confidence", 1)
    assert "D9000" not in strict.stdout and "4 of 4 rows have no id" in strict.stderr


def test_json_has_an_object_for_each_row(run):
    printed = run("map", "--file", "-", "--columns", "2", "--json", "-k", 1, input=PROBLEMS).stdout
    objects = [json.loads(line) for line in printed.splitlines()]
    assert [o["row"]["id"] for o in objects] == ["007", "008", "009", "010"]
    assert objects[1]["candidates"] == []
    (candidate,) = objects[0]["candidates"]
    assert list(candidate) == ["id", "name", "ontology", "confidence", "match"]


def test_terms_as_arguments_and_bad_options(run, small):
    rows = run.table("map", "strokes", "BRCA1", "-k", 2)
    assert [row[:2] for row in rows] == [["term", "id"], ["strokes", "D900010"], ["BRCA1", "G:4"]]
    assert rows[0][-1] == "other_candidates"
    assert "Give terms" in run.fails("map")
    assert "no ontology 'hpo'" in run.fails("map", "stroke", "--in", "hpo")
    with pytest.raises(ontosim.InputError, match="from 0 to 1"):
        small.map(["stroke"], min_confidence=90)
    with pytest.raises(ontosim.InputError, match="limit is 1,000"):
        small.map(["stroke " * 200])


def test_the_route_gives_what_python_gives(server, small):
    with urllib.request.urlopen(f"{server}/v1/map?term=HTN&ontology=mesh") as response:
        (mapping,) = json.load(response)["mappings"]
    assert mapping["best"] == vars(small["mesh"].map(["HTN"])[0].best)


def test_other_commands_say_what_they_took(run):
    taken = run.json("concepts", "HTN", "stroke")["taken"]["HTN"]
    assert (taken["id"], taken["match"]) == ("D900012", "abbreviation")


def test_the_users_own_names_win(small_path, tmp_path):
    path = shutil.copy(small_path, tmp_path / "own.sqlite")
    own = {"HTN": "D900011", "heart attack": "D900010", "TBD": "D900010"}
    ontosim.add_synonyms(own, store=path)
    store = ontosim.open(path)
    assert store.map(["TBD"])[0].best.id == "D900010"  # otherwise it is a missing value
    terms = ["HTN", "severe HTN", "heart attacks"]
    assert [m.best.id for m in store.map(terms)] == ["D900011", "D900011", "D900010"]
    assert [m.ids[0] for m in store.link(["HTN after a heart attack"])[0]] == ["D900011", "D900010"]
    assert store["mesh"].similarity("HTN", "hypotension") == 1


@pytest.fixture
def nlp():
    spacy = pytest.importorskip("spacy")
    settings = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())
    module, _ = settings["project"]["entry-points"]["spacy_factories"]["ontosim"].split(":")
    import_module(module)  # as spaCy does, where the package is installed
    return spacy.blank("en")


def test_the_pipe_marks_entities_where_nothing_else_does(nlp, tmp_path):
    nlp.add_pipe("ontosim")
    nlp.to_disk(tmp_path)
    doc = import_module("spacy").load(tmp_path)("No stroke. She is having a heart attack.")
    assert [(e.text, e._.kb_ents[0][0], e._.context) for e in doc.ents] == [
        ("stroke", "D900010", ["negated"]),
        ("heart attack", "D900009", []),
    ]


def test_the_pipe_links_the_entities_of_an_earlier_pipe(nlp):
    patterns = [{"label": "PROBLEM", "pattern": text} for text in ("mild hypotention", "stroke")]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    linker = nlp.add_pipe("ontosim", config={"ontologies": ["mesh"]})
    doc = nlp("Aspirin, mild hypotention and a stroke.")
    assert [(e.label_, e._.kb_ents[0][0]) for e in doc.ents] == [
        ("PROBLEM", "D900011"),
        ("PROBLEM", "D900010"),
    ]
    pytest.importorskip("scispacy")
    entity = linker.kb.cui_to_entity["D900009"]
    assert (entity.canonical_name, entity.types) == ("Myocardial Infarction", ["Diseases"])
    assert linker.kb.alias_to_cuis["Heart Attack"] == {"D900009"}
