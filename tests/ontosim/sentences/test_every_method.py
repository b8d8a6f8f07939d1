"""What holds for every method: symmetry, range, and independence from the batch."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import ontosim
from measures.concepts import MEASURES
from ontosim.sentences.protocol import Batch
from ontosim.sentences.scorers.strings import STRING_MEASURES
from tests.ontosim.conftest import WORDS

PIECES = [
    *WORDS,
    "mice",
    "the",
    "CAT",
    "hypotensive",
    "Stroke (ST)",
    "5 mg",
    "no",
    ",",
    "-",
    "[3]",
    "κ",
    "\ud800",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map(" ".join)
SAME = "the dog had a stroke"
EXACT = [
    *STRING_MEASURES,
    *(f"com-{measure}" for measure in MEASURES),
    *("wbsm", "ubsm", "com-plain", "align", "greedy", "adw"),
    *("pieces", "sif", "doc2vec", "biosses", "fast"),
    *("{models}/doc2vec.model", "{models}/sif.model", "{models}/tfidf.model"),
    *("avg:{models}/word2vec.model", "wmd-nostop:{models}/word2vec.model"),
]
# Matrix products in 32 bits round differently with the shape of their batch.
NEURAL = [
    "avg:{tiny_bert}",
    "wmd:{tiny_bert}+{models}/word2vec.model",
    "encoder:{tiny_bert}",
    "align:{tiny_bert}",
]
NEURAL += ["avg:{tiny_flair}", "avg:{data}/elmo", "best"]


@pytest.mark.parametrize("method", EXACT + NEURAL)
def test_symmetry_range_and_batch_independence(method, request, small_path):
    needed = [
        name for name in ("models", "tiny_bert", "tiny_flair", "data") if f"{{{name}}}" in method
    ]
    name = method.format(**{key: request.getfixturevalue(key) for key in needed})
    if "elmo" in method:
        pytest.importorskip("h5py")
    path = request.getfixturevalue("starter_path") if method == "best" else small_path
    # Two stores, so that neither scorer has met the words in the other's order.
    scorer, other = (ontosim.open(path).scorer(name) for _ in range(2))

    @settings(max_examples=15)
    @given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5))
    @example([("", ""), ("", "dog"), ("qqq", "zzz"), ("dog " * 40, "cats")])
    def check(pairs):
        scores, (low, high) = scorer.score(pairs), scorer.range
        assert (low <= scores).all() and (scores <= high).all()
        assert np.array_equal(scorer.score([(b, a) for a, b in pairs]), scores)
        alone = [other.score([pair])[0] for pair in reversed(pairs)][::-1]
        assert alone == pytest.approx(scores, abs=1e-5 if method in NEURAL else 0, rel=0)
        assert scorer.explain(*pairs[0])["score"] == pytest.approx(scores[0], abs=1e-5)
        lefts, rights = zip(*pairs, strict=True)
        assert scorer.matrix(lefts, rights).diagonal() == pytest.approx(scores, abs=1e-5)

        # The method's own values, before they are ordered, clipped or raised to the top.
        batch = Batch.of([*pairs, (SAME, SAME + " ")], [])
        own = scorer._method.compare(batch)
        assert (low - 1e-5 <= own).all() and (own <= high + 1e-5).all()
        assert own[-1] == pytest.approx(high, abs=1e-3)
        swapped = scorer._method.compare(batch._replace(left=batch.right, right=batch.left))
        assert swapped == pytest.approx(own, abs=1e-5)

    check()
    assert scorer.score([]).shape == (0,)
    assert scorer.score([("", ""), ("?!", "?!"), ("...", "dog"), ("qqq", "qqq")]).tolist() == [
        *(0, 0, 0),
        scorer.range[1],
    ]


def test_a_matrix_reads_each_text_once_and_keeps_missing_ones_apart(small, monkeypatch):
    scorer, read = small.scorer("pieces"), []
    rows, columns = ["dog", None, "heart attack", "dog"], ["stroke", "cat", "heart attack"]
    expected = scorer.score([(a, b) for a in rows for b in columns]).reshape(4, 3)
    vectors = scorer._method.vectors
    monkeypatch.setattr(scorer._method, "vectors", lambda t: read.extend(t) or vectors(t))
    monkeypatch.setattr(scorer._method, "batch_pairs", 2)
    assert np.array_equal(scorer.matrix(rows, columns), expected, equal_nan=True)
    assert len(read) == len(set(read))
    assert scorer.matrix([], columns).shape == (0, 3) and scorer.matrix(columns).shape == (3, 3)
    with pytest.raises(ontosim.InputError, match="over the limit"):
        scorer.matrix(["dog"] * 20_000)


def test_embed_gives_the_vectors_behind_the_scores(small):
    vectors = small.embed(["heart attack", "stroke", "", None])
    assert vectors[0] @ vectors[1] == pytest.approx(
        small.scorer("pieces").score([("heart attack", "stroke")])[0], abs=1e-6
    )
    assert not vectors[2:].any() and small.embed([]).shape == (0, vectors.shape[1])
    with pytest.raises(ontosim.InputError, match="has no vector"):
        small.embed(["stroke"], "qgram")
