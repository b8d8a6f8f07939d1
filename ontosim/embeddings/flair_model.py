"""One of Flair's character language models. Stack a forward and a backward one."""

import logging
import threading
from pathlib import Path

import numpy as np

from ontology_store.errors import InputError
from ontosim.embeddings.protocol import Sentences
from ontosim.support.extras import require

log = logging.getLogger("ontosim")


class FlairModel:
    def __init__(self, name: str) -> None:
        self._sentence = require("flair.data", "flair").Sentence
        if not Path(name).exists():
            log.warning("Flair downloads %s unless it has it already.", name)
        try:
            self._model = require("flair.embeddings", "flair").FlairEmbeddings(name)
        except Exception as error:  # a failed download, or whatever torch's loader hits
            raise InputError(
                f"Flair cannot load {name!r} ({error!r:.150}). Name one of its models, such as "
                "pubmed-forward, or a language model's file."
            ) from error
        self._lock = threading.Lock()

    def embed(self, sentences: Sentences) -> list[np.ndarray]:
        embedded = [np.zeros((0, self._model.embedding_length), np.float32) for _ in sentences]
        filled = [number for number, tokens in enumerate(sentences) if tokens]
        for start in range(0, len(filled), 32):
            batch = {n: self._sentence(list(sentences[n])) for n in filled[start : start + 32]}
            with self._lock:
                self._model.embed(list(batch.values()))
            for number, sentence in batch.items():
                embedded[number] = np.stack([token.embedding.cpu().numpy() for token in sentence])
        return embedded
