import json
import random
from pathlib import Path

import networkx as nx
import pytest

import ontosim
from tests import samples

CELLS = """format-version: 1.2
data-version: 7

[Term]
id: C:1
name: cell

[Term]
id: C:2
name: neuron
def: "A cell that <fires> & rests." []
synonym: "nerve cell" EXACT []
is_a: C:1
xref: MESH:D900006 {source="MONDO:equivalentTo"}
xref: UMLS:C0000001 {source="MONDO:equivalentTo"}

[Term]
id: C:3
name: motor neuron
is_a: C:2
xref: MESH:D900003 {source="MONDO:relatedTo"}

[Term]
id: C:4
name: axon
relationship: part_of C:2
"""
OTHER = """[Term]
id: X:1
name: neurone
xref: UMLS:C0000001 {source="MONDO:equivalentTo"}
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    path = folder / "store.sqlite"
    ontosim.build("mesh", samples.write(folder / "desc.xml", samples.mesh_xml()), store=path)
    for name, text in [("cells", CELLS), ("other", OTHER)]:
        ontosim.build("obo", samples.write(folder / f"{name}.obo", text), store=path)
    return ontosim.open(path)


def read_is_a(path):
    """With fastobo's parser, into networkx, with edges from child to parent."""
    import gzip

    fastobo = pytest.importorskip("fastobo")
    graph = nx.DiGraph()
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        text = file.read().decode()
    # Only the clauses that matter here, since fastobo refuses the old file's other ones.
    tags = ("[", "id:", "is_a:", "is_obsolete:")
    for frame in fastobo.loads("".join(t for t in text.splitlines(True) if t.startswith(tags))):
        clauses = [(clause.raw_tag(), clause.raw_value()) for clause in frame]
        if isinstance(frame, fastobo.term.TermFrame) and ("is_obsolete", "true") not in clauses:
            graph.add_node(str(frame.id))
            graph.add_edges_from((str(frame.id), up) for tag, up in clauses if tag == "is_a")
    return graph


@pytest.mark.parametrize("name", ["hp.obo.gz", "goslim_generic.obo", "CL.obo"])
def test_the_queries_equal_networkx(built, data, name):
    ontology, graph = built("obo", data / "obo" / name), read_is_a(data / "obo" / name)
    chance, ids = random.Random(0), sorted(graph)
    for id_ in chance.sample(ids, 140):
        up = nx.single_source_shortest_path_length(graph, id_)
        down = nx.single_source_shortest_path_length(graph.reverse(copy=False), id_)
        assert {r.id: r.distance for r in ontology.ancestors(id_)} | {id_: 0} == up
        assert {r.id: r.distance for r in ontology.descendants(id_)} | {id_: 0} == down
        for other in (chance.choice(sorted(up)), chance.choice(sorted(down)), chance.choice(ids)):
            assert ontology.is_a(id_, other) == (other in up)


def test_mesh_has_no_false_ancestors_and_no_headings(run, small):
    # Eye is under both Face and Sense Organs, but Eyebrows is under only the first of its places.
    rows = run.table("ancestors", "eyebrows")[1:]
    assert [row[1:] for row in rows] == [["Eye", "1"], ["Face", "2"], ["Body Regions", "3"]]
    below = run.json("descendants", "sense organs")["descendants"]
    assert [(one["name"], one["distance"]) for one in below] == [("Eye", 1), ("Retina", 2)]
    assert run("is-a", "retina", "sense organs").stdout == "yes\n"
    assert run("is-a", "eyebrows", "sense organs").stdout == "no\n"
    assert small["mesh"].ancestors("female") == []


def test_definition_and_relations_in_both_directions(store, run):
    (neuron,), (axon,) = store["cells"].lookup("neuron"), store["cells"].lookup("axon")
    assert neuron.definition == "A cell that <fires> & rests."
    assert [(r.relation, r.name, r.inverse) for r in neuron.relations] == [
        ("part_of", "axon", True)
    ]
    assert [(r.relation, r.id, r.inverse) for r in axon.relations] == [("part_of", "C:2", False)]
    assert "part_of: neuron (C:2)" in run("lookup", "axon", "--store", store.path).stdout


def test_cross_references_lead_both_ways_and_through_a_shared_id(store):
    def references(ontology, term):
        found = store[ontology].lookup(term)[0].cross_references
        return {one.id: (one.ontology, one.exact) for one in found}

    assert references("cells", "neuron") == {
        "MESH:D900006": ("mesh", True),
        "X:1": ("other", True),
        "UMLS:C0000001": (None, True),
    }
    assert references("cells", "motor neuron") == {"MESH:D900003": ("mesh", False)}
    assert references("mesh", "retina") == {"C:2": ("cells", True)}
    assert references("mesh", "eye") == {"C:3": ("cells", False)}


def test_an_icd_code_leads_to_mesh(starter):
    (found,) = starter["icd10cm"].lookup("E11.9")
    assert ("MESH:D003924", False) in [(one.id, one.exact) for one in found.cross_references]


def test_graphml_reads_in_networkx(store, tmp_path):
    ontosim.export("cells", tmp_path / "cells.graphml", store=store)
    graph = nx.read_graphml(tmp_path / "cells.graphml")
    assert graph.nodes["C:2"] == {"name": "neuron", "definition": "A cell that <fires> & rests."}
    assert sorted(graph.edges(data="relation")) == [
        ("C:2", "C:1", "is_a"),
        ("C:3", "C:2", "is_a"),
        ("C:4", "C:2", "part_of"),
    ]
    assert graph.graph["version"] == "7"


def test_obo_graphs_json_builds_the_same_ontology_again(store, built, tmp_path):
    ontosim.export("cells", tmp_path / "cells.json", store=store)
    assert len(json.loads((tmp_path / "cells.json").read_text())["graphs"][0]["nodes"]) == 4
    again = built("obo", tmp_path / "cells.json")
    for id_ in ("C:1", "C:2", "C:3", "C:4"):
        (old,), (new,) = store["cells"].lookup(id_), again.lookup(id_)
        for part in ("name", "synonyms", "definition", "parents", "children", "relations"):
            assert getattr(new, part) == getattr(old, part)


def test_a_branch_as_a_table_has_only_its_own_edges(run, tmp_path):
    run("export", "mesh", "--within", "sense organs", "--output", tmp_path / "branch.tsv")
    assert (tmp_path / "branch.tsv").read_text().splitlines() == [
        "subject\tsubject_name\trelation\tobject\tobject_name",
        "D900003\tEye\tis_a\tD900005\tSense Organs",
        "D900006\tRetina\tis_a\tD900003\tEye",
    ]


def test_export_refuses_an_unknown_ending_and_the_store_itself(run, store, tmp_path):
    assert ".graphml" in run.fails("export", "mesh", "--output", tmp_path / "mesh.owl")
    (link := tmp_path / "store.json").symlink_to(store.path)
    with pytest.raises(ontosim.InputError):
        ontosim.export("mesh", link, store=store)
    assert list(tmp_path.iterdir()) == [link]


def test_a_store_of_the_first_format_can_be_walked(tmp_path):
    old = ontosim.open(Path(__file__).parents[2] / "fixtures" / "format_1" / "store.sqlite")
    assert [one.name for one in old["mesh"].ancestors("retina")] == ["Eye", "Sense Organs"]
    assert old["mesh"].lookup("retina")[0].definition == ""
    assert "Build it again" in old["mesh"].notices(["related"])[0]
    ontosim.export("mesh", tmp_path / "mesh.graphml", store=old)
    assert nx.read_graphml(tmp_path / "mesh.graphml").has_edge("D900006", "D900003")
