import gzip
import io
import random
import zipfile

import mesh_as_rrf as rrf
import networkx as nx
import pytest

import ontosim
from tests import samples
from tests.reference import Reference

DESCRIPTORS = [rrf.Descriptor(*row) for row in samples.DESCRIPTORS]


@pytest.fixture
def release(tmp_path):
    rrf.write_release(DESCRIPTORS, tmp_path / "META")
    return tmp_path / "META"


def parents(ontology, term):
    return [parent.id for parent in ontology.lookup(term)[0].parents]


def test_the_default_build(built, release):
    umls = built("umls", release)
    assert umls.version == "MSH2024, OMIM2024"
    assert [step.name for step in umls.explain("stroke", "Invented finding").path] == [
        "Stroke",
        "Vascular Diseases",
        "Diseases (category)",
        "Topical Descriptor",
        "MeSH Descriptors",
        "MeSH",
        "(root)",
        "OMIM",
        "INVENTED HEADING",
        "Invented finding",
    ]
    assert umls.similarity("INVENTED SYNDROME", "Invented finding") == 0
    assert umls.similarity("OMIM:999999", rrf.OMIM_DISEASE) == 1
    assert umls.lookup("UMLS:" + rrf.cui(8))[0].types == ["T047", "Disease or Syndrome"]
    assert umls.lookup("MESH:D900009")[0].id == rrf.cui(8)
    assert umls._stored.dropped_edges() == []


def test_the_heading_names_a_concept_that_has_no_preferred_row(built, release):
    assert built("umls", release).lookup(rrf.cui(20))[0].name == "Teaching Aids"


def test_non_preferred_and_supplementary_concepts_attach_to_their_descriptor(built, release):
    umls = built("umls", release)
    for n in (0, 10):  # one is broader than its heading, one narrower
        assert parents(umls, rrf.cui(n, 1)) == parents(umls, rrf.cui(n, 2)) == [rrf.cui(n)]
    assert umls.lookup('"narrow Body Regions')[0].id == rrf.cui(0, 1)


def test_only_a_merge_redirects_and_what_is_not_wanted_stays_out(built, release):
    umls = built("umls", release)
    assert umls.lookup(rrf.RETIRED)[0].name == "Face"
    unwanted = [
        rrf.DELETED,
        rrf.QUALIFIER,
        rrf.OTHER_SOURCE,
        "withdrawn Hypotension",
        "Hypotension en français",
    ]
    assert not umls.resolve(unwanted, allow_unknown=True).known.any()
    assert parents(umls, "Hypotension") == [rrf.cui(7)]


def test_other_sources_relations_and_languages(built, release):
    umls = built("umls", release, sab=["MSH", "NCI"], rel=["CHD"])
    assert parents(umls, "Hypotension") == [rrf.cui(7), rrf.OTHER_SOURCE]
    assert umls.lookup("NA")[0].id == rrf.OTHER_SOURCE
    assert built("umls", release, rel="PAR,RB")._stored.dropped_edges()
    french = built("umls", release, sab="MSH,MSHFRE", language="FRE")
    assert french.similarity("Hypotension en français", rrf.cui(9)) == 1 / 3


def test_split_gzipped_parts_in_nested_zips_give_the_same_store(built, release, tmp_path):
    expected = built("umls", release)._stored.fingerprint
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        for path in release.iterdir():
            content = b"\xef\xbb\xbf" + path.read_bytes()
            for suffix, part in (("ab", content[77:]), ("aa", content[:77])):  # cut within a line
                archive.writestr(f"2025AB/META/{path.name}.{suffix}.gz", gzip.compress(part))
    with zipfile.ZipFile(tmp_path / "umls-full.zip", "w") as archive:
        archive.writestr("2025AB-full/2025ab-1-meta.nlm", inner.getvalue())
    assert built("umls", tmp_path / "umls-full.zip")._stored.fingerprint == expected


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("MRREL.RRF", lambda b: b[:-20], "MRREL.RRF: the last line is cut off"),
        ("MRREL.RRF", lambda b: gzip.compress(b[:-40]), r"MRREL.RRF, line \d+: the row has"),
        (
            "MRCONSO.RRF",
            lambda b: b.replace(b"|Stroke|", b"|Str|oke|"),
            r"line \d+: the row has 19",
        ),
        ("MRCONSO.RRF", lambda b: b.replace(b"Stroke", b"Str\xf6ke"), "not UTF-8"),
        ("MRCONSO.RRF", lambda b: b"<!DOCTYPE html>\n<p>Log in", "HTML page"),
        ("MRCONSO.RRF", lambda b: b"cui,name\n", "line 1: the row has 0 fields"),
    ],
)
def test_damage_is_named(built, release, name, change, message):
    (release / name).write_bytes(change((release / name).read_bytes()))
    with pytest.raises(ontosim.InputError, match=message):
        built("umls", release)


def test_missing_files_and_empty_filters_are_named(built, release):
    with pytest.raises(ontosim.InputError, match="no usable ENG names from MESH"):
        built("umls", release, sab=["MESH"])
    (release / "MRREL.RRF").rename(release / "MRREL.RRF.ab")
    with pytest.raises(ontosim.InputError, match="lacks a part"):
        built("umls", release)
    (release / "MRREL.RRF.ab").unlink()
    with pytest.raises(ontosim.InputError, match="has no MRREL"):
        built("umls", release)


def test_real_mesh_as_rrf_equals_networkx(built, data, tmp_path):
    descriptors = rrf.read_descriptors(data / "mesh" / "descriptors2024.tsv.gz")
    rrf.write_release(descriptors, tmp_path / "META")
    umls = built("umls", tmp_path / "META")
    cuis = {d.id: rrf.cui(n) for n, d in enumerate(descriptors)}
    (dropped,) = umls._stored.dropped_edges()
    assert set(dropped) == {cuis["D015835"], cuis["D013285"]}  # the one cycle that MeSH 2024 has
    at = {number: cuis[d.id] for d in descriptors for number in d.tree_numbers}
    graph = nx.DiGraph((low, at.get(n.rpartition(".")[0], n[0])) for n, low in at.items())
    graph.remove_edge(*dropped)
    reference, chance = Reference(graph), random.Random(0)
    pairs = [chance.sample(sorted(set(at.values())), 2) for _ in range(200)]
    assert umls.pairs(*zip(*pairs, strict=True)) == pytest.approx(
        [reference.score("path", *p) for p in pairs]
    )
