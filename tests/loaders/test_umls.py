import gzip
import io
import random
import zipfile
from pathlib import Path

import mesh_as_rrf as rrf
import networkx as nx
import pytest

import ontosim
from loaders.umls import metathesaurus
from ontology_store.records import Concept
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


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def full_release(release, tmp_path):
    """Split, gzipped tables in two .nlm archives, and the installer with its own copies."""
    first, second = {}, {"2025AB/META/MRSAT.RRF.gz": random.Random(0).randbytes(1 << 20)}
    for path in release.iterdir():
        content = b"\xef\xbb\xbf" + path.read_bytes()
        for suffix, part in (("ab", content[77:]), ("aa", content[:77])):  # cut within a line
            archive = first if path.name < "MRREL" else second
            archive[f"2025AB/META/{path.name}.{suffix}.gz"] = gzip.compress(part)
    installer = {f"config/2025AB/{name}.RRF": "other|rows|\n" for name in ("MRSAB", "MRSTY")}
    members = {"2025ab-1-meta.nlm": first, "2025ab-2-meta.nlm": second, "mmsys.zip": installer}
    path = tmp_path / "umls-2025AB-full.zip"
    path.write_bytes(zipped({f"2025AB-full/{name}": zipped(m) for name, m in members.items()}))
    return path


def test_the_full_release_gives_the_same_store_however_far_it_is_unpacked(
    built, release, full_release, tmp_path
):
    expected = built("umls", release)._stored.describe()
    assert built("umls", full_release)._stored.describe() == expected
    folder = tmp_path / "unpacked" / "2025AB-full"
    zipfile.ZipFile(full_release).extractall(folder.parent)
    assert built("umls", folder)._stored.describe() == expected
    zipfile.ZipFile(folder / "mmsys.zip").extractall(folder)
    assert built("umls", folder)._stored.describe() == expected


def test_the_full_release_is_inflated_once(full_release, monkeypatch):
    sizes = []

    class Counted(io.FileIO):
        def read(self, size=-1):
            sizes.append(len(data := super().read(size)))
            return data

    def open_counted(path, mode):
        return Counted(path) if path == full_release else io.FileIO(path)

    monkeypatch.setattr(Path, "open", open_counted)
    list(metathesaurus.load([full_release]))
    assert 0.9 < sum(sizes) / full_release.stat().st_size < 1.1


def test_two_releases_are_refused(built, release, full_release):
    with pytest.raises(ontosim.InputError, match="MRCONSO is here twice"):
        built("umls", release, full_release)


def with_atoms(release, *atoms):
    """Adds (concept number, source, term type, code, text, ...) rows, and gives the sources."""
    with (release / "MRCONSO.RRF").open("a", encoding="utf-8") as file:
        file.writelines(rrf.atom(rrf.cui(number), *rest) for number, *rest in atoms)
    return ["MSH", *{atom[1] for atom in atoms}]


def test_a_code_resolves_whatever_its_term_type(built, release):
    sources = with_atoms(
        release,
        (1, "RXNORM", "IN", "1191", "an ingredient"),
        (2, "ICD9CM", "HT", "250", "a category"),
        (3, "ICD9CM", "AB", "250.00", "a suppressed name", "S|PF|Y", "ENG", "Y"),
        (4, "HPO", "PT", "HP:0001250", "a phenotype"),
        (5, "HPO", "SY", "HP:0001250", "its synonym, which UMLS files elsewhere"),
        (6, "GO", "ET", "GO:0008150", "a process"),
        (7, "GO", "ET", "NOCODE", "a term with no code"),
    )
    umls = built("umls", release, sab=sources)
    codes = {
        "RXNORM:1191": 1,
        "ICD9CM:250": 2,
        "ICD9CM:250.00": 3,
        "HP:0001250": 4,
        "GO:0008150": 6,
    }
    for code, number in codes.items():
        assert [concept.id for concept in umls.lookup(code)] == [rrf.cui(number)]
    assert [concept.id for concept in umls.lookup("D900001")] == [rrf.cui(0)]  # not its PEP
    assert not umls._stored.find_ids(["GO:NOCODE", "GO:GO:0008150"])


def test_term_types_give_the_kinds_of_names(release):
    sources = with_atoms(
        release,
        (1, "NCI", "SY", "C1", "FCE", "S|PF|Y"),
        (1, "OMIM", "ACR", "1", "FCE", "S|PF|Y"),
        (1, "NCI", "BN", "C1", "Facex", "S|PF|Y"),
        (1, "CHV", "SY", "1", "mug", "S|PF|Y"),
        (1, "OMIM", "ET", "1", "front of head", "S|PF|Y"),
        (1, "MSH", "ET", "D900002", "visage", "S|PF|Y"),
    )
    (face,) = (r for r in metathesaurus.load([release], sources) if r[:2] == (rrf.cui(1), "Face"))
    names = {name.text: (name.kind, name.term_type, *name.sources) for name in face.synonyms}
    assert (
        names.items()
        >= {
            "Face": ("preferred", "MH", "MSH"),
            "FCE": ("abbreviation", "ACR", "NCI", "OMIM"),
            "Facex": ("brand", "BN", "NCI"),
            "mug": ("lay", "SY", "CHV"),
            "front of head": ("related", "ET", "OMIM"),
            "visage": ("exact", "ET", "MSH"),
        }.items()
    )


@pytest.mark.parametrize(
    ("language", "definition"), [("ENG", "As MeSH has it."), ("FRE", "En français.")]
)
def test_a_definition_comes_from_a_chosen_source_in_the_language(release, language, definition):
    records = metathesaurus.load([release], ["MSH", "MSHFRE"], language=language)
    defined = {r.id: r.definition for r in records if isinstance(r, Concept) and r.definition}
    assert defined == {rrf.cui(0): definition}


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
