import math

import numpy as np
import pytest

import ontosim
from tests import samples


def test_an_unknown_term_is_an_error_that_suggests_names(small):
    with pytest.raises(ontosim.UnknownTermError) as raised:
        small["mesh"].similarity("myocardial infraction", "stroke")
    assert raised.value.suggestions[0] == "Myocardial Infarction"


def test_an_unknown_id_or_a_misspelt_option_never_gives_a_score(small):
    mesh = small["mesh"]
    with pytest.raises(ontosim.UnknownTermError):
        mesh.resolve(["D900099"], approximate=True)
    with pytest.raises(ontosim.InputError, match="Choose from: path, rada"):
        mesh.similarity("eye", "face", measure="linn")
    with pytest.raises(ontosim.InputError, match="seco, sanchez"):
        mesh.similarity("eye", "face", "lin", ic="brown")
    with pytest.raises(ontosim.InputError, match="not resolved in mesh"):
        mesh.pairs(small["drugs"].resolve(["penam"]), ["eye"])
    with pytest.raises(ontosim.InputError, match="1 and 2 terms"):
        mesh.pairs(["eye"], ["eye", "face"])
    with pytest.raises(KeyError, match="it has wordnet, mesh"):
        small["hpo"]


def test_a_large_batch_of_ids_and_names_resolves_as_a_small_one(small):
    terms = ["D900009", "MESH:D900010", " heart  attacks", "nothing at all", "eye"]
    few, many = (small["mesh"].resolve(terms * n, allow_unknown=True) for n in (1, 500))
    scores = small["mesh"].pairs(few, ["stroke"] * 5)
    assert np.array_equal(scores, [1 / 3, 1, 1 / 3, np.nan, 1 / 7], equal_nan=True)
    assert np.array_equal(
        small["mesh"].pairs(many, ["stroke"] * 2500), np.tile(scores, 500), equal_nan=True
    )


def test_an_acronym_and_a_word_stay_apart(small):
    assert [c.id for c in small["mesh"].lookup("AIDS")] == ["D900017"]
    assert [c.id for c in small["mesh"].lookup("aids")] == ["D900021"]


def test_lookup(run):
    (found,) = run.json("lookup", "beta-lactams")["concepts"]
    assert [[c["id"] for c in found[key]] for key in ("parents", "children")] == [
        ["antibiotic"],
        ["cephem", "penam"],
    ]
    assert (found["depth"], found["ic"]) == (3, pytest.approx(1 - math.log(4) / math.log(8)))
    assert "children: cephem (cephem); penam (penam)" in run("lookup", "beta-lactams").stdout


def test_nearest_with_filters(run):
    assert run.table("nearest", "penam", "-k", 3)[1:] == [
        [n, n, s]
        for n, s in [("beta-lactams", "0.5"), ("ampicillin", "0.5"), ("antibiotic", str(1 / 3))]
    ]
    assert [n["id"] for n in run.json("nearest", "penam", "--within", "protein")["nearest"]] == [
        "protein",
        "enzyme",
    ]
    drugs = run.json("nearest", "stroke", "--type", "Chemicals and Drugs")["nearest"]
    assert {n["name"] for n in drugs} == {"Analgesics", "Aspirin", "NF-kappa B"}


def test_concepts_picks_an_ontology_and_explains(run):
    answer = run.json(
        "concepts", "mice", "dogs", "--measure", "path", "--measure", "wup", "--explain"
    )
    assert (answer["ontology"], answer["scores"]) == ("wordnet", {"path": 1 / 4, "wup": 4 / 7})
    shown = run("concepts", "mice", "dogs", "--explain").stdout
    assert "mice: mouse (mouse.n.01), of 2 senses" in shown
    assert "mouse -> [animal] <- pet <- dog" in shown


