"""What holds for every method: symmetry, range, and independence from the batch."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import ontosim
from measures.concepts import MEASURES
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
EXACT = [
    *STRING_MEASURES,
    *(f"com-{measure}" for measure in MEASURES),
    *("wbsm", "ubsm", "com-plain", "align", "fast"),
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
        scores = scorer.score(pairs)
        assert (scorer.range[0] <= scores).all() and (scores <= scorer.range[1]).all()
        assert np.array_equal(scorer.score([(b, a) for a, b in pairs]), scores)
        alone = [other.score([pair])[0] for pair in reversed(pairs)][::-1]
        assert alone == pytest.approx(scores, abs=1e-5 if method in NEURAL else 0, rel=0)
        assert scorer.score([(pairs[0][0], pairs[0][0])])[0] == scorer.range[1]
        assert scorer.explain(*pairs[0])["score"] == pytest.approx(scores[0], abs=1e-5)

    check()
    assert scorer.score([]).shape == (0,)
