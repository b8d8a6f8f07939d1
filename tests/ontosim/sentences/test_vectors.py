import gzip
import json
import math
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import ontosim
from loaders.corpus import paragraphs
from ontosim.embeddings.loading import load_embedding
from ontosim.sentences.scorers import weighting
from ontosim.training.weighting import fit as fit_weights
from tests import samples
from tests.conftest import COMMAND

GLOVE = "dog 1 0 0\ncat 0 2 0\nthe 0 0 1\nmouse 1 1 0\n"


def score(method, a, b):
    return ontosim.scorer(method).score([(a, b)])[0]


@pytest.fixture
def glove(tmp_path):
    pytest.importorskip("gensim", reason="it has no wheel for Python 3.14")
    return samples.write(tmp_path / "glove.txt", GLOVE)


def test_average_and_wmd_by_hand(glove):
    assert score(f"avg:{glove}", "The dog, xqzzy", "dog cat") == pytest.approx(1 / math.sqrt(2 * 5))
    assert score(f"avg-nostop:{glove}", "The dog", "dog cat") == pytest.approx(1 / math.sqrt(5))
    # Half of the weight moves between two unit vectors at right angles.
    assert score(f"wmd:{glove}", "dog", "dog cat") == pytest.approx(1 - math.sqrt(2) / 4)


def test_unknown_words_give_a_finite_score_and_a_notice(glove, caplog):
    assert score(f"wmd:{glove}", "xqzzy", "dog") == score(f"avg:{glove}", "", "dog") == 0
    assert "no known word" in caplog.text


def test_vector_files_in_every_format(glove, tmp_path):
    from gensim.models import FastText, KeyedVectors
    from gensim.models.fasttext import save_facebook_model

    vectors = KeyedVectors.load_word2vec_format(glove, no_header=True)
    for name in ("text.vec", "binary.bin", "binary.bin.gz"):
        vectors.save_word2vec_format(str(tmp_path / name), binary="bin" in name)
        assert score(f"avg:{tmp_path / name}", "dog", "mouse") == pytest.approx(math.sqrt(0.5))
    fasttext = FastText([["dogs", "cats"]] * 9, vector_size=8, bucket=50)
    save_facebook_model(fasttext, str(tmp_path / "fasttext.bin"))
    expected = fasttext.wv.similarity("doggy", "cats")
    assert score(f"avg:{tmp_path / 'fasttext.bin'}", "doggy", "cats") == pytest.approx(
        expected, abs=1e-6
    )
    vectors.save(str(tmp_path / "pickled"))
    with pytest.raises(ontosim.InputError, match="pickles are not loaded"):
        score(f"avg:{tmp_path / 'pickled'}", "dog", "cat")


def test_sif_and_tfidf_equal_their_definitions(glove, monkeypatch):
    monkeypatch.setattr("ontosim.training.weighting.GENERAL_WORDS", 0)
    corpus, embedding = ["the dog", "the cat", "the mouse dog", "cat"], load_embedding(str(glove))
    vectors = {word: np.array(rest, float) for word, *rest in map(str.split, GLOVE.splitlines())}
    counts = {"the": 3, "dog": 2, "cat": 2, "mouse": 1}
    for kind, weight in (
        ("sif", lambda n: 0.001 / (0.001 + n / 8)),
        ("tfidf", lambda n: math.log(5 / (1 + n)) + 1),
    ):
        rows = np.array(
            [np.mean([weight(counts[w]) * vectors[w] for w in text.split()], 0) for text in corpus]
        )
        if kind == "sif":
            component = np.linalg.svd(rows)[2][0]
            rows -= np.outer(rows @ component, component)
        facts, arrays = fit_weights(kind, corpus, embedding, "en", True)
        ours = weighting.load({"kind": kind, **facts}, arrays, embedding).score(
            [(corpus[0], corpus[2])], []
        )[0]
        assert ours == pytest.approx(
            rows[0] @ rows[2] / np.linalg.norm(rows[0]) / np.linalg.norm(rows[2])
        )


@pytest.mark.parametrize("kind", ["doc2vec", "word2vec", "sif"])
def test_trained_models_tell_topics_apart_even_for_one_pair_alone(models, kind):
    model = models / f"{kind}.model"
    assert score(model, "dog cat mouse", "hound pet") > max(
        score(model, "dog cat mouse", "stroke aspirin"), 0
    )


