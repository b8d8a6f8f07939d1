"""Saved indexes, search over them, and the pairs that dedupe scores."""

import random
from pathlib import Path

import numpy as np
import pytest
import requests

import ontosim
from ontosim.retrieval import neighbours
from tests import samples

FILLER = [f"Sample {n} was stored in freezer {n % 7} for the assay." for n in range(150)]
OVERWEIGHT = "Overweight children were referred to a dietitian."
NOTES = f"note_id,score,text\n007,3,{OVERWEIGHT}\n008,4,\n009,5,She had a stroke last spring.\n"


@pytest.fixture
def saved(run, tmp_path):
    notes = samples.write(tmp_path / "notes.csv", NOTES)
    run("index", notes, "--columns", "text", "--output", path := tmp_path / "notes.index")
    notes.unlink()
    return path


def test_search_gives_the_rows_own_columns(run, saved):
    header, hit = run.table("search", "overweight", saved, "--method", "qgram", "-k", 1)
    assert header == ["line", "score", "text", "conflicts", "note_id", "score_2"]
    assert [hit[0], *hit[2:]] == ["2", OVERWEIGHT, "", "007", "3"]
    (result,) = run.json("search", "stroke", saved, "--method", "qgram", "-k", 1)["results"]
    assert (result["line"], result["row"]) == (4, {"note_id": "009", "score": "5"})


def test_an_index_is_added_to_and_takes_a_file_of_queries(run, saved, tmp_path):
    more = samples.write(tmp_path / "more.txt", "\n".join(FILLER))
    run("index", more, "--output", saved, "--add")
    assert "150 rows are in the index already" in run("index", more, "-o", saved, "--add").stderr
    queries = samples.write(tmp_path / "queries.txt", f"kids who are too heavy\n{FILLER[99]}\n")
    header, *rows = run.table("search", "--file", queries, saved, "--method", "pieces", "-k", 1)
    found = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(hit["file"], hit["line"], hit["note_id"]) for hit in found] == [
        ("notes.csv", "2", "007"),
        ("more.txt", "100", ""),
    ]
    assert found[0]["query"] == "kids who are too heavy"


def test_words_concepts_and_vectors_each_give_candidates(small):
    wanted = {
        "zq9x": "Lot zq9x was opened.",
        "heart attack": "Admitted with myocardial infarction.",
        "kids who are too heavy": OVERWEIGHT,
    }
    index = small.index([*FILLER, "", *wanted.values()])
    for query, text in wanted.items():
        assert list(index.candidates(query, 1).values()) == [text]


def test_adding_in_parts_equals_indexing_at_once(small, tmp_path):
    small.index(FILLER).save(tmp_path / "whole")
    small.index(FILLER[:60]).save(tmp_path / "parts")
    index = small.index(tmp_path / "parts")
    index.add(FILLER[60:])
    index.save(tmp_path / "parts")
    assert (tmp_path / "parts").read_bytes() == (tmp_path / "whole").read_bytes()
    assert small.search(FILLER[120], index, "qgram", k=1) == [(120, 1.0)]
    assert index.row(-1).text == FILLER[-1]


def test_an_empty_index_finds_nothing(small, tmp_path):
    small.index([]).save(tmp_path / "empty")
    assert small.search("stroke", small.index(tmp_path / "empty"), "qgram") == []


def test_an_index_from_another_store_is_read_again_with_a_notice(saved, built, tmp_path):
    built("obo", samples.obo({"a": []}))
    other = ontosim.open(tmp_path / "built.sqlite")
    index = other.index(saved)
    assert "another version of" in index.notices[0]
    assert other.search("stroke", index, "qgram", k=1, candidates=1)[0].position == 1


def test_newer_damaged_and_wrong_files_are_refused(run, saved, tmp_path):
    whole = saved.read_bytes()
    for changed, cause in [
        (whole.replace(b'"version": 1', b'"version": 9'), "Upgrade ontosim"),
        (whole[: len(whole) // 2], "cut off or damaged"),
        (whole.replace(b"dietitian", b"dietician"), "cut off or damaged"),
    ]:
        saved.write_bytes(changed)
        assert cause in run.fails("search", "stroke", saved, "--method", "qgram")
    notes = samples.write(tmp_path / "notes.txt", "Some text.")
    other = samples.write(tmp_path / "other.txt", "More text.")
    assert "not an index" in run.fails("index", notes, "--output", other, "--add")
    assert "would destroy" in run.fails("index", notes, "--output", notes)
    assert "would destroy" in run.fails("search", "text", notes, "--output", notes)
    assert (notes.read_text(), other.read_text()) == ("Some text.", "More text.")


def test_an_index_of_format_1_opens(small):
    index = small.index(Path(samples.__file__).parent / "fixtures" / "index_1" / "notes.index")
    (hit,) = small.search("stroke", index, "qgram", k=1, candidates=1)
    assert index.row(hit.position).cells == {"note_id": "009", "score": "5"}


@pytest.mark.parametrize("most_whole", [100, 10_000])
def test_near_pairs_hold_each_planted_paraphrase(monkeypatch, most_whole):
    monkeypatch.setattr(neighbours, "MOST_COMPARED_WHOLE", most_whole)
    monkeypatch.setattr(neighbours, "CLUSTER_SIZE", 40)
    chance = random.Random(0)
    words = [
        "liver",
        "fever",
        "rash",
        "aspirin",
        "wrist",
        "insulin",
        "cough",
        "biopsy",
        "mouse",
        "tumour",
        "nurse",
        "sleep",
    ]
    words += [
        "oxygen",
        "lumbar",
        "retina",
        "suture",
        "vaccine",
        "anxiety",
        "calcium",
        "asthma",
        "urine",
        "ulcer",
    ]
    texts = [" ".join(chance.sample(words, 5)) for _ in range(200)]
    pairs = neighbours.near_pairs(texts + [f"the {text} was seen" for text in texts], 0.9)
    assert {(n, n + 200) for n in range(200)} <= set(map(tuple, pairs.tolist()))
    assert (pairs[:, 0] < pairs[:, 1]).all() and len(pairs) < 400 * 30
    assert neighbours.near_pairs([], 0.9).shape == neighbours.near_pairs(["a"], 0.9).shape == (0, 2)


def test_the_routes(server):
    texts = [*FILLER[:3], OVERWEIGHT]
    vectors = requests.post(f"{server}/v1/embed", json={"texts": texts}).json()["vectors"]
    assert np.array(vectors) == pytest.approx(ontosim.scorer("pieces").embed(texts))
    body = {"query": "kids who are too heavy", "sentences": texts, "method": "pieces", "k": 1}
    (hit,) = requests.post(f"{server}/v1/search", json=body).json()["results"]
    assert (hit["position"], hit["text"]) == (3, OVERWEIGHT)
