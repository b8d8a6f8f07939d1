"""Tiny real models, made on the spot."""

import random

import pytest

from tests import samples
from tests.conftest import Runner

TOPICS = ("dog cat mouse hound pet animal", "stroke aspirin heart attack tumor patient")
WORDS = " ".join(TOPICS).split()


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    pytest.importorskip("gensim", reason="it has no wheel for Python 3.14")
    folder, chance, run = tmp_path_factory.mktemp("models"), random.Random(0), Runner()
    lines = [" ".join(chance.choices(TOPICS[n % 2].split(), k=8)) for n in range(600)]
    corpus = samples.write(folder / "corpus.txt", "\n".join(lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOSIM_THREADS", "1")  # on several, no two trainings are alike
        for kind in ("doc2vec", "word2vec"):
            size = ("--dimensions", 16, "--epochs", 20)
            run("train", kind, corpus, *size, "--output", folder / f"{kind}.model")
    for kind in ("sif", "tfidf"):
        embedding = ("--embedding", folder / "word2vec.model")
        run("train", kind, corpus, *embedding, "--output", folder / f"{kind}.model")
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    torch = pytest.importorskip("torch", reason="needs the transformers extra")
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("bert")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", ".", *WORDS]
    samples.write(folder / "vocab.txt", "\n".join(vocabulary))
    transformers.BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 3,
        "num_attention_heads": 2,
    }
    config = transformers.BertConfig(len(vocabulary), max_position_embeddings=16, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_flair(tmp_path_factory):
    pytest.importorskip("flair", reason="needs the flair extra")
    from flair.data import Dictionary
    from flair.models import LanguageModel

    folder, characters = tmp_path_factory.mktemp("flair"), Dictionary()
    for character in "abcdefghijklmnopqrstuvwxyz \n":
        characters.add_item(character)
    for name in ("forward", "backward"):
        LanguageModel(characters, name == "forward", hidden_size=8, nlayers=1).save(
            folder / f"{name}.pt"
        )
    return f"flair:{folder / 'forward.pt'}+flair:{folder / 'backward.pt'}"
