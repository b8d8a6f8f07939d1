import math
from functools import cache

import mesh_as_rrf as rrf
import numpy as np
import pytest
from benchmark_concepts import nltk_wordnet

import ontosim
from concept_mapper.text.frequency import informativeness
from concept_mapper.text.words import content_words
from ontosim.sentences.citations import without_citations
from tests import samples


def score(store, method, a, b, **options):
    return store.scorer(method, mapper="dictionary", **options).score([(a, b)])[0]


def cosine(a, b):
    return np.dot(a, b) / math.hypot(*a) / math.hypot(*b)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("jaccard", 1 / 4),
        ("overlap", 1 / 2),
        ("block", 1 - 4 / 6),
        ("liblock", (1 / 3 + 1 / math.sqrt(6)) / 2),
        ("levenshtein", 1 - 7 / 11),  # "ab ab cd" and "ab efg hijk" share "ab " and a space
    ],
)
def test_string_measures_by_hand(method, expected):
    a, b = "The AB, ab of cd.", "ab efg hijk"
    assert ontosim.scorer(method).score([(a, b)])[0] == pytest.approx(expected)


def test_qgram_by_hand():
    # ##c #ca cat at# t## against ##c #ca cab ab# b##
    assert ontosim.scorer("qgram").score([("the Cat!", "cab")])[0] == pytest.approx(1 - 6 / 10)


def test_wbsm_by_hand(small):
    # Over dog, ran, zzz, cat, walked: dog and cat are siblings, as are run and walk.
    a, b = "The dog ran, zzz", "A cat walked"
    assert score(small, "wbsm-plain", a, b) == pytest.approx(
        cosine([1, 1, 1, 1 / 3, 1 / 3], [1 / 3, 1 / 3, 0, 1, 1])
    )
    assert score(small, "wbsm-plain", a, b, threshold=0.4) == 0
    weights = np.array([informativeness(word) for word in ("dog", "ran", "zzz", "cat", "walked")])
    expected = cosine(weights * [1, 1, 1, 1 / 3, 1 / 3], weights * [1 / 3, 1 / 3, 0, 1, 1])
    assert score(small, "wbsm", a, b) == pytest.approx(expected)
    assert score(small, "wbsm-wup-plain", "dog", "cat") == pytest.approx(
        cosine([1, 0.75], [0.75, 1])
    )


def test_ubsm_has_concepts_and_the_words_left_over(small):
    # Over infarction, aspirin, prevent, analgesics, often.
    a, b = "Aspirin prevents heart attacks", "Analgesics often prevented myocardial infarction"
    assert score(small, "ubsm-plain", a, b) == pytest.approx(
        cosine([1, 1, 1, 0.5, 0], [1, 0.5, 1, 1, 1])
    )


def test_com_is_a_weighted_mean_over_any_ontologies(small):
    a, b = "A dog had a stroke on penam", "The cat had a heart attack on cephem"
    wbsm, ubsm = score(small, "wbsm", a, b), score(small, "ubsm", a, b)
    drugs = score(small, "ubsm", a, b, ontologies=["drugs"])
    assert len({wbsm, ubsm, drugs}) == 3
    assert score(small, "com", a, b) == pytest.approx((wbsm + ubsm) / 2)
    weights = {"wordnet": 2, "ubsm": 1, "drugs": 1}
    assert score(small, "com", a, b, weights=weights) == pytest.approx(
        wbsm / 2 + ubsm / 4 + drugs / 4
    )


def test_ubsm_prefers_the_users_umls(tmp_path):
    store = samples.build_small_store(tmp_path)
    rrf.write_release([rrf.Descriptor(*row) for row in samples.DESCRIPTORS], tmp_path / "META")
    ontosim.build("umls", tmp_path / "META", store=store)
    reasons = ontosim.open(store).scorer("ubsm", mapper="dictionary").explain("stroke", "BRCA1")
    assert [side[0]["concepts"][0]["ontology"] for side in reasons["units"]] == ["umls", "genes"]


