import shutil

import pytest

import ontosim
from ontology_store.reader import Database
from tests import samples


@pytest.fixture
def store(small_path, tmp_path):
    return shutil.copy(small_path, tmp_path / "store.sqlite")


def saved(store):
    return dict(Database(store).ontologies["mesh"].saved_user_names)


@pytest.mark.parametrize(
    "table",
    [
        "synonym\tid\nCVA\tD900010\nthe big one\tMESH:D900009\n",
        "CVA,D900010\nthe big one,D900009\n",
        "abbr;meaning\nCVA;stroke\n the big  one ;Heart Attack\n",
        "note,Concept ID,Term\nx,D900010,CVA\ny,D900009,the big one\n",
    ],
)
def test_a_table_of_synonyms(run, store, tmp_path, table):
    run("synonyms", samples.write(tmp_path / "own.csv", table), "--store", store)
    assert saved(store) == {"CVA": "D900010", "the big one": "D900009"}
    assert ontosim.open(store)["mesh"].similarity("CVA", "the big one") == 1 / 3


def test_the_linker_sees_new_names_and_they_win(store):
    def linked(text):
        mentions = ontosim.open(store).link([text], mapper="dictionary")[0]
        return [mention.ids[0] for mention in mentions]

    assert (linked("brain event"), linked("AIDS")) == ([], ["D900017"])
    ontosim.add_synonyms({"brain event": "stroke", "AIDS": "D900021"}, store=store)
    assert (linked("brain event"), linked("AIDS")) == (["D900010"], ["D900021"])


def test_names_add_up_are_redefined_and_can_be_cleared(run, store):
    ontosim.add_synonyms({"AF": "D900010", "HTN": "D900012"}, store=store)
    ontosim.add_synonyms({"af": "D900024"}, store=store)
    assert saved(store) == {"af": "D900024", "HTN": "D900012"}
    run("synonyms", "--clear", "--in", "mesh", "--store", store)
    assert saved(store) == {}


@pytest.mark.parametrize(
    ("row", "message"),
    [("MI,hart attack", "line 3: 'hart attack' is not in mesh"), ("MI,", "line 3: a synonym and")],
)
def test_a_bad_row_stores_nothing(run, store, tmp_path, row, message):
    table = samples.write(tmp_path / "own.csv", f"synonym,concept\nCVA,stroke\n{row}\n")
    assert message in run.fails("synonyms", table, "--in", "mesh", "--store", store)
    assert saved(store) == {}


def test_a_rebuild_keeps_them_and_names_those_that_lost_their_concept(store, tmp_path, caplog):
    ontosim.add_synonyms({"CVA": "D900010", "AFL": "D900024"}, store=store)
    fewer = samples.write(tmp_path / "desc.xml", samples.mesh_xml(samples.DESCRIPTORS[:-1]))
    ontosim.build("mesh", fewer, store=store)
    assert "this build lacks: 1 (D900024)" in caplog.text
    assert ontosim.open(store)["mesh"].lookup("CVA")[0].id == "D900010"
