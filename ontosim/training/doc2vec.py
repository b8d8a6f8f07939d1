"""Training doc2vec and word2vec with gensim."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import Doc2Vec, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from concept_mapper.text.words import content_words, words
from loaders.files import Progress
from ontology_store.arrays.array_file import Strings
from ontology_store.arrays.kernel import thread_count
from ontology_store.errors import InputError
from ontosim.embeddings.protocol import unit_length
from ontosim.sentences.scorers.doc2vec import gensim_pieces

# Frequent words are thinned only in a large corpus, where there are enough of the others.
SUBSAMPLING, SUBSAMPLED_FROM_WORDS = 1e-4, 1_000_000
INFERENCE = {"epochs": 100, "first_rate": 0.005, "last_rate": 0.0001}


def train(
    kind: str,
    texts: Iterable[str],
    dimensions: int,
    epochs: int,
    min_count: int,
    progress: Progress,
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The facts and arrays to save. `kind` is "doc2vec" or "word2vec"."""

    class Epochs(CallbackAny2Vec):
        done = 0

        def on_epoch_begin(self, model: Any) -> None:
            progress(f"Training {kind}", self.done, epochs)
            self.done += 1

    with tempfile.TemporaryDirectory() as folder:
        corpus, total = Path(folder, "corpus.txt"), 0
        with corpus.open("w", encoding="utf-8") as file:
            for text in texts:
                for piece in gensim_pieces(
                    content_words(text) if kind == "doc2vec" else words(text)
                ):
                    total += len(piece)
                    file.write(" ".join(piece) + "\n")
        sample = SUBSAMPLING if total >= SUBSAMPLED_FROM_WORDS else 0
        settings = {
            "vector_size": dimensions,
            "epochs": epochs,
            "min_count": min_count,
            "sample": sample,
        }
        # Training word vectors alongside gives the shared output weights far more to learn from.
        model = (
            Doc2Vec(dm=0, dbow_words=1, **settings)
            if kind == "doc2vec"
            else Word2Vec(sg=1, **settings)
        )
        model.workers = thread_count()
        model.build_vocab(corpus_file=str(corpus))
        if len(model.wv) < 2:
            raise InputError(
                f"The corpus has under two words that occur {min_count} times. "
                "Give more text, or lower --min-count."
            )
        model.train(
            corpus_file=str(corpus),
            total_examples=model.corpus_count,
            total_words=model.corpus_total_words,
            epochs=epochs,
            callbacks=[Epochs()],
        )
    facts, arrays = {"words": total, **settings}, Strings.pack("words", model.wv.index_to_key)
    if kind == "word2vec":
        return facts, arrays | {"vectors": model.wv.vectors}
    return facts | {"inference": INFERENCE}, arrays | {
        "counts": model.wv.expandos["count"].astype(np.int64),
        "output_weights": model.syn1neg,
        "mean_direction": unit_length(model.dv.vectors.mean(axis=0, dtype=np.float64)),
    }
