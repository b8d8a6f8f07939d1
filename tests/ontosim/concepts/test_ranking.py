import gzip
import json
import math
import shutil

import pytest

import ontosim
from ontosim.cli import matrices
from tests import samples

PARENTS = {"HP:1": [], "HP:2": ["HP:1"], "HP:3": ["HP:2"], "HP:4": ["HP:2"], "HP:5": ["HP:1"]}
NAMES = {
    "HP:1": ["all"],
    "HP:2": ["seizure"],
    "HP:3": ["focal seizure"],
    "HP:4": ["absence"],
    "HP:5": ["rash"],
}
HPOA_HEADER = "#version: 1\ndatabase_id\tdisease_name\tqualifier\thpo_id\treference\tevidence\tonset\tfrequency\tsex\tmodifier\taspect\tbiocuration\n"
HPOA = HPOA_HEADER + "".join(
    f"{disease}\t{name}\t{qualifier}\t{term}\tPMID:1\tPCS\t\t{frequency}\t\t\t{aspect}\tx\n"
    for disease, name, qualifier, term, frequency, aspect in [
        ("OMIM:1", "Fits", "", "HP:3", "3/7", "P"),
        ("OMIM:1", "Fits", "NOT", "HP:5", "", "P"),
        ("OMIM:2", "Fits, spots", "", "HP:4", "0/2", "P"),
        ("OMIM:2", "Fits, spots", "", "HP:4", "10%", "P"),
        ("OMIM:2", "Fits, spots", "", "HP:5", "", "P"),
        ("OMIM:3", "Spots", "", "HP:5", "", "P"),
        ("OMIM:3", "Spots", "", "HP:3", "0/12", "P"),
        ("OMIM:3", "Spots", "", "HP:4", "", "I"),
    ]
)
DISEASES = {"OMIM:1": ["HP:3"], "OMIM:2": ["HP:4", "HP:5"], "OMIM:3": ["HP:5"]}
PHENOPACKET = {
    "id": "case 1",
    "phenotypicFeatures": [{"type": {"id": "HP:3"}}, {"type": {"id": "HP:5"}, "excluded": True}],
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranking")
    store = folder / "store.sqlite"
    ontosim.build("obo", samples.write(folder / "hp.obo", samples.obo(PARENTS, NAMES)), store=store)
    ontosim.annotate("omim", samples.write(folder / "a.hpoa", HPOA), ontology="hp", store=store)
    return store


@pytest.fixture
def copy(path, tmp_path):
    return shutil.copy(path, tmp_path)


@pytest.fixture
def rank_file(run, path, tmp_path):
    def rank(content, name="input"):
        file = samples.write(tmp_path / name, content)
        printed = run("rank", "--file", file, "--against", "omim", "--json", "--store", path).stdout
        return [json.loads(line) for line in printed.splitlines()]

    return rank


@pytest.mark.parametrize(
    "saved",
    [
        HPOA.encode(),
        HPOA.replace("\n", "\r\n").encode("utf-16"),
        gzip.compress(HPOA.encode("utf-8-sig")),
        HPOA.removeprefix(HPOA_HEADER).replace("Fits, spots", '"Fits, spots"').encode(),
    ],
    ids=["plain", "utf-16", "gzip", "no header"],
)
def test_hpoa_honours_not_and_a_frequency_of_none(saved, tmp_path):
    assert ontosim.read_sets(samples.write(tmp_path / "input", saved)) == DISEASES


def test_hpoa_with_its_columns_moved_is_read_and_with_commas_is_refused(tmp_path):
    moved = "\n".join("\t".join(line.split("\t")[::-1]) for line in HPOA.splitlines())
    assert ontosim.read_sets(samples.write(tmp_path / "input", moved)) == DISEASES
    with pytest.raises(ontosim.InputError, match="has tabs between them"):
        ontosim.read_sets(samples.write(tmp_path / "input", HPOA.replace("\t", ",")))


def test_gaf_honours_not_and_no_data(tmp_path):
    rows = [("P1", "enables", 1, "IDA"), ("P1", "NOT|enables", 2, "IDA"), ("P2", "", 3, "ND")]
    gaf = "!gaf-version: 2.2\n" + "".join(
        f"UniProtKB\t{gene}\tSYM\t{qualifier}\tGO:{term}\tPMID:1\t{evidence}\t\tF\t\t\tprotein\ttaxon:1\t2020\tX\n"
        for gene, qualifier, term, evidence in rows
    )
    assert ontosim.read_sets(samples.write(tmp_path / "input", gaf)) == {"P1": ["GO:1"]}
    with pytest.raises(ontosim.InputError, match="line 5: too few columns"):
        ontosim.read_sets(samples.write(tmp_path / "input", gaf + "UniProtKB\tP3"))


def test_scores_and_matches_equal_a_calculation_by_hand(path):
    hp = ontosim.open(path)["hp"]
    # The sets that reach a node, and one for each node at or under it; the root has 3 + 5.
    seizure, focal, rash = (-math.log(count / 8) for count in (2 + 3, 1 + 1, 2 + 1))
    assert hp.lookup("seizure", ic="omim")[0].ic == pytest.approx(seizure)
    first, second, third = hp.rank(["focal seizure", "HP:3"], "omim")
    assert (first.id, first.name, first.score) == ("OMIM:1", "Fits", 1)
    assert second.score == pytest.approx(0.75 * seizure / focal + 0.25 * seizure / (focal + rash))
    ((term, match, share),) = [(m.term.name, m.match.name, m.score) for m in second.matches]
    assert (term, match, share) == ("focal seizure", "absence", pytest.approx(seizure / focal))
    assert (third.score, third.matches[0].match) == (0, None)


def test_the_table_shows_which_term_matched_which(run, path):
    rows = run.table("rank", "focal seizure; rash", "--against", "omim", "-k", 2, "--store", path)
    assert [row[1::3] for row in rows[1:]] == [
        ["OMIM:1", "focal seizure; rash: no match"],
        ["OMIM:2", "focal seizure ~ absence (0.34); rash"],
    ]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(PHENOPACKET, indent=2),
        json.dumps({"members": [PHENOPACKET]}),
        json.dumps({"proband": PHENOPACKET, "relatives": []}),
        "patient\tterms\np1\tHP:3\n",
        "focal seizure\n",
        "HP:3\tfocal seizure\n",
    ],
)
def test_each_kind_of_file_gives_the_ranking_of_its_terms(run, path, rank_file, content):
    typed = run.json("rank", "HP:3", "--against", "omim", "--store", path)
    assert [one["ranking"] for one in rank_file(content)] == [typed["ranking"]]


