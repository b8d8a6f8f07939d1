"""What Linux can show of Windows' rules, network shares and stores that other programs hold."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import psutil
import pytest

import ontosim
from ontology_store.connection import read_only_uri
from tests import samples


@pytest.fixture
def store(small_path, tmp_path):
    return shutil.copy(small_path, tmp_path / "store.sqlite")


@pytest.fixture
def source(tmp_path):
    return samples.write(tmp_path / "new.obo", samples.obo({"a": [], "b": ["a"]}))


@pytest.fixture
def renaming_as_on_windows(monkeypatch):
    def replace(draft, target):
        if str(target) in {file.path for file in psutil.Process().open_files()}:
            raise PermissionError(13, "Access is denied")
        os.replace(draft, target)
        return target

    monkeypatch.setattr(Path, "replace", replace)


def test_no_command_renames_over_a_store_that_it_holds(run, store, source, renaming_as_on_windows):
    counts = samples.write(store.with_name("counts.tsv"), "term\tcount\nb\t3\n")
    names = samples.write(store.with_name("names.tsv"), "synonym\tid\nbee\tb\n")
    run("build", "obo", source, "--store", store)
    run("ic", "own", counts, "--in", "new", "--store", store)
    run("synonyms", names, "--in", "new", "--store", store)
    run("annotate", "sets", names, "--in", "new", "--store", store)
    run("remove", "drugs", "--store", store)
    assert ontosim.open(store)["new"].similarity("bee", "b", "lin", ic="own") == 1


def test_a_build_is_kept_beside_a_store_that_is_held(store, source, renaming_as_on_windows):
    before = store.read_bytes()
    with ontosim.open(store), pytest.raises(ontosim.OntosimError, match="has it open") as raised:
        ontosim.build("obo", source, store=store)
    (kept,) = store.parent.glob("store.new-*.sqlite")
    assert str(kept) in str(raised.value)
    assert list(ontosim.open(kept)) == ["wordnet", "mesh", "genes", "drugs", "new"]
    assert store.read_bytes() == before


def test_another_programs_unfinished_write_is_not_lost(store, source):
    with closing(sqlite3.connect(store)) as other:
        other.execute("UPDATE ontology SET version = 'mine'")
        with pytest.raises(ontosim.StoreError, match="Another program is writing"):
            ontosim.build("obo", source, store=store)
        other.commit()
    assert ontosim.open(store)["mesh"].version == "mine"


def test_a_locked_store_is_not_called_damaged(store):
    with closing(sqlite3.connect(store)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(ontosim.StoreError, match="Another program has locked"):
            ontosim.open(store)


def test_sqlite_takes_the_address_of_a_network_share(store):
    assert read_only_uri(PureWindowsPath("C:/a b/s.db")) == "file:///C:/a%20b/s.db?mode=ro"
    # Linux reads //tmp/folder as /tmp/folder, so the store can stand in for one on a share.
    address = read_only_uri(PureWindowsPath(f"/{store}"))
    assert address == f"file:///{store}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM ontology").fetchone() == (4,)
