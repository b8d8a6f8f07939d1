"""Sentence encoders, on ONNX Runtime where the model has an ONNX file and on torch otherwise."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ontology_store.arrays.kernel import thread_count
from ontology_store.errors import InputError
from ontosim.embeddings.hub import model_folder
from ontosim.embeddings.protocol import unit_length
from ontosim.support.extras import require

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_TOKENS_AT_ONCE = 1_024
# Not the quantised files: their scale is set by the whole batch, so scores would depend on it.
_ONNX_FILES = ("onnx/model.onnx", "model.onnx")
_TORCH_FILES = ("model.safetensors", "pytorch_model.bin")
_Run = Callable[[np.ndarray], np.ndarray]


class Encoded(NamedTuple):
    sentence: np.ndarray  # at unit length
    pieces: np.ndarray  # a vector for each word piece
    spans: np.ndarray  # and its start and end in the text

    def pooled(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """A vector at unit length for each stretch of the text."""
        sums = np.zeros((len(self.pieces) + 1, len(self.sentence)))
        np.cumsum(self.pieces, axis=0, out=sums[1:])
        first, last = (
            self.spans[:, 1].searchsorted(starts, "right"),
            self.spans[:, 0].searchsorted(ends),
        )
        return unit_length(sums[last] - sums[first])


class Encoder:
    """A text past the model's length is encoded in windows, which all count."""

    def __init__(self, name: str) -> None:
        from tokenizers import Tokenizer

        folder = model_folder(name, (*_ONNX_FILES, *_TORCH_FILES))
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            length, self._pooling = _settings(folder)
            onnx = [folder / file for file in _ONNX_FILES if (folder / file).exists()]
            self._run = _onnx(onnx[0]) if onnx else _torch(folder)
        except Exception as error:  # these libraries raise bare Exceptions
            if isinstance(error.__cause__, ImportError):
                raise
            raise InputError(
                f"Cannot load the encoder in {folder} ({error!r:.200}). It needs "
                "tokenizer.json and weights; if it is a download, delete that folder and retry."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(length)
        self._lock = threading.Lock()
        self._last: dict[str, Encoded] = {}

    def encode(self, texts: list[str]) -> list[Encoded]:
        """Keeps the last batch, which a model's other features will ask for next."""
        with self._lock:
            known = {text: self._last[text] for text in texts if text in self._last}
            fresh = [text for text in dict.fromkeys(texts) if text not in known]
            self._last = known | dict(zip(fresh, self._encode(fresh), strict=True))
            return [self._last[text] for text in texts]

    def _encode(self, texts: list[str]) -> list[Encoded]:
        encodings = (
            self._tokenizer.encode(text.encode(errors="replace").decode()) for text in texts
        )
        windows = [[encoding, *encoding.overflowing] for encoding in encodings]
        # Windows of one length go together, so padding never touches a result.
        by_length = defaultdict(list)
        for window in (window for own in windows for window in own):
            by_length[len(window)].append(window)
        states: dict[int, np.ndarray] = {}
        for length, group in sorted(by_length.items()):
            step = max(_TOKENS_AT_ONCE // max(length, 1), 1)
            for start in range(0, len(group), step):
                part = group[start : start + step]
                hidden = self._run(np.array([window.ids for window in part], np.int64))
                states.update(zip(map(id, part), hidden, strict=True))
        return [self._joined(own, [states[id(window)] for window in own]) for own in windows]

    def _joined(self, windows: list[Any], states: list[np.ndarray]) -> Encoded:
        every = np.concatenate(states)
        pooled = {
            "mean": lambda: every.mean(axis=0, dtype=np.float64),
            "max": lambda: every.max(axis=0),
            "cls": lambda: np.mean([state[0] for state in states], axis=0),
        }[self._pooling]()
        real = np.concatenate([window.special_tokens_mask for window in windows]) == 0
        spans = np.concatenate([window.offsets for window in windows])
        return Encoded(unit_length(pooled.astype(np.float64)), every[real], spans[real])


def _settings(folder: Path) -> tuple[int, str]:
    """The window length and pooling, from the files of sentence-transformers where they exist."""

    def read(name: str) -> Any:
        return json.loads((folder / name).read_bytes()) if (folder / name).exists() else {}

    for module in read("modules.json"):
        if not module["type"].endswith(("Transformer", "Pooling", "Normalize")):
            raise ValueError(f"its {module['type']} layer is not supported")
    positions = min(read("config.json").get("max_position_embeddings", 512), 512)
    length = read("sentence_bert_config.json").get("max_seq_length") or positions
    config = read("1_Pooling/config.json")
    modes = [key.split("_")[2] for key, on in config.items() if "_mode_" in key and on is True]
    pooling = "+".join(modes) or config.get("pooling_mode", "mean")
    if pooling not in ("mean", "max", "cls"):
        raise ValueError(f"its {pooling} pooling is not supported")
    return length, pooling


def _onnx(path: Path) -> _Run:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    names = [needed.name for needed in session.get_inputs()]

    def run(ids: np.ndarray) -> np.ndarray:
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        return session.run(None, {name: given.get(name, np.zeros_like(ids)) for name in names})[0]

    return run


def _torch(folder: Path) -> _Run:
    torch = require("torch", "transformers")
    model = require("transformers", "transformers").AutoModel.from_pretrained(folder).eval()

    def run(ids: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            return model(input_ids=torch.from_numpy(ids)).last_hidden_state.float().numpy()

    return run
