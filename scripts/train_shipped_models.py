"""Train the two small models that ship as the methods `doc2vec` and `sif`.

Usage: python scripts/train_shipped_models.py DATA WHEELS

The corpus files are mostly clinical trials, so each concept of the open ontologies is a paragraph
as well. With so little text, doc2vec's weights start from the table of word pieces.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import training_text
import wordfreq
from gensim.models import Doc2Vec
from gensim.models.doc2vec import TaggedDocument
from training_text import Entry

import ontosim
from concept_mapper.text.piece_vectors import PieceVectors
from concept_mapper.text.words import content_words
from ontosim.embeddings.paragraph_vectors import ParagraphVectors, starting_weights
from ontosim.embeddings.protocol import unit_length
from ontosim.sentences.models.loading import SHIPPED_FOLDER
from ontosim.sentences.scorers.compact_doc2vec import PATH
from ontosim.support import model_files

DIMENSIONS, EPOCHS, WORDS, SUBSAMPLING = 100, 5, 52_000, 1e-4
INFERENCE = {"steps": 20, "rate": 0.3, "subsampling": 1e-5}
SOURCES = ("mesh", "gene", "go", "hpo", "doid")
SAMPLE = 5_000  # of the sentences, and of the rarest words


def paragraphs(entries: dict[str, Entry], data: Path) -> Iterator[str]:
    yield from map(" ".join, training_text.paragraphs(data))
    for entry in entries.values():
        if entry.source in SOURCES:
            parents = [entries[parent].names[0] for parent in entry.parents]
            yield ". ".join([*entry.names[:4], *parents, entry.definition])


def train_doc2vec(texts: list[str], entries: dict[str, Entry]) -> dict[str, np.ndarray]:
    """Its words are the commonest, favouring gene symbols and those in ordinary use."""
    documents = [TaggedDocument(content_words(text), [n]) for n, text in enumerate(texts)]
    random.Random(0).shuffle(documents)
    counts = Counter(word for document in documents for word in document.words)
    favoured = set(wordfreq.get_frequency_dict("en"))
    favoured |= {entry.names[0].lower() for entry in entries.values() if entry.source == "gene"}
    words = sorted(counts, key=lambda word: -counts[word] * (4 if word in favoured else 1))[:WORDS]
    kept = set(words)
    documents = [TaggedDocument([w for w in d.words if w in kept], d.tags) for d in documents]

    model = Doc2Vec(dm=0, vector_size=DIMENSIONS, sample=SUBSAMPLING, min_count=1, workers=1)
    model.build_vocab(documents)
    words = model.wv.index_to_key
    model.syn1neg[:] = starting_weights(PieceVectors.load(), words, DIMENSIONS)
    model.train(documents, total_examples=len(documents), epochs=EPOCHS)
    scales = np.abs(model.syn1neg).max(axis=1) / 127
    return {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "counts": np.array([counts[word] for word in words], np.uint32),
        "output_weights": np.rint(model.syn1neg / scales[:, None]).astype(np.int8),
        "scales": scales.astype(np.float16),
    }


def save_doc2vec(arrays: dict[str, np.ndarray], sentences: list[str]) -> None:
    table, rarest = PieceVectors.load(), slice(-SAMPLE, None)
    words = arrays["words"].tobytes().decode().split("\n")[rarest]
    trained = arrays["output_weights"][rarest] * arrays["scales"][rarest, None].astype(np.float64)
    arrays["rare_word_shift"] = (trained - starting_weights(table, words, DIMENSIONS)).mean(axis=0)
    inferred = np.array(list(map(ParagraphVectors(INFERENCE, arrays, table).infer, sentences)))
    arrays["mean_direction"] = unit_length(unit_length(inferred).mean(axis=0))
    model_files.save(PATH, "compact doc2vec", {"inference": INFERENCE}, arrays)


def main(data: Path, wheels: Path) -> None:
    sentences = [sentence for own in training_text.paragraphs(data) for sentence in own]
    sample = random.Random(0).sample(sentences, SAMPLE)
    ontosim.train("sif", texts=sample, embedding="pieces", output=SHIPPED_FOLDER / "sif.model")
    entries = training_text.entries(wheels, data)
    save_doc2vec(train_doc2vec(list(paragraphs(entries, data)), entries), sample)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
