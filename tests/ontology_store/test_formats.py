"""What format 2 holds, and how a store of format 1 becomes one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import ontosim
from measures.information import intrinsic
from ontology_store import rows, writer
from ontology_store.errors import InputError, StoreError
from ontology_store.reader import Database
from ontology_store.records import (
    AnnotationSet,
    Concept,
    CrossReference,
    Edge,
    Label,
    Match,
    Name,
    NameKind,
    Rank,
    UserName,
)

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "format_1" / "store.sqlite"
FORMAT_2 = FORMAT_1.parent.with_name("format_2") / "store.sqlite"
PLAIN = [
    Concept("D1", "Drugs"),
    Concept("D2", "Aspirin", [Name("ASA"), Name("Ecotrin", Rank.BORROWED)]),
    Edge("D2", "D1"),
    Edge("D2", "CHEBI:35481", "has_role", hierarchical=False),
]
DETAILED = [
    PLAIN[0],
    Concept(
        "D2",
        "Aspirin",
        [
            Name("ASA", kind=NameKind.ABBREVIATION, term_type="AB"),
            Name("Ecotrin", Rank.BORROWED, NameKind.BRAND),
        ],
        definition="A salicylate.",
    ),
    *PLAIN[2:],
    Label("CHEBI:35481", "non-narcotic analgesic"),
    CrossReference("D2", "CHEBI:15365"),
    CrossReference("D2", "ATC:N02BA", Match.BROADER),
]


def stored(path, records):
    with writer.editing(path) as editor:
        editor.put_ontology("new", records, intrinsic)
    return Database(path).ontologies["new"]


def tables(path):
    with closing(sqlite3.connect(path)) as file:
        names = [name for (name,) in file.execute("SELECT name FROM sqlite_master ORDER BY name")]
        query = 'SELECT name, type, "notnull", pk FROM pragma_table_info(?)'
        columns = {name: file.execute(query, [name]).fetchall() for name in names}
        return file.execute("PRAGMA user_version").fetchone(), columns


def contents(path):
    return {
        name: (
            o.describe(),
            o.cache_key,
            list(o.names()),
            o.definitions(range(99)),
            o.find_xrefs(["x"]),
        )
        for name, o in Database(path).ontologies.items()
    }


def test_details_come_back_as_they_went_in(tmp_path):
    ontology = stored(tmp_path / "store", DETAILED)
    assert [(n.text, n.kind, n.term_type) for n in ontology.names_of(1)] == [
        ("Aspirin", "preferred", ""),
        ("ASA", "abbreviation", "AB"),
        ("Ecotrin", "brand", ""),
    ]
    assert ontology.definitions([0, 1]) == {1: "A salicylate."}
    assert ontology.xrefs_of([1]) == [(1, "ATC:N02BA", "broader"), (1, "CHEBI:15365", "exact")]
    assert ontology.find_xrefs(["CHEBI:15365"]) == [(1, "CHEBI:15365", "exact")]
    role, parent = ("D2", "has_role", "CHEBI:35481", False), ("D2", "is_a", "D1", True)
    assert ontology.relations_from(["D2"]) == [role, parent]
    assert ontology.relations_to(["D1"]) == [parent]
    assert ontology.relations_named(["has_role"]) == [role]
    assert ontology.relation_counts(hierarchical=False) == {"has_role": 1}
    assert ontology.labels(["D1", "CHEBI:35481", "x"]) == {
        "D1": "Drugs",
        "CHEBI:35481": "non-narcotic analgesic",
    }


def test_details_change_the_cache_key_and_not_the_fingerprint(tmp_path):
    plain, detailed = stored(tmp_path / "a", PLAIN), stored(tmp_path / "b", DETAILED)
    assert plain.fingerprint == detailed.fingerprint
    assert plain.cache_key != detailed.cache_key


@pytest.mark.parametrize("batch", [7_000, 1_000_000])
def test_the_fingerprint_is_that_of_the_first_release_at_any_batch_size(
    tmp_path, monkeypatch, batch
):
    monkeypatch.setattr(rows, "BATCH_ROWS", batch)
    records = [Concept(f"C{n}", f"é{n}", [Name(f"{n}.{i}") for i in range(60)]) for n in range(999)]
    records += [Edge(f"C{n}", f"C{n // 2}") for n in range(1, 999)]
    assert stored(tmp_path / "store", records).fingerprint == "636af9d924e42853"  # from 0.1.0


def test_annotations_and_users_names_outlast_a_rebuild_but_not_a_removal(tmp_path):
    path, sets = tmp_path / "store", [AnnotationSet("P1", "Ann", ["D2"], [0.5], ["D1"])]
    before = stored(path, PLAIN)
    with writer.editing(path) as editor:
        editor.put_annotations(before.fingerprint, "new", "patients", sets)
        editor.put_user_names(before.fingerprint, "new", [UserName("The Usual", "D2")])
    assert Database(path).ontologies["new"].cache_key != before.cache_key

    rebuilt = stored(path, PLAIN[::-1])
    own = (0, "The Usual", Rank.SYNONYM, "user", "", "")
    assert rebuilt.annotations("patients") == sets
    assert rebuilt.find_names(["the usual"]) == {"the usual": [own]}
    assert rebuilt.concepts_named(["the usual"]) == {"the usual": [0]}
    assert rebuilt.names_starting("the", 5) == rebuilt.names_of(0)[-1:] == [own]
    assert own in rebuilt.names()
    with pytest.raises(StoreError, match="rebuilt meanwhile"), writer.editing(path) as editor:
        editor.put_user_names(before.fingerprint, "new", [])

    with writer.editing(path) as editor:
        editor.remove_ontology("new")
    again = stored(path, PLAIN)
    assert not again.user_names
    with pytest.raises(InputError, match="Unknown annotations"):
        again.annotations("patients")


def test_reading_format_1_writes_nothing(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path / "store")
    names = Database(path).ontologies["wordnet"].find_names(["dog", "hound", "mice"])
    kinds = {key: rows[0].kind for key, rows in names.items()}
    assert kinds == {"dog": "preferred", "hound": "exact", "mice": "inflection"}
    assert path.read_bytes() == FORMAT_1.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_the_first_write_brings_format_1_to_the_present_tables_and_loses_nothing(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path / "store")
    stored(path, DETAILED)
    stored(tmp_path / "fresh", DETAILED)
    assert tables(path) == tables(tmp_path / "fresh")
    assert contents(path) == contents(FORMAT_1) | contents(tmp_path / "fresh")
    assert [o.built_in_format_1 for o in Database(path).ontologies.values()] == [*[True] * 4, False]


def test_a_store_of_format_2_opens_whole():
    ontologies = Database(FORMAT_2).ontologies
    new = ontologies["new"]
    assert list(ontologies) == ["wordnet", "mesh", "genes", "drugs", "new"]
    assert {name.text: name.kind for name in new.names_of(1)} == {
        "Aspirin": "preferred",
        "ASA": "abbreviation",
        "Ecotrin": "brand",
        "The Usual": "user",
    }
    assert new.definitions([1]) == {1: "A salicylate."}
    assert new.find_xrefs(["ATC:N02BA"]) == [(1, "ATC:N02BA", "broader")]
    assert new.labels(["CHEBI:35481"]) == {"CHEBI:35481": "non-narcotic analgesic"}
    assert new.annotations("patients") == [("P1", "Ann", ["D2"], [0.5], ["D1"])]
    assert ontosim.open(FORMAT_2)["drugs"].similarity(
        "cephem", "ampicillin", "wup"
    ) == pytest.approx(2 / 3)


def test_a_change_to_the_tables_needs_a_new_format(small_path):
    assert tables(small_path) == tables(FORMAT_2)