def test_a_line_of_ids_loses_none(rank_file):
    (one,) = rank_file("HP:3;HP:5\n")
    assert [m["term"]["id"] for m in one["ranking"][0]["matches"]] == ["HP:3", "HP:5"]


def test_unknown_terms_in_a_file_are_listed_and_the_rest_go_on(run, path, rank_file, tmp_path):
    first, second = rank_file("patient\tterms\np1\tHP:5; HP:999\np2\tHP:998\n")
    assert (first["unknown"], first["ranking"][0]["id"]) == (["HP:999"], "OMIM:3")
    assert (second["query"], second["ranking"]) == ("p2", [])
    dropped = run.json("sets", "--file", tmp_path / "input", "--store", path)["dropped"]
    assert dropped == {"p1": ["HP:999"], "p2": ["HP:998"]}


def test_mistakes_name_the_fix(run, path, copy, tmp_path):
    assert "it has omim" in run.fails("rank", "rash", "--against", "orpha", "--store", path)
    assert "not in hp" in run.fails("rank", "HP:999", "--against", "omim", "--store", path)
    with pytest.raises(ontosim.InputError, match="No term of mine is in hp"):
        ontosim.annotate("mine", {"a": ["GO:1"]}, ontology="hp", store=copy)
    with pytest.raises(ontosim.InputError, match="is taken"):
        ontosim.annotate("seco", {"a": ["rash"]}, ontology="hp", store=copy)
    with pytest.raises(ontosim.InputError, match="needs a type with an id"):
        ontosim.read_sets(samples.write(tmp_path / "p.json", '{"phenotypicFeatures": [{}]}'))


def test_a_table_is_stored_with_a_notice_of_what_was_left_out(run, copy, tmp_path):
    table = samples.write(
        tmp_path / "ward.csv",
        "set,term,qualifier\nAnn,rash,\nAnn,seizure,NOT\nAnn,HP:999,\nBo,absence,\n",
    )
    assert "'HP:999'" in run("annotate", "ward", table, "--in", "hp", "--store", copy).stderr
    assert [one.id for one in ontosim.open(copy)["hp"].rank(["seizure"], "ward")] == ["Bo", "Ann"]


def test_sets_reads_hpoa_or_names_the_right_command(run, path, tmp_path, monkeypatch):
    file = samples.write(tmp_path / "phenotype.hpoa", HPOA)
    printed = run.json("sets", "--file", file, "--store", path)
    assert printed["sets"] == list(DISEASES)
    assert printed["scores"] == ontosim.open(path)["hp"].sets(list(DISEASES.values())).tolist()
    monkeypatch.setattr(matrices, "MAX_ANNOTATED_SETS", 2)
    assert "ontosim annotate" in run.fails("sets", "--file", file, "--store", path)


def test_a_row_of_totals_is_no_term(run, copy, tmp_path):
    counts = samples.write(tmp_path / "counts.csv", "term,count\nrash,3\nabsence,2\nAll,5\n")
    assert "line 4 is the total" in run("ic", "n", counts, "--in", "hp", "--store", copy).stderr
    ic = ontosim.open(copy)["hp"].lookup("rash", ic="n")[0].ic
    assert ic == pytest.approx(-math.log((3 + 1) / (5 + 5)))
