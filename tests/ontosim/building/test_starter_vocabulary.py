"""What the real starter set holds, and the catalogue's other ontologies."""

import bz2
import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from measure_starter import entry_terms

import ontosim
from loaders import catalogue
from loaders.starter.from_word_lists import own_table, read_pickle
from ontology_store.reader import Database
from ontology_store.records import name_key
from ontosim.support.locations import cache_folder


@pytest.fixture(scope="module")
def stored(starter_path):
    return Database(starter_path).ontologies


def test_wordnet_and_the_genes_are_as_the_first_release_built_them(stored):
    assert stored["wordnet"].fingerprint == "a41ff43db3a3f91b"
    assert stored["genes"].fingerprint == "44e0f4412127ec55"
    assert stored["wordnet"].dropped_edges() == [("inhibit.v.04", "restrain.v.01")]


def test_most_of_nlms_entry_terms_lead_to_its_descriptors(stored, data):
    outcomes = entry_terms(stored["mesh"], data / "mesh" / "descriptors2024.tsv.gz")
    assert outcomes["right"] > 0.93 * outcomes.total() and outcomes["wrong"] < 200


@pytest.mark.parametrize(
    ("text", "id_", "kind"),
    [
        ("lung cancer", "D008175", "exact"),
        ("Tylenol", "D000082", "exact"),  # the list's own id for it is that of Antipyretics
        ("Lipitor", "D000069059", "brand"),
        ("Advair", "D000068297", "exact"),
        ("T2DM", "D003924", "abbreviation"),
        ("underactive thyroid", "D007037", "lay"),
    ],
)
def test_borrowed_names(stored, text, id_, kind):
    (rows,) = stored["mesh"].find_names([name_key(text)]).values()
    assert [(stored["mesh"].concept(row.concept).id, row.kind) for row in rows] == [(id_, kind)]


@pytest.mark.parametrize(
    ("code", "id_", "match"),
    [
        ("I10", "D000075222", "exact"),
        ("I509", "D006333", "exact"),
        ("B55.1", "D016773", "exact"),
        ("E11.65", "D003924", "broader"),
        ("J96.01", "D012131", "broader"),
        ("S72.001A", "D005265", "broader"),
    ],
)
def test_codes_lead_to_mesh(stored, code, id_, match):
    (row,) = stored["icd10cm"].xrefs_of(stored["icd10cm"].find_ids([code])[code])
    assert (row.target, row.match) == (f"MESH:{id_}", match)


def test_definitions_are_borrowed(stored):
    mesh = stored["mesh"]
    (definition,) = mesh.definitions([mesh.concept_numbers["D005665"]]).values()  # furosemide
    assert "diuretic" in definition


def test_drugs_of_one_class_share_it(stored):
    def classes(id_):
        targets = [row.object for row in stored["mesh"].relations_from([id_])]
        return set(stored["mesh"].labels(targets).values())

    atorvastatin, simvastatin, lisinopril = map(classes, ("D000069059", "D019821", "D017706"))
    assert {"statin", "anticholesteremic drug"} <= atorvastatin & simvastatin
    assert "antihypertensive agent" in lisinopril - atorvastatin


@pytest.mark.parametrize("table", ["drug_names.tsv", "icd10cm_to_mesh.tsv"])
def test_each_id_in_our_own_tables_has_the_name_beside_it(stored, table):
    names = {row["id"]: row["name"] for row in own_table(table)}
    assert stored["mesh"].labels(names) == names


def test_every_wheel_is_credited_and_named_for_offline_use():
    docs = Path(__file__).parents[3] / "docs"
    for wheel in catalogue.STARTER_WHEELS:
        assert f"`{wheel.project}`" in (docs / "credits.md").read_text()
        assert wheel.requirement in (docs / "ontologies.md").read_text()


def test_a_word_list_can_hold_nothing_but_data():
    with pytest.raises(pickle.UnpicklingError, match="not plain data"):
        read_pickle(bz2.compress(pickle.dumps(Path("a"))))


def test_an_old_starter_set_is_told_what_rebuilding_adds(run, small_path, tmp_path):
    store = shutil.copy(small_path, tmp_path / "store")
    assert run("info", "--store", store).stderr == ""
    source = "MeSH from INDRA 1.24.0, with names from its cross-references and from WordNet"
    with closing(sqlite3.connect(store, isolation_level=None)) as connection:
        connection.execute("UPDATE ontology SET source = ? WHERE name = 'mesh'", [source])
    assert "'ontosim build starter' would add" in run("info", "--store", store).stderr


@pytest.fixture
def new_store(starter_path, tmp_path):
    if not (cache_folder() / "downloads" / catalogue.INDRA.file_name).exists():
        pytest.skip("needs the starter set's wheels in ONTOSIM_CACHE")
    return tmp_path / "store"


def test_adding_an_ontology_from_one_of_indras_lists(run, new_store):
    run("add", "doid", "--store", new_store)
    (found,) = ontosim.open(new_store)["doid"].lookup("MESH:D016738")
    assert (found.name, [parent.id for parent in found.parents]) == (
        "Alagille syndrome",
        ["DOID:409"],
    )


def test_hpo_comes_with_its_diseases(run, new_store):
    run("add", "hpo", "--store", new_store)
    hpo = Database(new_store).ontologies["hpo"]
    assert list(hpo.annotation_counts) == ["omim", "orpha"]
    (marfan,) = (one for one in hpo.annotations("omim") if one.id == "OMIM:154700")
    assert "HP:0001166" in marfan.members  # arachnodactyly
