"""Sentence encoders follow their own files, and their memory is bounded."""

import json
import pickle
import shutil
import sys

import numpy as np
import pytest

import ontosim
from ontosim.embeddings import encoder
from ontosim.embeddings.encoder import DEFAULT_ENCODER, Encoder
from ontosim.embeddings.encoder_settings import read_settings
from ontosim.embeddings.hub import model_folder
from ontosim.embeddings.runtimes import on_onnx


def states(folder, text):
    import transformers

    inputs = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    return transformers.AutoModel.from_pretrained(folder)(**inputs)[0][0].detach().numpy()


def mean_direction(rows):
    return rows.mean(axis=0) / np.linalg.norm(rows.mean(axis=0))


def with_files(folder, tmp_path, files):
    copy = shutil.copytree(folder, tmp_path / "model")
    for name, settings in files.items():
        path = copy / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            json.dumps((json.loads(path.read_text()) if path.exists() else {}) | settings)
        )
    return copy


@pytest.mark.parametrize(
    "files",
    [
        {"tokenizer_config.json": {"model_max_length": 4}},
        {"sentence_bert_config.json": {"max_seq_length": 4}},
    ],
)
def test_windows_have_the_models_own_length(tiny_bert, tmp_path, files):
    folder = with_files(tiny_bert, tmp_path, files)
    expected = np.concatenate([states(tiny_bert, "dog cat"), states(tiny_bert, "stroke")])
    found = ontosim.scorer(f"encoder:{folder}").embed(["dog cat stroke"])[0]
    assert found == pytest.approx(mean_direction(expected), abs=1e-5)


@pytest.mark.parametrize(("include_prompt", "first"), [(True, 0), (False, 3)])
def test_the_default_prompt_opens_the_text(tiny_bert, tmp_path, include_prompt, first):
    prompts = {
        "prompts": {"query": "pet animal ", "other": "heart "},
        "default_prompt_name": "query",
    }
    files = {
        "config_sentence_transformers.json": prompts,
        "1_Pooling/config.json": {"include_prompt": include_prompt},
    }
    (found,) = Encoder(str(with_files(tiny_bert, tmp_path, files))).encode(["dog cat"])
    expected = states(tiny_bert, "pet animal dog cat")
    assert found.sentence == pytest.approx(mean_direction(expected[first:]), abs=1e-5)
    assert found.spans.tolist() == [[0, 3], [4, 7]]
    assert found.pieces == pytest.approx(expected[3:5], abs=1e-5)


def test_the_default_encoder_has_the_length_of_its_original(tmp_path):
    assert read_settings(DEFAULT_ENCODER, tmp_path).length == 256


def test_the_cache_is_bounded_by_bytes(tiny_bert, monkeypatch):
    monkeypatch.setattr(encoder, "CACHE_BYTES", 2_000)
    model, texts = Encoder(str(tiny_bert)), ["dog " * n for n in range(1, 40)]
    assert [len(encoded.pieces) for encoded in model.encode(texts)] == list(range(1, 40))
    assert 0 < sum(array.nbytes for held in model._cache.values() for array in held) <= 2_000


def test_a_missing_runtime_is_named_with_the_way_round(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ontosim.OntosimError, match=r"needs onnxruntime.*pip install onnxruntime"):
        on_onnx(tmp_path / "model.onnx", "cpu")


def test_the_quick_encoder_is_close_to_the_full_one_and_ignores_its_batch(starter):
    texts = ["The tumour grew (slowly).", "No evidence of pneumonia.", "Aspirin prevents a stroke"]
    full, quick = starter.embed(texts, "encoder"), starter.embed(texts, "encoder-quick")
    assert ((full * quick).sum(axis=1) > 0.9).all()
    assert np.array_equal(starter.embed(texts[1:2], "encoder-quick"), quick[1:2])


def test_with_no_network_the_32_bit_file_stands_in_and_says_so(starter, monkeypatch, caplog):
    model_folder(DEFAULT_ENCODER, ["onnx/model.onnx"])
    monkeypatch.setattr(encoder, "_EIGHT_BIT_FILES", ("onnx/not_there.onnx",))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert starter.scorer("encoder-quick").score([("heart attack", "cardiac arrest")])[0] > 0.5
    assert "32-bit file is used" in caplog.text


def test_the_default_encoder_is_a_word_embedding_without_torch(starter, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    pairs = [("heart attack", "myocardial infarction"), ("heart attack", "broken wrist")]
    close, far = starter.scorer("avg:encoder").score(pairs)
    assert close > far + 0.2


def test_a_device_that_is_not_there_is_refused(run, tiny_bert):
    command = ("sentences", "dog", "cat", "--method")
    assert "Choose cpu, cuda" in run.fails(*command, "qgram", "--device", "tpu")
    for method in (f"encoder:{tiny_bert}", f"avg:{tiny_bert}"):
        assert "cannot use the device cuda:99" in run.fails(*command, method, "--device", "cuda:99")


def test_onnx_runtime_refuses_a_device_that_is_not_there(starter):
    with pytest.raises(ontosim.InputError, match="onnxruntime-gpu"):
        starter.scorer("encoder", device="cuda")


def test_a_worker_gets_the_device(small):
    assert pickle.loads(pickle.dumps(small.scorer("qgram", device="mps")))._context.device == "mps"
