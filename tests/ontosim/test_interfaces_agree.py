"""The same questions, put to Python, the command line and the service, get the same answers."""

import json
from dataclasses import asdict

import pytest
import requests

import ontosim
from tests import samples
from tests.conftest import Runner, serving

DENIED = ("She denies a heart attack", "She had a myocardial infarction")
OPTIONS = ("--mapper", "dictionary", "--ic", "counted")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """A store whose MeSH has its user's own information content."""
    folder = tmp_path_factory.mktemp("interfaces")
    store = samples.build_small_store(folder)
    counts = samples.write(folder / "counts.tsv", "term\tcount\nstroke\t40\nhypotension\t2\n")
    ontosim.add_ic("counted", counts, ontology="mesh", store=store)
    return store


@pytest.fixture(scope="module")
def store(path):
    return ontosim.open(path)


@pytest.fixture(scope="module")
def command(path):
    return lambda *arguments: Runner().json(*arguments, "--store", path)


@pytest.fixture(scope="module")
def route(path):
    with serving("--store", path, "--method", "com", *OPTIONS) as (address, _):

        def get(name, **query):
            answer = requests.get(f"{address}/v1/{name}", query, timeout=120)
            assert answer.ok, answer.text
            return answer.json()

        yield get


def as_json(value):
    return json.loads(json.dumps(value, default=asdict))


@pytest.mark.parametrize("method", ["jaccard", "ubsm", "com-lin"])
def test_sentences(method, store, command, route):
    scorer = store.scorer(method, mapper="dictionary", ic="counted")
    printed = command("sentences", *DENIED, "--method", method, "--explain", *OPTIONS)
    served = route("sentences", a=DENIED[0], b=DENIED[1], method=method, explain=True)
    assert scorer.score([DENIED])[0] == printed["scores"][method] == served["scores"][0]
    assert as_json(scorer.explain(*DENIED)) == printed["explanations"][method]
    assert served["explanations"] == [printed["explanations"][method]]
    conflicts = [conflict._asdict() for conflict in store.conflicts(*DENIED)]
    assert [conflict["kind"] for conflict in conflicts] == ["negation"]
    assert conflicts == printed["conflicts"] == served["conflicts"][0]


def test_a_notice_comes_with_the_answer(store, route):
    notice = "wordnet has no information content 'counted', so it uses seco."
    assert notice in store.scorer("com-lin", ic="counted", mapper="dictionary").notices
    assert notice in route("sentences", a="dog", b="cat", method="com-lin")["notices"]
    assert notice in route("concepts", a="dog", b="cat", ontology="wordnet")["notices"]


def test_concepts_under_the_servers_information_content(store, command, route):
    a, b = "stroke", "hypotension"
    score = store.ontology_for([a, b]).similarity(a, b, "lin", ic="counted")
    assert score != store["mesh"].similarity(a, b, "lin")
    assert (
        score == command("concepts", a, b, "--measure", "lin", "--ic", "counted")["scores"]["lin"]
    )
    assert [score] == route("concepts", a=a, b=b, measure="lin")["scores"]


def test_queries_on_one_term(store, command, route):
    nearest = as_json(store["mesh"].nearest("stroke", 3, "lin", ic="counted"))
    printed = command("nearest", "stroke", "-k", 3, "--measure", "lin", "--ic", "counted")
    assert len(nearest) == 3 and nearest == printed["nearest"]
    assert [nearest] == route("nearest", term="stroke", k=3, measure="lin")["concepts"]

    details = as_json(store["mesh"].lookup("stroke", ic="counted"))
    assert details == command("lookup", "stroke", "--ic", "counted")["concepts"]
    assert [details] == route("lookup", term="stroke")["concepts"]


def test_linking(store, command, route):
    (mentions,) = as_json(store.link([DENIED[0]], mapper="dictionary"))
    assert [mention["ids"] for mention in mentions] == [["D900009"]]
    assert mentions == command("link", DENIED[0], "--mapper", "dictionary")["mentions"]
    assert [mentions] == route("link", text=DENIED[0])["mentions"]


def test_without_a_store_conflicts_say_what_they_miss(run, tmp_path):
    result = run("sentences", *DENIED, "--method", "jaccard", "--store", tmp_path / "none")
    assert "synonyms" in result.stderr and not (tmp_path / "none").exists()
