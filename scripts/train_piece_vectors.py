"""Train the table of word-piece vectors that ships in concept_mapper/text/.

Usage: python scripts/train_piece_vectors.py DATA WHEELS [OUTPUT]

WHEELS is the folder that `ontosim build` downloads to. Each piece starts as MiniLM's encoding of
it alone. Training then draws related texts together, and apart from the rest of their batch.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
import training_text
import wordfreq
from huggingface_hub import hf_hub_download
from scipy import sparse
from tokenizers import Tokenizer
from training_pairs import Pairs, TrainingPairs, make_pairs

from concept_mapper.text.piece_vectors import SHIPPED, PieceVectors
from concept_mapper.text.word_pieces import CONTINUATION, WordPieces
from ontology_store.arrays.ragged import Ragged

TEACHER = "Xenova/all-MiniLM-L6-v2"
PIECES = 86_000
DIMENSIONS = 256
STEPS = 8_000
BATCH = 512
SIBLINGS = 8  # neighbours in the hierarchy that join a batch of synonyms, as hard negatives
LEARNING_RATE = 0.4
SIF = 1e-3
SHARING = 0.4  # how far a whole word moves with the pieces that MiniLM splits it into


class Task(NamedTuple):
    share: float  # of the steps
    sharpness: float  # the inverse temperature: low where the pairs are only loosely related


TASKS = {
    "synonym": Task(0.32, 20),
    "parent": Task(0.16, 10),
    "definition": Task(0.12, 14),
    "finding": Task(0.04, 8),
    "context": Task(0.12, 10),
    "same paragraph": Task(0.08, 8),
    "next sentence": Task(0.16, 16),
}


def counts_matrix(rows: Ragged, columns: int) -> sparse.csr_array:
    ones = np.ones(len(rows.values), np.float32)
    return sparse.csr_array(
        (ones, rows.values.astype(np.int32), rows.offsets), (rows.size, columns)
    )


def choose_pieces(pairs: TrainingPairs, teacher_pieces: list[str]) -> list[str]:
    """The teacher's, then the words that training sees most, favouring those in ordinary use."""
    drawn = np.zeros(pairs.groups.size)
    for name, task in pairs.tasks.items():
        for side in (task.left, task.right):
            np.add.at(drawn, side, TASKS[name].share * task.weights / task.weights.sum())
    by_text = np.repeat(drawn / pairs.groups.lengths(), pairs.groups.lengths())
    by_word = counts_matrix(pairs.texts, len(pairs.words)).T @ by_text
    in_use = wordfreq.get_frequency_dict("en")
    by_word *= [1 + 3 * (word in in_use) + (word in pairs.corpus_counts) for word in pairs.words]
    ranked = [pairs.words[number] for number in np.argsort(-by_word, kind="stable")]
    words = [word for word in ranked if word.isascii() and not word.isdigit()]
    return list(dict.fromkeys(teacher_pieces + words))[:PIECES]


def teacher_vectors(pieces: list[str], tokenizer: Tokenizer) -> np.ndarray:
    session = onnxruntime.InferenceSession(hf_hub_download(TEACHER, "onnx/model_quantized.onnx"))
    first, last = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")
    known = tokenizer.get_vocab()
    inputs = Ragged.from_lists(
        [[first, known[p], last] if p in known else tokenizer.encode(p).ids for p in pieces]
    )
    vectors = np.empty((len(pieces), 384), np.float32)
    for length in np.unique(inputs.lengths()):
        alike = np.flatnonzero(inputs.lengths() == length)
        for part in np.array_split(alike, len(alike) // 64 + 1):
            ids = inputs.take(part).values.astype(np.int64).reshape(-1, length)
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vectors[part] = session.run(None, feed)[0].mean(axis=1)
    return vectors


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def principal_axes(vectors: np.ndarray) -> np.ndarray:
    """As columns, the greatest first."""
    return np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1]


def sif_weights(pieces: list[str], pairs: TrainingPairs) -> np.ndarray:
    """From each piece's frequency in the corpus and in general English, in equal parts."""
    splitter, shares = WordPieces(pieces), np.zeros(len(pieces), np.float32)
    total = pairs.corpus_counts.total()
    in_corpus = {word: times / total for word, times in pairs.corpus_counts.items()}
    for frequencies in (in_corpus, wordfreq.get_frequency_dict("en")):
        for word, share in frequencies.items():
            if share > 1e-7:
                shares[splitter.split(word)] += share / 2
    is_part = np.array([piece.startswith(CONTINUATION) or piece.isdigit() for piece in pieces])
    return SIF / (SIF + shares) * np.where(is_part, np.float32(0.5), np.float32(1))


def mixing_matrix(pieces: list[str], teacher_count: int) -> sparse.csr_array:
    """Pieces by parameters: a piece has its own, and a whole word shares those of its parts."""
    splitter = WordPieces(pieces[:teacher_count])
    parts = Ragged.from_lists([[]] * teacher_count + [*map(splitter.split, pieces[teacher_count:])])
    shared = counts_matrix(parts, len(pieces))
    shared.data *= SHARING / np.sqrt(parts.lengths()[parts.rows()])
    return sparse.eye_array(len(pieces), dtype=np.float32, format="csr") + shared