def test_doc2vec_gives_the_same_score_in_any_process(models):
    model = models / "doc2vec.model"
    for seed in "12":
        command = [*COMMAND, "sentences", "dog cat", "hound stroke", "--method", model, "--json"]
        printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed})
        assert json.loads(printed)["scores"] == {"doc2vec": score(model, "dog cat", "hound stroke")}


def test_doc2vec_reads_past_gensims_ten_thousand_words(models):
    model, start = models / "doc2vec.model", "dog " * 10_000
    assert score(model, start + "stroke " * 5000, "stroke") > score(model, start, "stroke")


def test_a_model_moves_with_its_embedding(models, tmp_path):
    moved = shutil.copytree(models, tmp_path / "moved")
    assert score(moved / "sif.model", "dog", "cat") == score(models / "sif.model", "dog", "cat")
    (moved / "word2vec.model").unlink()
    with pytest.raises(ontosim.InputError, match=r"word2vec\.model"):
        score(moved / "sif.model", "dog", "cat")


def test_corpus_formats(tmp_path):
    pubmed = "<PubmedArticleSet><ArticleTitle>A <i>title</i></ArticleTitle><PMID>1</PMID><AbstractText>Text.</AbstractText></PubmedArticleSet>"
    pmc = "<article><article-title>A title</article-title><p>Text.</p><ref-list><article-title>Cited</article-title></ref-list></article>"
    for content in (pubmed, gzip.compress(pmc.encode()), "A title\r\n\r\nText."):
        assert list(paragraphs([samples.write(tmp_path / "corpus", content)])) == [
            "A title",
            "Text.",
        ]


def test_a_transformer_pools_pieces_from_the_chosen_layers(tiny_bert):
    import transformers

    tokens = transformers.AutoTokenizer.from_pretrained(tiny_bert)("dogs cat", return_tensors="pt")
    states = transformers.AutoModel.from_pretrained(tiny_bert)(
        **tokens, output_hidden_states=True
    ).hidden_states
    dogs = [states[layer][0, 1:3].mean(0).detach().numpy() for layer in (0, -1)]
    ours = load_embedding(f"{tiny_bert}@0,-1").embed(
        [["dogs", "cat"], ["a", "much", "longer", "one"]]
    )[0]
    assert ours[0] == pytest.approx(np.concatenate([v / np.linalg.norm(v) for v in dogs]), abs=1e-5)
    with pytest.raises(ontosim.InputError, match="layers 0 to 3"):
        load_embedding(f"{tiny_bert}@7")


@pytest.mark.parametrize("kind", ["avg", "encoder"])
def test_text_past_a_models_length_still_counts(tiny_bert, kind):
    start = "dog cat " * 20
    assert score(f"{kind}:{tiny_bert}", start + "stroke " * 9, start + "pet " * 9) < 0.999


def test_flair_equals_its_own_library(tiny_flair):
    from flair.data import Sentence
    from flair.embeddings import FlairEmbeddings

    forward = tiny_flair.split("+")[0]
    FlairEmbeddings(forward.removeprefix("flair:")).embed(sentence := Sentence(["big", "dog"]))
    assert load_embedding(forward).embed([["big", "dog"]])[0][1] == pytest.approx(
        sentence[1].embedding.numpy()
    )
    assert load_embedding(tiny_flair).embed([["big", "dog"]])[0].shape == (2, 16)


def test_elmo_matches_allennlps_fixture(data):
    h5py = pytest.importorskip("h5py")
    elmo, errors = load_embedding(str(data / "elmo")), []
    for number, stream in enumerate(json.loads((data / "elmo" / "sentences.json").read_text())):
        states = {}  # the fixture carries state from one sentence to the next
        with h5py.File(data / "elmo" / f"lm_embeddings_{number}.hdf5") as file:
            expected = [np.hstack(file[str(i)][()]) for i in range(len(stream))]
        for sentence, top in zip(stream, expected, strict=True):
            errors.append(abs(elmo.layers([sentence.split()], states)[-1][0] - top).max())
        errors.append(
            abs(elmo.embed([stream[1].split(), stream[0].split()])[1][:, -32:] - expected[0]).max()
        )
    assert len(errors) == 33 and max(errors) < 1e-5


def test_a_missing_extra_gives_its_install_command(run, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert 'pip install ".[transformers]"' in run.fails(
        "sentences", "a", "b", "--method", f"avg:{tmp_path}"
    )


def test_best_without_its_encoder_says_so_and_names_fast(tmp_path):
    offline = os.environ | {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path),
    }
    done = subprocess.run(
        [*COMMAND, "sentences", "a", "b"], env=offline, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "--method fast" in done.stderr.splitlines()[-1]
