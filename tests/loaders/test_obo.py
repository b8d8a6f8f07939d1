import gzip
import json
import random

import networkx as nx
import numpy as np
import pytest

import ontosim
from measures.concepts import MEASURES
from tests.reference import Reference

UNTIDY = r"""format-version: 1.2
date: some day in May
property_value: dcterms:license "CC0"
[Term]
id: X:1
name: top\, really ! a comment
is_obsolete: false
[Term]
id: X:2
name: child {source="someone! else"}
alt_id: X:20
exact_synonym: "wow! \"quoted\"" []
synonym: "no scope" []
xref: UMLS:C9000001 "a description"
xref: Some Book:page 3
is_a: X:1 {cardinality="1"} ! top
relationship: part_of X:3
made_up_tag: anything
[Typedef]
id: part_of
is_a: overlaps

[Term]
id: X:3
name: other
is_a: X:20
[Term]
id: X:4
name: obsolete twice
is_obsolete: true
replaced_by: X:5
[Term]
id: X:5
is_obsolete: true
replaced_by: X:3
[Term]
id: X:6
name: obsolete for good
is_obsolete: true
consider: X:2
[Term]
id: X:2
synonym: "from a second stanza" EXACT []
"""
IRI = "http://purl.obolibrary.org/obo/"
GRAPH = {
    "nodes": [
        {"id": f"{IRI}X_1", "lbl": "top", "type": "CLASS"},
        {
            "id": f"{IRI}X_2",
            "meta": {
                "synonyms": [{"pred": "hasExactSynonym", "val": "second"}],
                "basicPropertyValues": [{"pred": "oboInOwl#hasAlternativeId", "val": "X:20"}],
            },
        },
        {
            "id": f"{IRI}X_4",
            "meta": {
                "deprecated": True,
                "basicPropertyValues": [{"pred": f"{IRI}IAO_0100001", "val": f"{IRI}X_2"}],
            },
        },
        {"id": f"{IRI}RO_1", "lbl": "a property", "type": "PROPERTY"},
    ],
    "edges": [
        {"sub": f"{IRI}X_2", "pred": "is_a", "obj": f"{IRI}X_1"},
        {"sub": f"{IRI}X_3", "pred": "is_a", "obj": f"{IRI}X_1"},
        {"sub": f"{IRI}X_3", "pred": f"{IRI}BFO_0000050", "obj": f"{IRI}X_2"},
    ],
}


@pytest.mark.parametrize(
    "content", [UNTIDY, UNTIDY.replace("\n", "\r\n").encode("utf-8-sig")], ids=["lf", "windows"]
)
def test_an_untidy_file(built, content):
    ontology = built("obo", content)
    assert set(ontology.to_networkx().edges) == {("X:2", "X:1"), ("X:3", "X:2")}
    assert [ontology.lookup(id_)[0].name for id_ in ("X:1", "X:2")] == ["top, really", "child"]
    assert set(ontology.lookup("X:2")[0].synonyms) == {
        'wow! "quoted"',
        "no scope",
        "from a second stanza",
    }
    assert ontology.licence == "CC0"


def test_alternative_and_obsolete_ids_resolve(built):
    ontology = built("obo", UNTIDY)
    given = ["X:20", "x:2", "X_2", f"{IRI}X_2", "UMLS:C9000001", "X:4", "X:5", "X:6"]
    assert [ontology.lookup(id_)[0].id for id_ in given] == ["X:2"] * 5 + ["X:3"] * 2 + ["X:6"]
    assert ontology.lookup("X:6")[0].types == ["obsolete"]


def test_obo_graphs_json(built):
    ontology = built("obo", json.dumps({"graphs": [GRAPH]}))
    assert set(ontology.to_networkx().edges) == {("X:2", "X:1"), ("X:3", "X:1")}
    assert ontology.pairs(["second", "X:20", "X:4"], ["X:3"] * 3).tolist() == [1 / 3] * 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (UNTIDY + "[Term]\nid: X:7\nis_a: X:", "line 46: the file is cut off"),
        (UNTIDY + "[Term]\nname: nameless\n", "line 44: a .Term. needs exactly one id"),
        (UNTIDY[:-20], "line 43: a synonym needs"),
        ("term,parent\na,b\n", "line 1: expected 'tag: value'"),
        ("format-version: 1.2\n", "no OBO terms"),
        (json.dumps({"graphs": [GRAPH]})[:-9], "cut off"),
        ('{"graphs": [{"edges": [{"subj": "a"}]}]}', "not OBO Graphs"),
        ('{"graphs": ' + "[" * 200_000, "nested too deeply"),
    ],
    ids=range(8),
)
def test_bad_files_are_named(built, content, message):
    with pytest.raises(ontosim.InputError, match=f"input0.*{message}"):
        built("obo", content)


def test_a_missing_file_is_named(built, tmp_path):
    with pytest.raises(ontosim.InputError, match=r"gone\.obo does not exist"):
        built("obo", tmp_path / "gone.obo")


def live_terms(text):
    """The hierarchy by the plainest reading, which holds for these three files."""
    graph = nx.DiGraph()
    for stanza in text.split("\n\n"):
        if stanza.lstrip().startswith("[Term]") and "is_obsolete: true" not in stanza:
            fields = [line.split()[:2] for line in stanza.splitlines()]
            (id_,) = (field[1] for field in fields if field[:1] == ["id:"])
            graph.add_node(id_)
            graph.add_edges_from((id_, field[1]) for field in fields if field[:1] == ["is_a:"])
    return graph


@pytest.mark.parametrize("name", ["hp.obo.gz", "CL.obo", "goslim_generic.obo"])
def test_real_ontologies_equal_networkx(built, data, name):
    content = (data / "obo" / name).read_bytes()
    graph = live_terms((gzip.decompress(content) if name.endswith("gz") else content).decode())
    ontology, reference, chance = (
        built("obo", data / "obo" / name),
        Reference(graph),
        random.Random(0),
    )
    ids = sorted(graph)
    pairs = [chance.sample(ids, 2) for _ in range(200)]
    for measure in sorted(set(MEASURES) - {"wang"}):  # which follows part_of too
        expected = [reference.score(measure, a, b) for a, b in pairs]
        assert ontology.pairs(*zip(*pairs, strict=True), measure) == pytest.approx(expected)
    for measure in ("path", "lin"):
        query = pairs[0][0]
        scan = {id_: reference.score(measure, query, id_) for id_ in ids if id_ != query}
        nearest = ontology.nearest(query, 25, measure)
        assert [n.score for n in nearest] == pytest.approx(np.sort([*scan.values()])[::-1][:25])
        assert [n.score for n in nearest] == pytest.approx([scan.get(n.id, 0) for n in nearest])


def test_hpo_reads_as_fastobo_reads_it(built, data):
    fastobo = pytest.importorskip("fastobo")
    hpo = built("obo", data / "obo" / "hp.obo.gz")
    with gzip.open(data / "obo" / "hp.obo.gz") as file:
        terms = [frame for frame in fastobo.iter(file) if isinstance(frame, fastobo.term.TermFrame)]
    checked = 0
    for frame in random.Random(0).sample(terms, 300):
        if not any(clause.raw_tag() == "is_obsolete" for clause in frame):
            (ours,) = hpo.lookup(str(frame.id))
            names = {c.name for c in frame if c.raw_tag() == "name"}
            assert {ours.name, *ours.synonyms} == names | {
                c.synonym.desc for c in frame if c.raw_tag() == "synonym"
            }
            checked += 1
    assert checked > 250