class Sampler:
    """Draws batches of one task's pairs, as numbers of texts."""

    def __init__(self, pairs: Pairs, groups: Ragged, chance: np.random.Generator) -> None:
        self._pairs, self._groups, self._chance = pairs, groups, chance
        self._bounds = np.cumsum(pairs.weights) / pairs.weights.sum()
        self._is_synonyms = np.array_equal(pairs.left, pairs.right)

    def draw(self) -> tuple[np.ndarray, np.ndarray]:
        """The left texts followed by the right ones, and the group of each."""
        places = self._chance.random(BATCH)
        if self._is_synonyms:  # these are in the order of the hierarchy
            near = np.arange(SIBLINGS) * 3 / len(self._bounds)
            places[: BATCH // 2] = (places[: BATCH // 2 // SIBLINGS, None] + near).ravel() % 1
        chosen = np.unique(self._bounds[:-1].searchsorted(places))
        groups = np.concatenate([self._pairs.left[chosen], self._pairs.right[chosen]])
        sizes = self._groups.offsets[groups + 1] - self._groups.offsets[groups]
        # A group's first text is its label, which is drawn more often.
        members = (self._chance.random(len(groups)) ** 1.5 * sizes).astype(np.int64)
        if self._is_synonyms:
            half = len(chosen)
            members[half:] = (members[:half] + self._chance.integers(1, sizes[half:])) % sizes[
                half:
            ]
        return self._groups.offsets[groups] + members, groups


def gradient(sums: np.ndarray, groups: np.ndarray, sharpness: float) -> np.ndarray:
    """Of the cross-entropy of finding each left text's right one, and the reverse."""
    lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-3)
    vectors = sums / lengths
    left, right = np.split(vectors, 2)
    left_groups, right_groups = np.split(groups.astype(np.int32), 2)
    odds = np.exp(sharpness * (left @ right.T - 1))
    # Two children of one parent are no wrong answers for each other.
    is_repeat = (right_groups[:, None] == right_groups) | (left_groups[:, None] == left_groups)
    is_repeat |= left_groups[:, None] == right_groups
    np.fill_diagonal(is_repeat, False)
    odds[is_repeat] = 0
    errors = odds * (1 / odds.sum(axis=0) + 1 / odds.sum(axis=1, keepdims=True))
    errors[np.diag_indices_from(errors)] -= 2
    by_vector = np.concatenate([errors @ right, errors.T @ left])
    by_vector -= vectors * np.einsum("ij,ij->i", by_vector, vectors)[:, None]
    return by_vector / lengths


def train(
    pairs: TrainingPairs, pieces: list[str], teacher_count: int, start: np.ndarray
) -> np.ndarray:
    """The table, by Adagrad with one step size for each row."""
    splitter = WordPieces(pieces)
    weights = sif_weights(pieces, pairs)
    mixing = mixing_matrix(pieces, teacher_count)
    word_pieces = counts_matrix(Ragged.from_lists([*map(splitter.split, pairs.words)]), len(pieces))
    features = counts_matrix(pairs.texts, len(pairs.words)) @ (
        word_pieces @ sparse.diags_array(weights) @ mixing
    )
    centred = unit(start) - unit(start).mean(axis=0)
    start = unit(centred @ principal_axes(centred)[:, :DIMENSIONS])
    parameters = 2 * start - mixing @ start  # so that mixing them gives `start`
    squares = np.full(len(pieces), 0.1, np.float32)

    chance = np.random.default_rng(0)
    samplers = {name: Sampler(pairs.tasks[name], pairs.groups, chance) for name in TASKS}
    order = chance.choice(list(TASKS), STEPS, p=[task.share for task in TASKS.values()])
    for step, name in enumerate(order):
        texts, groups = samplers[name].draw()
        batch = features[texts]
        sums = batch @ parameters
        rows, columns = np.unique(batch.indices, return_inverse=True)
        by_row = sparse.csr_array((batch.data, columns, batch.indptr), (len(texts), len(rows))).T
        change = by_row.tocsr() @ gradient(sums, groups, TASKS[name].sharpness)
        squares[rows] += np.einsum("ij,ij->i", change, change)
        rate = LEARNING_RATE * min(1, 2 - 2 * step / STEPS)
        change *= (rate / np.sqrt(squares[rows]))[:, None]
        parameters[rows] -= change
    table = (mixing @ parameters) * weights[:, None]
    sample = features[chance.choice(features.shape[0], 100_000)] @ parameters
    return table @ principal_axes(unit(sample))


def main(data: Path, wheels: Path, output: Path = SHIPPED) -> None:
    pairs = make_pairs(training_text.entries(wheels, data), list(training_text.paragraphs(data)))
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json"))
    tokenizer.no_padding()
    by_number = sorted(tokenizer.get_vocab(), key=tokenizer.token_to_id)
    own = [p for p in by_number if p.isascii() and p.removeprefix(CONTINUATION).isalnum()]
    pieces = choose_pieces(pairs, own)
    table = train(pairs, pieces, len(own), teacher_vectors(pieces, tokenizer))
    PieceVectors.from_table(pieces, table).save(output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
