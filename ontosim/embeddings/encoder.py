"""Sentence encoders, on ONNX Runtime where the model has an ONNX file and on torch otherwise."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from ontology_store.arrays.kernel import thread_count
from ontology_store.errors import InputError, OntosimError
from ontosim.embeddings.encoder_settings import read_settings
from ontosim.embeddings.hub import downloaded_folder, model_folder
from ontosim.embeddings.protocol import Sentences, unit_length
from ontosim.embeddings.runtimes import CPU, on_onnx, on_torch
from ontosim.support.slices import checkpoint

log = logging.getLogger("ontosim")

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
CACHE_BYTES = 100_000_000
# The encodings of this much text fit in the cache, with a model of MiniLM's width.
CHARACTERS_AT_ONCE = 150_000
_PIECES_AT_ONCE = 1_024
_ONNX_FILES = ("onnx/model.onnx", "model.onnx")
_TORCH_FILES = ("model.safetensors", "pytorch_model.bin")
_EIGHT_BIT_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx")
# A fifth of the pieces in papers. Agreement with people's ratings is no lower without them.
_SKIPPED_WHEN_QUICK = ("the", "an", "of", "and", "that", *',.;:"()[]-/')


class Encoded(NamedTuple):
    sentence: np.ndarray  # at unit length
    pieces: np.ndarray  # a vector for each word piece
    spans: np.ndarray  # and its start and end in the text

    def pooled(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """A vector at unit length for each stretch of the text."""
        sums = np.zeros((len(self.pieces) + 1, len(self.sentence)))
        np.cumsum(self.pieces, axis=0, out=sums[1:])
        first = self.spans[:, 1].searchsorted(starts, "right")
        last = self.spans[:, 0].searchsorted(ends)
        return unit_length(sums[last] - sums[first])


class _Windows(NamedTuple):
    """A text as the model takes it. Each window is opened by a marker and the prompt."""

    ids: list[list[int]]
    opening: int  # how many pieces stand before the text's own, in each
    closing: int
    spans: np.ndarray


class Encoder:
    """A text past the model's length is encoded in windows, which all count.

    A `quick` encoder runs the model's 8-bit file, and skips a few function words and punctuation.
    """

    def __init__(self, name: str, device: str = CPU, quick: bool = False) -> None:
        from tokenizers import Tokenizer

        folder, files = _find_weights(name, eight_bit=quick and device == CPU)
        onnx = [file for file in files if file.endswith(".onnx") and (folder / file).exists()]
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._settings = read_settings(name, folder)
            self._run = on_onnx(folder / onnx[0], device) if onnx else on_torch(folder, device)
        except OntosimError:
            raise
        except Exception as error:  # these libraries raise bare Exceptions
            raise InputError(
                f"Cannot load the encoder in {folder} ({error!r:.200}). It needs "
                "tokenizer.json and weights; if it is a download, delete that folder and retry."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._skipped = set(map(self._tokenizer.token_to_id, _SKIPPED_WHEN_QUICK if quick else ()))
        # 8-bit values are scaled by their whole batch, so there a window runs alone.
        self._pieces_at_once = 1 if files == _EIGHT_BIT_FILES else _PIECES_AT_ONCE
        self._threads = thread_count() if onnx and device == CPU else 1
        self._lock = threading.Lock()
        self._cache: LRUCache[str, Encoded] = LRUCache(CACHE_BYTES, _bytes_held)

    def encode(self, texts: Sequence[str]) -> Iterator[Encoded]:
        """A few at a time, so that the caller keeps only what it needs of each."""
        waiting, characters = [], 0
        for text in texts:
            waiting.append(text)
            characters += len(text)
            if characters > CHARACTERS_AT_ONCE:
                yield from self._encode_or_recall(waiting)
                waiting, characters = [], 0
        yield from self._encode_or_recall(waiting)

    def embed(self, sentences: Sentences) -> list[np.ndarray]:
        """As a word embedding: each token is the mean of its pieces in the last layer."""
        embedded = []
        encodings = self.encode([" ".join(tokens) for tokens in sentences])
        for tokens, encoded in zip(sentences, encodings, strict=True):
            starts = np.array([0, *accumulate(len(token) + 1 for token in tokens)])
            embedded.append(encoded.pooled(starts[:-1], starts[1:] - 1).astype(np.float32))
        return embedded

    def _encode_or_recall(self, texts: list[str]) -> list[Encoded]:
        with self._lock:
            known = {text: self._cache[text] for text in texts if text in self._cache}
            fresh = {text: self._windows(text) for text in texts if text not in known}
        states = iter(self._states([ids for windows in fresh.values() for ids in windows.ids]))
        for text, windows in fresh.items():
            known[text] = self._joined(windows, [next(states) for _ in windows.ids])
        with self._lock:
            self._cache.update({t: known[t] for t in fresh if _bytes_held(known[t]) < CACHE_BYTES})
        return [known[text] for text in texts]

    def _windows(self, text: str) -> _Windows:
        prompt = self._settings.prompt
        whole = prompt + text.encode(errors="replace").decode()
        encoding = self._tokenizer.encode(whole.lower() if self._settings.lower_case else whole)
        ids, spans = encoding.ids, encoding.offsets
        own = [place for place, (_, end) in enumerate(spans) if end > len(prompt)]
        if not own:
            return _Windows([ids], 0, len(ids), np.empty((0, 2), np.int64))
        opening, closing = ids[: own[0]], ids[own[-1] + 1 :]
        kept = [place for place in own if ids[place] not in self._skipped] or own
        room = max(self._settings.length - len(opening) - len(closing), 1)
        windows = [
            opening + [ids[place] for place in kept[start : start + room]] + closing
            for start in range(0, len(kept), room)
        ]
        return _Windows(windows, len(opening), len(closing), np.array(spans)[kept] - len(prompt))

    def _states(self, windows: list[list[int]]) -> list[np.ndarray]:
        """Windows of one length run together, so padding never touches a result."""
        by_length = defaultdict(list)
        for number, ids in enumerate(windows):
            by_length[len(ids)].append(number)
        batches = []
        for length, numbers in by_length.items():
            step = max(self._pieces_at_once // max(length, 1), 1)
            batches += [numbers[start : start + step] for start in range(0, len(numbers), step)]
        inputs = (np.array([windows[number] for number in batch], np.int64) for batch in batches)
        states: dict[int, np.ndarray] = {}
        pool = ThreadPoolExecutor(self._threads)
        try:
            for batch, hidden in zip(batches, pool.map(self._run, inputs), strict=True):
                checkpoint()
                states.update(zip(batch, hidden, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for the rest
        return [states[number] for number in range(len(windows))]

    def _joined(self, windows: _Windows, states: list[np.ndarray]) -> Encoded:
        settings = self._settings
        left_out = windows.opening if settings.prompt and not settings.pools_prompt else 0
        pooled = np.concatenate([state[left_out:] for state in states])
        if settings.pooling == "cls":
            sentence = np.mean([state[0] for state in states], axis=0, dtype=np.float64)
        elif settings.pooling == "max":
            sentence = pooled.max(axis=0).astype(np.float64)
        else:
            sentence = pooled.mean(axis=0, dtype=np.float64)
        pieces = [state[windows.opening : len(state) - windows.closing] for state in states]
        return Encoded(unit_length(sentence), np.concatenate(pieces), windows.spans)


def _bytes_held(encoded: Encoded) -> int:
    return sum(array.nbytes for array in encoded)


def _find_weights(name: str, eight_bit: bool) -> tuple[Path, Sequence[str]]:
    """The model's folder, and the files in it that would do, best first."""
    full_size = (*_ONNX_FILES, *_TORCH_FILES)
    if not eight_bit:
        return model_folder(name, full_size), full_size
    try:
        folder = model_folder(name, _EIGHT_BIT_FILES)
        if not any((folder / file).exists() for file in _EIGHT_BIT_FILES):
            raise InputError(f"{name} has no {_EIGHT_BIT_FILES[0]}. Use encoder:{name} instead.")
    except OntosimError:
        # A machine with no network may have only the file that ontosim 0.1 downloaded.
        if not (older := downloaded_folder(name, _ONNX_FILES)):
            raise
        log.warning(
            "The 8-bit file of %s cannot be downloaded, so its 32-bit file is used. That is "
            "slower, and its scores differ a little.",
            name,
        )
        return older, _ONNX_FILES
    return folder, _EIGHT_BIT_FILES
