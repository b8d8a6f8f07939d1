"""Aligning two sentences' units one to one, by the Hungarian method, as SEMILAR does.

Two units are as close as the best of: their concepts in an ontology, their words in WordNet,
their spelling and, where there is an encoder, their vectors in context.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy.optimize import linear_sum_assignment

from concept_mapper.text.vocabulary import token_spans
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import InputError
from ontosim.embeddings.encoder import CHARACTERS_AT_ONCE
from ontosim.sentences import evidence
from ontosim.sentences.context import Context
from ontosim.sentences.protocol import Batch, Method, Uses
from ontosim.sentences.units import Units, read_concepts, read_words

# Weaker likenesses than these are mostly chance, and count as 0.
ONTOLOGY_FLOOR = 0.3
SPELLING_FLOOR = 0.75
# An encoder finds any two words a little alike. That adds to the score, but is no match.
LEAST_ENCODER_MATCH = 0.5
MAX_ALIGNED_UNITS = 5_000
_CELLS_AT_ONCE = 1_000_000


class _Sentences(NamedTuple):
    """The last four go by place among the units of all the texts."""

    units: Units
    words: Units
    word_of: np.ndarray  # for a unit of one word, that word's number plus one; else 0
    nodes: list[Ragged]  # in each ontology, and last in WordNet
    spellings: list[str | None]
    vectors: np.ndarray | None


class AlignmentScorer(Method):
    batch_pairs = 5_000

    def __init__(self, context: Context, encoder: str | None) -> None:
        setup, wordnet = context.link_setup(context.options.ontologies), context.wordnet()
        self._read_concepts = partial(read_concepts, context.ontologies.linker, setup)
        self._read_words = partial(read_words, context.ontologies.linker, wordnet)
        self._layers = context.layers(setup.ontologies, "path", ONTOLOGY_FLOOR)
        (self._wordnet,) = context.layers([wordnet.name], "path", ONTOLOGY_FLOOR)
        self._encoder = context.encoder(encoder) if encoder else None
        self.uses = Uses((*setup.ontologies, wordnet.name), (setup,))
        if encoder:
            self.batch_characters = CHARACTERS_AT_ONCE

    def compare(self, batch: Batch) -> np.ndarray:
        sentences = batch.read_once(self, self._read)
        units, scores = sentences.units, []
        for (a, b), kinds in zip(batch.pairs(), self._tables(batch, sentences), strict=True):
            weights = [units.weights[units.rows.row(side)] for side in (a, b)]
            scores.append(_align(kinds.max(axis=0), *weights)[0])
        return np.array(scores)

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        batch = Batch(sorted([a, b]), np.array([0]), np.array([1]), [], {})
        order = slice(None, None, -1 if a > b else 1)  # ties must break as they do when scoring
        sentences = self._read(batch.texts)
        units, kinds = sentences.units, next(self._tables(batch, sentences))
        weights = [units.weights[units.rows.row(side)] for side in (0, 1)]
        _, rows, columns = _align(kinds.max(axis=0), *weights)
        matches = []
        for i, j in zip(rows.tolist(), columns.tolist(), strict=True):
            kind = int(kinds[:, i, j].argmax())
            similarity = float(kinds[kind, i, j])
            if similarity > (LEAST_ENCODER_MATCH if kind == len(kinds) - 1 else 0):
                why = self._cause(sentences, kind, *(i, len(weights[0]) + j)[order])
                in_a, in_b = (i, j)[order]
                matches.append({"a": in_a, "b": in_b, "similarity": similarity, **why})
        sides = [
            evidence.describe(units, n, text, self._layers) for n, text in enumerate(batch.texts)
        ]
        return evidence.report("concepts", sides[order], matches)

    def _cause(self, sentences: _Sentences, kind: int, a: int, b: int) -> dict[str, Any]:
        """Why the units at these places are alike. `kind` is as in `_tables`."""
        source = ["same unit", *self._layers, self._wordnet, "spelling", "encoder"][kind]
        if source is self._wordnet:
            return self._wordnet.route(sentences.words, *sentences.word_of[[a, b]] - 1)
        if isinstance(source, evidence.Layer):
            return source.route(sentences.units, *sentences.units.rows.values[[a, b]])
        return {"by": source}

    def _read(self, texts: list[str]) -> _Sentences:
        units = self._read_concepts(texts)
        if (most := units.rows.lengths().max()) > MAX_ALIGNED_UNITS:
            raise InputError(
                f"A text has {most:,} distinct words and concepts, and alignment takes at most "
                f"{MAX_ALIGNED_UNITS:,}. Split it, or use the method com."
            )
        words, by_token = self._read_words(texts)
        first_words = by_token.values[by_token.offsets[units.rows.rows()] + units.starts]
        word_of = np.where(units.stops - units.starts == 1, first_words, 0)
        no_word = Ragged.from_lists([()])
        nodes = [units.nodes[layer.name].take(units.rows.values) for layer in self._layers]
        nodes.append(no_word.extended(words.nodes[self._wordnet.name]).take(word_of))
        spelt = [
            words.labels[word - 1] if word else units.labels[unit].lower()
            for word, unit in zip(word_of.tolist(), units.rows.values.tolist(), strict=True)
        ]
        spellings = [word if word.isalpha() and len(word) > 4 else None for word in spelt]
        vectors = self._vectors(texts, units) if self._encoder else None
        return _Sentences(units, words, word_of, nodes, spellings, vectors)

    def _tables(self, batch: Batch, sentences: _Sentences) -> Iterator[np.ndarray]:
        """For each pair, an array of (kind of likeness, left unit, right unit)."""
        units, _, word_of, nodes, spellings, vectors = sentences
        places = Ragged(units.rows.offsets, np.arange(len(word_of), dtype=np.uint32))
        lengths = units.rows.lengths()
        cells = np.cumsum(lengths[batch.left] * lengths[batch.right]) // _CELLS_AT_ONCE
        for part in np.split(np.arange(len(cells)), np.flatnonzero(np.diff(cells)) + 1):
            lefts, rights = batch.left[part], batch.right[part]
            rows, partners = (
                places.take(lefts).values,
                places.take(np.repeat(rights, lengths[lefts])),
            )
            unit_of = units.rows.values
            kinds = np.zeros((len(nodes) + 3, len(partners.values)), np.float32)
            kinds[0] = unit_of[rows][partners.rows()] == unit_of[partners.values]
            for kind, layer in enumerate([*self._layers, self._wordnet], 1):
                scores = layer.measure.one_to_many(
                    nodes[kind - 1].take(rows), nodes[kind - 1], partners
                )
                kinds[kind] = np.where(scores > ONTOLOGY_FLOOR, scores, 0)
            start = 0
            for a, b in zip(lefts.tolist(), rights.tolist(), strict=True):
                left, right = (slice(*places.offsets[side : side + 2]) for side in (a, b))
                shape = (len(kinds), lengths[a], lengths[b])
                table = kinds[:, start : start + shape[1] * shape[2]].reshape(shape)
                start += shape[1] * shape[2]
                table[-2] = process.cdist(
                    spellings[left],
                    spellings[right],
                    scorer=Indel.normalized_similarity,
                    score_cutoff=SPELLING_FLOOR,
                )
                if vectors is not None:
                    table[-1] = np.clip(vectors[left] @ vectors[right].T, 0, 1)
                yield table

    def _vectors(self, texts: list[str], units: Units) -> np.ndarray:
        """A unit's vector is the mean of its word pieces', at unit length."""
        assert self._encoder is not None
        vectors = []
        for row, (text, encoded) in enumerate(zip(texts, self._encoder.encode(texts), strict=True)):
            spans = np.array(token_spans(text)).reshape(-1, 2)
            these = slice(*units.rows.offsets[row : row + 2])
            vectors.append(
                encoded.pooled(spans[units.starts[these], 0], spans[units.stops[these] - 1, 1])
            )
        return np.concatenate(vectors)


def _align(
    similarity: np.ndarray, left: np.ndarray, right: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The share of both sentences' weight that the best alignment accounts for, and its pairs."""
    gain = similarity * (left[:, None] + right)
    rows, columns = linear_sum_assignment(gain, maximize=True)
    return gain[rows, columns].sum() / (left.sum() + right.sum() or 1), rows, columns
