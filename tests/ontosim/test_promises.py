"""Files and programs made for a release keep working. Add to the fixtures; never change them."""

import dataclasses
import inspect
import json
import math
import shutil
import sqlite3
from pathlib import Path

import click
import pytest

import ontosim
from ontosim.cli import cli
from ontosim.concepts import results
from ontosim.concepts.mapping import Candidate, TermMapping
from ontosim.concepts.mentions import Mention
from ontosim.concepts.ontology import Resolved
from ontosim.retrieval.dedupe import Duplicate
from ontosim.retrieval.index import SentenceIndex
from ontosim.retrieval.rows import IndexedRow
from ontosim.retrieval.search import Hit
from ontosim.sentences.scorer import Scores, SentenceScorer
from ontosim.statements.records import Conflict

FIXTURES = Path(__file__).parent.parent / "fixtures"
FORMAT_1 = FIXTURES / "format_1"


def test_a_store_of_format_1_opens_whole():
    store = ontosim.open(FORMAT_1 / "store.sqlite")
    assert list(store) == ["wordnet", "mesh", "genes", "drugs"]
    assert store["drugs"].similarity("cephem", "ampicillin", "wup") == pytest.approx(2 / 3)
    assert store["drugs"].similarity("cephem", "penam", "res", ic="counted") == pytest.approx(
        -math.log(7 / 12)
    )
    assert store["wordnet"].similarity("mice", "hound.n.01") == 1 / 4
    assert store["mesh"].lookup("heart attack")[0].types == ["Diseases"]


def test_models_of_format_1_give_the_scores_they_gave_when_saved():
    pytest.importorskip("gensim", reason="it has no wheel for Python 3.14")
    store, then = (
        ontosim.open(FORMAT_1 / "store.sqlite"),
        json.loads((FORMAT_1 / "scores.json").read_text()),
    )
    now = {name: store.scorer(FORMAT_1 / name).score([then["pair"]])[0] for name in then["scores"]}
    assert len(now) == 5 and now == pytest.approx(then["scores"], abs=1e-4)


def test_a_users_model_keeps_a_name_that_a_new_method_has(tmp_path, monkeypatch):
    pytest.importorskip("gensim", reason="it has no wheel for Python 3.14")
    then = json.loads((FORMAT_1 / "scores.json").read_text())
    monkeypatch.chdir(tmp_path)
    shutil.copy(FORMAT_1 / "doc2vec.model", "doc2vec")
    score = ontosim.scorer("doc2vec").score([then["pair"]])[0]
    assert score == pytest.approx(then["scores"]["doc2vec.model"], abs=1e-4)


def test_newer_and_damaged_files_are_refused(run, tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "copy")
    sqlite3.connect(folder / "store.sqlite", isolation_level=None).execute(
        "PRAGMA user_version = 99"
    )
    assert "format version 99, newer" in run.fails("info", "--store", folder / "store.sqlite")
    (folder / "a.obo").write_text("[Term]\nid: a\n")
    assert "format version 99, newer" in run.fails(
        "build", "obo", folder / "a.obo", "--store", folder / "store.sqlite"
    )
    for name in ("regression.json", "doc2vec.model"):
        whole = (folder / name).read_bytes()
        (folder / name).write_bytes(whole.replace(b'"version": 1', b'"version": 2', 1))
        assert "format version 2, newer" in run.fails(
            "sentences", "a", "b", "--method", folder / name
        )
        (folder / name).write_bytes(whole[:-20])
        assert "cut off or damaged" in run.fails("sentences", "a", "b", "--method", folder / name)


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    marks = {inspect.Parameter.KEYWORD_ONLY: "=", inspect.Parameter.VAR_POSITIONAL: "*"}
    return " ".join(p.name + marks.get(p.kind, "") for p in parameters if p.name != "self")


def public_surface():
    for name in ontosim.__all__:
        thing = getattr(ontosim, name)
        yield f"ontosim.{name} {signature(thing) if inspect.isfunction(thing) else ''}".strip()
    for kind in (ontosim.Store, ontosim.Ontology, Resolved, SentenceScorer, SentenceIndex):
        for name, member in vars(kind).items():
            if not name.startswith("_"):
                yield f"{kind.__name__}.{name} {signature(member) if inspect.isfunction(member) else ''}".strip()
    records = [kind for kind in vars(results).values() if dataclasses.is_dataclass(kind)]
    records += [Mention, Conflict, Hit, Candidate, TermMapping, Duplicate, IndexedRow, Scores]
    for kind in (*records, ontosim.Layout):
        fields = getattr(kind, "_fields", None) or [
            field.name for field in dataclasses.fields(kind)
        ]
        yield f"{kind.__name__}: {' '.join(fields)}"
    for name in cli.list_commands(context := click.Context(cli)):
        options = [p for p in cli.get_command(context, name).params if isinstance(p, click.Option)]
        yield f"ontosim {name} {' '.join(sorted(flag for p in options for flag in p.opts + p.secondary_opts))}"


def test_every_released_name_and_flag_is_still_there():
    """A signature or a list of fields may grow at its end, and a command may gain flags."""
    now = [line.split() for line in public_surface()]
    for line in (FIXTURES / "public_surface.txt").read_text().splitlines():
        then = line.split()
        if then[0] == "ontosim":
            assert any(words[:2] == then[:2] and set(then) <= set(words) for words in now), line
        else:
            assert then in [words[: len(then)] for words in now], line