def test_a_guess_is_always_stated(run, tmp_path):
    pytest.importorskip("scispacy")
    assert (
        "'hypotensive' was taken for Hypotension (D900011)"
        in run("concepts", "hypotensive", "stroke").stdout
    )
    assert run.json("concepts", "hypotensive", "stroke")["taken"]["hypotensive"]["id"] == "D900011"
    path = samples.write(tmp_path / "pairs.tsv", "term1\tterm2\nhypotensive\tstroke\n")
    assert "was taken for Hypotension" in run("concepts", "--file", path).stderr
    assert "Did you mean 'Hypotension'" in run.fails("concepts", "hypotensive", "stroke", "--exact")


def test_a_file_keeps_its_rows_and_leaves_a_cell_empty_for_an_unknown_term(run):
    text = "note\tterm1\tterm2\nx\tcephem\tpenam\ny\tqqq\tpenam\nz\t\tpenam\n"
    result = run(
        "concepts",
        "--file",
        "-",
        "--in",
        "drugs",
        "--measure",
        "rada",
        "--measure",
        "path",
        input=text,
    )
    assert result.stdout.splitlines() == [
        "note\tterm1\tterm2\trada\tpath",
        f"x\tcephem\tpenam\t7.0\t{1 / 3}",
        "y\tqqq\tpenam\t\t",
        "z\t\tpenam\t\t",
    ]
    assert "no score for 2 of 3 rows, the first on line 3" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "patient,code\np1,cephem\np2,penam\np1,enzyme\n",
        "code,patient\ncephem,p1\npenam,p2\nenzyme,p1\n",
        "p1\tcephem\tenzyme\np2\tpenam\n",
        'set,terms\np1,"cephem; enzyme"\np2,penam\n',
    ],
)
def test_sets_from_a_file(run, tmp_path, text):
    rows = run.table("sets", "--file", samples.write(tmp_path / "sets", text), "--measure", "path")
    assert rows[0] == ["set", "p1", "p2"]
    assert float(rows[1][2]) == pytest.approx(((1 / 3 + 1 / 6) / 2 + 1 / 3) / 2)
    assert run.json("sets", "cephem;enzyme", "penam", "--measure", "path")["scores"] == {
        "bma": float(rows[1][2])
    }


def test_matrix_as_a_table_and_a_heat_map(run, tmp_path):
    assert run.table("matrix", "penam", "ampicillin") == [
        ["term", "penam", "ampicillin"],
        ["penam", "1.0", "0.5"],
        ["ampicillin", "0.5", "1.0"],
    ]
    pytest.importorskip("matplotlib")
    run(
        "matrix",
        "--file",
        "-",
        "--plot",
        tmp_path / "map.png",
        input="penam\n$\\nonsense$\ncephem\n",
    )
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_information_content_from_counts_and_from_text(run, tmp_path):
    store = samples.build_small_store(tmp_path)
    counts = samples.write(
        tmp_path / "counts.csv", "term,count\ncephem,2\nampicillin,1\nenzyme,1\n"
    )
    text = samples.write(tmp_path / "notes.txt", "Cephems, a cephem and ampicillin.\nAn enzyme.\n")
    run("ic", "counted", counts, "--in", "drugs", "--store", store)
    run("--store", store, "ic", "read", text, "--text", "--in", "drugs", "--mapper", "dictionary")
    for name in ("counted", "read"):  # 3 counts and 4 nodes lie under beta-lactams, of 4 and 8
        assert ontosim.open(store)["drugs"].similarity(
            "cephem", "penam", "res", ic=name
        ) == pytest.approx(-math.log(7 / 12))
    assert run.json("info", "--store", store)["ontologies"]["drugs"]["ic"] == [
        "seco",
        "sanchez",
        "counted",
        "read",
    ]
    assert (
        "'counted' of drugs went with"
        in run("build", "obo", tmp_path / "drugs.obo", "--store", store).stderr
    )


def test_labels_cannot_send_commands_to_the_terminal(run, built, tmp_path):
    built("obo", samples.obo({"X:1": []}, {"X:1": ["red\x1b[31m"]}))
    assert "red\\x1b[31m" in run("lookup", "X:1", "--store", tmp_path / "built.sqlite").stdout
