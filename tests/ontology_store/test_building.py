import shutil
import sqlite3

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontosim
from ontology_store.reader import Database
from tests import samples

KNOTTED = {"root": [], "a": ["root", "c"], "b": ["a"], "c": ["b"], "d": ["d", "c"]}


def dropped_edges(folder):
    return Database(folder / "built.sqlite").ontologies["built"].dropped_edges()


def test_a_cycle_is_broken_where_it_keeps_the_way_to_the_root(built, tmp_path, caplog):
    ontology = built("obo", samples.obo(KNOTTED))
    assert dropped_edges(tmp_path) == [("a", "c"), ("d", "d")]
    assert "a -> c" in caplog.text
    assert ontology.similarity("d", "root") == 1 / 5


@given(
    st.dictionaries(
        st.sampled_from("abcdef"), st.lists(st.sampled_from("abcdef"), max_size=3), min_size=1
    )
)
def test_any_graph_becomes_acyclic_whatever_the_order_of_its_file(built, tmp_path, parents):
    forwards = built("obo", samples.obo(parents)).to_networkx()
    backwards = built("obo", samples.obo({id_: parents[id_][::-1] for id_ in reversed(parents)}))
    assert nx.is_directed_acyclic_graph(forwards)
    assert set(forwards.edges) == set(backwards.to_networkx().edges)
    original = nx.DiGraph(parents)
    assert all(nx.has_path(original, up, low) for low, up in dropped_edges(tmp_path))


def test_a_dangling_parent_is_kept_and_reported(built, caplog):
    ontology = built("obo", samples.obo({"a": ["X:1"], "b": ["X:1"]}))
    assert ontology.similarity("a", "b") == 1 / 3
    assert ontology.similarity("a", "X:1") == 1 / 2
    assert "dangling" in caplog.text


def chain(length):
    return samples.obo({f"n{n}": [f"n{n - 1}"] * (n > 0) for n in range(length)})


def test_a_very_deep_chain_loads_up_to_the_limit(built):
    assert built("obo", chain(3000)).similarity("n0", "n2999") == 1 / 3000
    with pytest.raises(ontosim.InputError, match="10,000 levels"):
        built("obo", chain(10_001))


def test_a_rebuild_replaces_one_ontology_and_keeps_the_rest(tmp_path):
    store = samples.build_small_store(tmp_path)
    ontosim.build("obo", samples.write(tmp_path / "new.obo", chain(2)), store=store, name="drugs")
    opened = ontosim.open(store)
    assert list(opened) == ["wordnet", "mesh", "genes", "drugs"]
    assert set(opened["drugs"].to_networkx()) == {"n0", "n1"}
    assert opened["mesh"].similarity("heart attack", "stroke") == 1 / 3
    assert sqlite3.connect(store).execute(
        "SELECT count(*) FROM name WHERE key = 'penam'"
    ).fetchone() == (0,)


def test_removing_an_ontology_gives_its_space_back(run, small_path, tmp_path):
    store = shutil.copy(small_path, tmp_path / "store")
    run("build", "obo", samples.write(tmp_path / "big.obo", chain(500)), "--store", store)
    assert store.stat().st_size > 2 * small_path.stat().st_size
    run("remove", "big", "--store", store)
    assert store.stat().st_size <= small_path.stat().st_size
    assert ontosim.open(store)["mesh"].similarity("heart attack", "stroke") == 1 / 3
    assert "Choose from: wordnet, mesh, genes, drugs" in run.fails(
        "remove", "big", "--store", store
    )


@pytest.mark.parametrize("content", [b"my notes, which are not a database", "sqlite"])
def test_another_file_is_never_overwritten_as_a_store(tmp_path, content):
    path = tmp_path / "precious"
    if content == "sqlite":
        sqlite3.connect(path, isolation_level=None).execute("CREATE TABLE mine (x)")
    else:
        path.write_bytes(content)
    before = path.read_bytes()
    with pytest.raises(ontosim.StoreError, match="not an ontosim store"):
        ontosim.build("obo", samples.write(tmp_path / "a.obo", chain(2)), store=path)
    assert path.read_bytes() == before


def test_open_never_creates_a_store(tmp_path):
    with pytest.raises(ontosim.StoreError, match="ontosim build starter"):
        ontosim.open(tmp_path / "none.sqlite")
    assert not list(tmp_path.iterdir())
