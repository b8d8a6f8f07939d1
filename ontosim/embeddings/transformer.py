"""Any Hugging Face encoder as a word embedding."""

import threading
from collections.abc import Sequence

import numpy as np

from ontology_store.errors import InputError
from ontosim.embeddings.hub import check_model_name, model_folder
from ontosim.embeddings.protocol import Sentences, unit_length
from ontosim.embeddings.runtimes import CPU, moved_to
from ontosim.support.extras import require

_TOKENS_AT_ONCE = 1_024


def default_layers(count: int) -> list[int]:
    """Two low layers, which know the word, and two near the top, which know its context.

    On SICK's training set these beat the last four, which are shaped by the pretraining task.
    """
    high = count * 5 // 6
    return sorted({min(layer, count) for layer in (1, 2, high, high + 1)})


class Transformer:
    """A word is the mean of its pieces; each layer is scaled to unit length, and they are joined.

    Layer 0 is the input embedding. A text past the model's length is encoded in windows.
    """

    def __init__(self, name: str, layers: Sequence[int] | None = None, device: str = CPU) -> None:
        check_model_name(name)  # a mistyped path must not be answered with "install torch"
        self._torch = require("torch", "transformers")
        transformers = require("transformers", "transformers")
        folder = model_folder(name, ("model.safetensors", "pytorch_model.bin"))
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, add_prefix_space=True, fix_mistral_regex=False
            )
            self._model = transformers.AutoModel.from_pretrained(folder).eval()
        except Exception as error:  # the class depends on which file is wrong
            raise InputError(
                f"Cannot load the model in {folder} ({error!r:.200}). "
                "Name a Hugging Face encoder's folder."
            ) from error
        self._model, self._device = moved_to(self._model, device), device
        config = self._model.config
        count = config.num_hidden_layers
        self._layers = list(layers or default_layers(count))
        if not all(-count - 1 <= layer <= count for layer in self._layers):
            raise InputError(f"{name} has layers 0 to {count}. Choose among those.")
        positions = getattr(config, "max_position_embeddings", 512)
        self._length = min(self._tokenizer.model_max_length, positions, 512)
        self._lock = threading.Lock()

    def embed(self, sentences: Sentences) -> list[np.ndarray]:
        shape = (len(self._layers), self._model.config.hidden_size)
        sums = [np.zeros((len(tokens), *shape), np.float32) for tokens in sentences]
        filled = [number for number, tokens in enumerate(sentences) if tokens]
        if filled:
            with self._lock:
                self._add_pieces([list(sentences[n]) for n in filled], [sums[n] for n in filled])
        return [unit_length(total).reshape(len(total), shape[0] * shape[1]) for total in sums]

    def _add_pieces(self, sentences: list[list[str]], sums: list[np.ndarray]) -> None:
        windows = self._tokenizer(
            sentences,
            is_split_into_words=True,
            truncation=True,
            max_length=self._length,
            return_overflowing_tokens=True,
        )
        ids = windows["input_ids"]
        order = sorted(range(len(ids)), key=lambda window: -len(ids[window]))
        while order:
            longest = len(ids[order[0]])
            size = max(_TOKENS_AT_ONCE // longest, 1)
            batch, order = order[:size], order[size:]
            padded = np.full((len(batch), longest), self._tokenizer.pad_token_id or 0, np.int64)
            mask = np.zeros_like(padded)
            for row, window in enumerate(batch):
                padded[row, : len(ids[window])], mask[row, : len(ids[window])] = ids[window], 1
            with self._torch.inference_mode():
                states = self._model(
                    input_ids=self._torch.from_numpy(padded).to(self._device),
                    attention_mask=self._torch.from_numpy(mask).to(self._device),
                    output_hidden_states=True,
                ).hidden_states
            chosen = np.stack(
                [states[layer].float().cpu().numpy() for layer in self._layers], axis=2
            )
            for row, window in enumerate(batch):
                total = sums[windows["overflow_to_sample_mapping"][window]]
                for piece, word in enumerate(windows.word_ids(window)):
                    if word is not None:
                        total[word] += chosen[row, piece]
