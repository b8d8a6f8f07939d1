"""One vector for each word: word2vec, GloVe and fastText files, and models trained here."""

from pathlib import Path
from typing import Any

import numpy as np

from loaders.files import File
from ontology_store.arrays.array_file import Strings
from ontology_store.errors import InputError
from ontosim.embeddings.protocol import Sentences
from ontosim.support import model_files
from ontosim.support.extras import check_installed

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


class StaticVectors:
    def __init__(self, vectors: Any) -> None:
        """`vectors` is gensim's KeyedVectors."""
        self._vectors = vectors

    @classmethod
    def from_file(cls, path: Path) -> "StaticVectors":
        check_installed("gensim", "Reading a file of word vectors")
        from gensim.models import KeyedVectors
        from gensim.models.fasttext import load_facebook_vectors

        if model_files.is_model(path):
            facts, arrays = model_files.read(path)
            with model_files.reading(path):
                if facts["kind"] != "word2vec":
                    raise InputError(f"{path} holds no word vectors. Use it as a method by itself.")
                vectors = KeyedVectors(arrays["vectors"].shape[1])
                vectors.add_vectors(list(Strings(arrays, "words")), arrays["vectors"])
                return cls(vectors)
        head = File.at(path).head()
        first, _, rest = head.partition(b"\n")
        has_header = len(first.split()) == 2 and all(field.isdigit() for field in first.split())
        numbers = rest.partition(b"\n")[0].partition(b" ")[2]
        is_text = bool(numbers) and not numbers.translate(None, b"0123456789.eE+- \r\t")
        try:
            if head.startswith(_FASTTEXT_MAGIC):
                vectors = load_facebook_vectors(str(path.resolve()))
            else:
                vectors = KeyedVectors.load_word2vec_format(
                    str(path.resolve()),
                    binary=has_header and not is_text,
                    no_header=not has_header,
                    encoding="utf-8-sig" if head.startswith(b"\xef\xbb\xbf") else "utf-8",
                )
            if not vectors.vector_size or not np.isfinite(vectors.vectors.sum(dtype=np.float64)):
                raise ValueError("it holds no finite vectors")
        except Exception as error:  # gensim's readers raise whatever their parsing hits
            raise InputError(
                f"{path} is cut off, or is no word2vec, GloVe or fastText file ({error!r:.120}). "
                "gensim's pickles are not loaded: export one with save_word2vec_format."
            ) from error
        return cls(vectors)

    def embed(self, sentences: Sentences) -> list[np.ndarray]:
        embedded = []
        for tokens in sentences:
            rows = np.zeros((len(tokens), self._vectors.vector_size), np.float32)
            for row, token in enumerate(tokens):
                # fastText holds every word, by its character n-grams, but lists only some.
                word = token if token in self._vectors.key_to_index else token.lower()
                if word in self._vectors:
                    rows[row] = self._vectors[word]
            embedded.append(rows)
        return embedded
