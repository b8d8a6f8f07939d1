"""Relations, cross-references, definitions and kinds of name in OBO files."""

import json
from pathlib import Path

import pytest

import ontosim

CASES = Path(__file__).parent.parent / "fixtures" / "ontologies"
PARTS = """[Term]
id: X:1
name: body
[Term]
id: X:2
name: organ
is_a: X:1
[Term]
id: X:3
name: heart
def: "A \\"hollow\\" organ! It pumps." [PMID:1]
synonym: "ticker" EXACT layperson []
synonym: "HRT" RELATED abbreviation []
synonym: "chest organ" BROAD []
xref: MSH:D900001
xref: UMLS:C9000001
xref: SCTID:1 {source="MONDO:mondoIsNarrowerThanSource"}
is_a: X:2
[Term]
id: X:4
name: valve
xref: UMLS:C9000001
is_a: X:1
relationship: part_of X:3
relationship: develops_from Y:1
relationship: part_of X:2 {gci_relation="part_of", gci_filler="NCBITaxon:1"}
"""


@pytest.mark.parametrize(
    ("file", "a", "b", "score"),
    [
        ("conditional.obo", "T:2", "T:3", 1 / 3),
        ("replaced.obo", "T:1", "T:2", 1),
        ("iri.json", "EFO:0000001", "EFO:0000002", 1 / 2),
        ("iri.json", "http://www.ebi.ac.uk/efo/EFO_0000001", "EFO:0000002", 1 / 2),
        ("related_xref.obo", "MESH:D900001", "eczema", 1 / 3),
    ],
)
def test_files_that_are_easily_misread(built, file, a, b, score):
    assert built("obo", CASES / file).similarity(a, b) == score


def test_a_replacement_may_be_written_with_an_underscore(built):
    text = (CASES / "replaced.obo").read_text().replace("http://purl.obolibrary.org/obo/", "")
    assert built("obo", text).similarity("T:1", "T:2") == 1


def test_a_build_chooses_its_hierarchy_and_says_what_it_left_out(built, caplog):
    assert built("obo", PARTS).similarity("valve", "heart") == 1 / 4
    assert "part_of (1), develops_from (1)" in caplog.text
    assert "--hierarchy is_a,part_of" in caplog.text
    assert built("obo", PARTS, hierarchy="is_a, part_of").similarity("valve", "heart") == 1 / 2
    with pytest.raises(ontosim.InputError, match="develops_from, is_a, part_of"):
        built("obo", PARTS, hierarchy=["is_a", "partof"])
    with pytest.raises(ontosim.InputError, match="hierarchy of mesh cannot"):
        built("mesh", PARTS, hierarchy=["part_of"])


def test_details_are_kept(stored):
    ontology = stored("obo", PARTS)
    assert ontology.definitions(range(4)) == {2: 'A "hollow" organ! It pumps.'}
    assert {name.text: name.kind for name in ontology.names_of(2)} == {
        "heart": "preferred",
        "ticker": "lay",
        "HRT": "abbreviation",
        "chest organ": "broader",
    }
    assert sorted(ontology.relations_from(["X:4"])) == [
        ("X:4", "develops_from", "Y:1", False),
        ("X:4", "is_a", "X:1", True),
        ("X:4", "part_of", "X:3", False),
    ]
    assert {row.target: row.match for row in ontology.xrefs_of([2])} == {
        "MESH:D900001": "exact",
        "SNOMEDCT_US:1": "broader",
        "UMLS:C9000001": "related",  # two terms cite it, so it cannot be the same as both
    }


def test_json_keeps_the_same_details(stored):
    iri = "http://purl.obolibrary.org/obo/"
    related = {"basicPropertyValues": [{"pred": "oboInOwl#source", "val": "MONDO:relatedTo"}]}
    meta = {"definition": {"val": "A flap."}, "xrefs": [{"val": "MESH:D900001", "meta": related}]}
    nodes = [{"id": f"{iri}X_1", "meta": meta}, {"id": f"{iri}X_2"}]
    nodes.append({"id": f"{iri}RO_0002202", "lbl": "develops from", "type": "PROPERTY"})
    edges = [
        {"sub": f"{iri}X_1", "pred": f"{iri}{relation}", "obj": f"{iri}X_2"}
        for relation in ("BFO_0000050", "RO_0002202")
    ]
    ontology = stored("obo", json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]}))
    assert ontology.relation_counts(hierarchical=False) == {"develops_from": 1, "part_of": 1}
    assert ontology.definitions([0]) == {0: "A flap."}
    assert ontology.xrefs_of([0]) == [(0, "MESH:D900001", "related")]
    assert not ontology.find_ids(["D900001"])