def test_alignment_uses_each_unit_once(small):
    reasons = small.scorer("align", mapper="dictionary").explain(
        "stroke, hypotension", "heart attack"
    )
    (match,) = reasons["matches"]
    weights = [[unit["weight"] for unit in side] for side in reasons["units"]]
    assert match["similarity"] == pytest.approx(1 / 3)
    assert reasons["score"] == pytest.approx(
        (max(weights[0]) + weights[1][0]) / 3 / sum(map(sum, weights))
    )


@pytest.mark.parametrize("method", ["ubsm", "ubsm-lin-plain", "wbsm"])
def test_an_explanation_adds_up_to_its_score(small, method):
    reasons = small.scorer(method, mapper="dictionary").explain(
        "Dogs with a stroke took aspirin and ran", "A cat with hypertension took analgesics, twice"
    )
    rows = []
    for side, letter in enumerate("ab"):
        for place, unit in enumerate(reasons["units"][side]):
            matches = [match for match in reasons["matches"] if match[letter] == place]
            assert bool(matches) != (place in reasons["unmatched"][side])
            if not (side and any(match["by"] == "same unit" for match in matches)):
                best = max((match["similarity"] for match in matches), default=0)
                rows.append(unit["weight"] * np.array([1, best][:: -1 if side else 1]))
    assert cosine(*np.array(rows).T) == pytest.approx(reasons["score"])


def test_the_explanation_in_a_terminal(run):
    shown = run(
        "sentences",
        "A stroke, no aspirin",
        "Heart attack and aspirin, sadly",
        "--method",
        "fast",
        "--explain",
    ).stdout
    for line in (
        "stroke = Stroke (D900010)",
        "1.00  aspirin ~ aspirin",
        "sadly",
        "greedy (",
        "conflict\tnegation: no aspirin / aspirin",
    ):
        assert line in shown
    shown = run(
        "sentences",
        "stroke",
        "heart attack",
        "--method",
        "ubsm",
        "--mapper",
        "dictionary",
        "--explain",
    ).stdout
    assert "Stroke -> [Vascular Diseases] <- Myocardial Infarction" in shown


def test_citation_markers_go_and_other_brackets_stay():
    assert without_citations("x [3, 7-9] y (Li et al., 2006; Wu, 1994a).").split() == [
        "x",
        "y",
        ".",
    ]
    for kept in ("[3H]-arginine", "benzo[1]pyran", "cancer (NSCLC)", "(n = 2010)"):
        assert without_citations(kept) == kept


@pytest.mark.parametrize("pairs", [("a", "b"), [("a", "b", "c")], [("a", 1)]])
def test_what_is_not_pairs_of_text_is_refused(pairs):
    with pytest.raises(ontosim.InputError):
        ontosim.scorer("qgram").score(pairs)


def plain_wbsm(pairs, wordnet):
    """The BIOSSES paper's WBSM, over NLTK's WordNet."""
    synsets = cache(lambda word: wordnet.synsets(word, "n") + wordnet.synsets(word, "v"))

    @cache
    def similarity(a, b):
        senses = [(x, y) for x in synsets(a) for y in synsets(b) if x.pos() == y.pos()]
        return max((x.path_similarity(y) or 0 for x, y in senses), default=0)

    def vector(union, own):
        return [
            1 if w in own else max((similarity(*sorted((w, x))) for x in own), default=0)
            for w in union
        ]

    scores = []
    for a, b in pairs:
        left, right = set(content_words(a)), set(content_words(b))
        x, y = (vector(sorted(left | right), own) for own in (left, right))
        scores.append(
            sum(p * q for p, q in zip(x, y, strict=True)) / (math.hypot(*x) * math.hypot(*y) or 1)
        )
    return scores


def test_plain_wbsm_equals_a_plain_nltk_implementation(data, built, tmp_path):
    built("wordnet", data / "wordnet" / "wordnet.zip")
    # Only nouns: NLTK joins the verbs' roots at another depth, and knows no adjective's synonyms.
    pairs = [
        ("kidneys, mice and tumors", "the liver of a rodent"),
        ("aspirin for arthritis", "ibuprofen, gout, xqzzy"),
    ]
    ours = ontosim.open(tmp_path / "built.sqlite").scorer("wbsm-plain").score(pairs)
    assert ours == pytest.approx(plain_wbsm(pairs, nltk_wordnet(data, tmp_path)))
