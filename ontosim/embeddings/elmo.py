"""ELMo (Peters et al., 2018), computed from bilm-tf's options and HDF5 weights."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from ontology_store.errors import InputError
from ontosim.embeddings.protocol import Sentences
from ontosim.support.extras import require

_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)
_WORDS_AT_ONCE = 128
# By (direction, layer): the last output and cell.
States = dict[tuple[int, int], tuple[np.ndarray, np.ndarray]]


class Elmo:
    """Each sentence starts from a zero state, where AllenNLP carries state from the last one."""

    def __init__(self, options: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> None:
        self._cnn, self._lstm, self._weights = options["char_cnn"], options["lstm"], weights

    @classmethod
    def from_path(cls, path: Path) -> "Elmo":
        """`path` is the weights file, or a folder with one; the options file lies beside it."""
        h5py = require("h5py", "elmo")
        folder = path if path.is_dir() else path.parent
        options = list(folder.glob("*options.json"))
        files = list(folder.glob("*weights*.hdf5")) if path.is_dir() else [path]
        if len(options) != 1 or len(files) != 1:
            raise InputError(f"Put one *options.json and one *weights*.hdf5 for ELMo in {folder}.")
        try:
            with h5py.File(files[0], "r") as file:
                names: list[str] = []
                file.visit(names.append)
                weights = {n: file[n][()] for n in names if isinstance(file[n], h5py.Dataset)}
            elmo = cls(json.loads(options[0].read_bytes()), weights)
            elmo.embed([["check"]])
        except (OSError, LookupError, ValueError, TypeError) as error:
            raise InputError(
                f"{files[0]} and {options[0].name} are not one whole ELMo ({error!r:.120}). "
                "Get both again."
            ) from error
        return elmo

    def embed(self, sentences: Sentences) -> list[np.ndarray]:
        by_length = defaultdict(list)
        for number, tokens in enumerate(sentences):
            by_length[len(tokens)].append(number)
        embedded: dict[int, np.ndarray] = {}
        for numbers in by_length.values():
            layers = self.layers([sentences[number] for number in numbers], {})
            embedded.update(zip(numbers, np.concatenate(layers, axis=2), strict=True))
        return [embedded[number] for number in range(len(sentences))]

    def layers(self, sentences: Sentences, states: States) -> list[np.ndarray]:
        """For sentences of one length, each layer as (sentence, token, forward + backward)."""
        words = list(dict.fromkeys(token for tokens in sentences for token in tokens))
        spelt = [[_SENTENCE_START], [_SENTENCE_END], *(list(word.encode()) for word in words)]
        place = {word: number for number, word in enumerate(words, 2)}
        inputs = self.token_vectors(spelt)[[[0, *map(place.__getitem__, s), 1] for s in sentences]]
        forward = self._direction(0, inputs, states)
        backward = self._direction(1, inputs[:, ::-1], states)
        pairs = zip(forward, backward, strict=True)
        return [np.concatenate([f, b[:, ::-1]], axis=2)[:, 1:-1] for f, b in pairs]

    def token_vectors(self, spelt: Sequence[Sequence[int]]) -> np.ndarray:
        """The character network, over each token's bytes."""
        width, weights = self._cnn["max_characters_per_token"], self._weights
        characters = np.full((len(spelt), width), _PADDING)
        for row, codes in enumerate(spelt):
            marked = [_WORD_START, *codes[: width - 2], _WORD_END]
            characters[row, : len(marked)] = marked
        parts = np.split(characters, range(_WORDS_AT_ONCE, len(spelt), _WORDS_AT_ONCE))
        x = np.concatenate([self._convolved(weights["char_embed"][part]) for part in parts])
        for k in range(self._cnn["n_highway"]):
            gate = expit(self._affine(x, f"CNN_high_{k}", "carry"))
            x = gate * np.maximum(self._affine(x, f"CNN_high_{k}", "transform"), 0) + (1 - gate) * x
        return self._affine(x, "CNN_proj", "proj")

    def _convolved(self, letters: np.ndarray) -> np.ndarray:
        pooled = []
        for i, (size, _) in enumerate(self._cnn["filters"]):
            windows = np.lib.stride_tricks.sliding_window_view(letters, size, axis=1)
            responses = np.tensordot(windows, self._weights[f"CNN/W_cnn_{i}"][0], ((3, 2), (0, 1)))
            pooled.append(responses.max(axis=1) + self._weights[f"CNN/b_cnn_{i}"])
        x = np.concatenate(pooled, axis=1)
        return np.tanh(x) if self._cnn["activation"] == "tanh" else np.maximum(x, 0)

    def _affine(self, x: np.ndarray, group: str, name: str) -> np.ndarray:
        return x @ self._weights[f"{group}/W_{name}"] + self._weights[f"{group}/b_{name}"]

    def _direction(self, direction: int, inputs: np.ndarray, states: States) -> list[np.ndarray]:
        layers, size = [inputs], self._lstm["projection_dim"]
        cell_clip, output_clip = self._lstm["cell_clip"], self._lstm["proj_clip"]
        for layer in range(self._lstm["n_layers"]):
            group = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
            gates, bias, projection = (self._weights[f"{group}/{n}"] for n in ("W_0", "B", "W_P_0"))
            zeros = tuple(np.zeros((len(inputs), n), np.float32) for n in (size, self._lstm["dim"]))
            output, cell = states.get((direction, layer), zeros)
            outputs = np.empty_like(inputs)
            for step in range(inputs.shape[1]):
                joined = np.concatenate([layers[-1][:, step], output], axis=1)
                admit, candidate, forget, emit = np.split(joined @ gates + bias, 4, axis=1)
                # TensorFlow adds 1 to the forget gate, and does not store it in the bias.
                cell = expit(forget + 1) * cell + expit(admit) * np.tanh(candidate)
                cell = np.clip(cell, -cell_clip, cell_clip)
                output = np.clip(
                    expit(emit) * np.tanh(cell) @ projection, -output_clip, output_clip
                )
                outputs[:, step] = output
            states[direction, layer] = (output, cell)
            skips = layer > 0 and self._lstm["use_skip_connections"]
            layers.append(outputs + layers[-1] if skips else outputs)
        return layers
