"""Aligning two sentences' units one to one, by the Hungarian method, as SEMILAR does.

Two units are as close as the best of: their concepts in an ontology, their words in WordNet,
their spelling and, where there is an encoder, their vectors in context.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy.optimize import linear_sum_assignment

from concept_mapper.text.vocabulary import token_spans
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import InputError
from ontosim.sentences import evidence
from ontosim.sentences.context import Context
from ontosim.sentences.protocol import Batch, Method, Uses
from ontosim.sentences.units import Units, read_concepts, read_words

# Weaker likenesses than these are mostly chance, and count as 0.
ONTOLOGY_FLOOR = 0.3
SPELLING_FLOOR = 0.75
MAX_ALIGNED_UNITS = 5_000
_CELLS_AT_ONCE = 1_000_000


def build(context: Context, encoder: str | None) -> Method:
    return AlignmentScorer(context, encoder)


class AlignmentScorer(Method):
    def __init__(self, context: Context, encoder: str | None) -> None:
        setup, wordnet = context.link_setup(context.options.ontologies), context.wordnet()
        self._read_concepts = partial(read_concepts, context.ontologies.linker, setup)
        self._read_words = partial(read_words, context.ontologies.linker, wordnet)
        self._layers = context.layers(setup.ontologies, "path", ONTOLOGY_FLOOR)
        (self._wordnet,) = context.layers([wordnet.name], "path", ONTOLOGY_FLOOR)
        self._encoder = context.encoder(encoder) if encoder else None
        self.uses = Uses((*setup.ontologies, wordnet.name), (setup,))
        self.batch_pairs = 500 if encoder else 5_000

    def compare(self, batch: Batch) -> np.ndarray:
        units, words, word_of = self._read(batch.texts)
        scores = []
        for (a, b), kinds in zip(
            batch.pairs(), self._tables(batch, units, words, word_of), strict=True
        ):
            weights = [units.weights[units.rows.row(side)] for side in (a, b)]
            scores.append(_align(kinds.max(axis=0), *weights)[0])
        return np.array(scores)

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        swapped = a > b  # ties must break as they do when scoring
        batch = Batch([b, a] if swapped else [a, b], np.array([0]), np.array([1]), [])
        units, words, word_of = self._read(batch.texts)
        kinds = next(self._tables(batch, units, words, word_of))
        left, right = units.rows.row(0), units.rows.row(1)
        _, rows, columns = _align(kinds.max(axis=0), units.weights[left], units.weights[right])
        matches = []
        for i, j in zip(rows.tolist(), columns.tolist(), strict=True):
            kind, order = int(kinds[:, i, j].argmax()), slice(None, None, -1 if swapped else 1)
            if kind == 0 or kind > len(self._layers) + 1:
                why = {
                    "by": "same unit"
                    if kind == 0
                    else ("spelling", "encoder")[kind - len(self._layers) - 2]
                }
            elif kind <= len(self._layers):
                why = self._layers[kind - 1].route(units, *(left[i], right[j])[order])
            else:
                why = self._wordnet.route(
                    words, *(word_of[i] - 1, word_of[len(left) + j] - 1)[order]
                )
            if similarity := float(kinds[kind, i, j]):
                matches.append(
                    {**dict(zip("ab", (i, j)[order], strict=True)), "similarity": similarity, **why}
                )
        sides = [
            evidence.describe(units, n, text, self._layers) for n, text in enumerate(batch.texts)
        ]
        return evidence.report("concepts", sides[::-1] if swapped else sides, matches)

    def _read(self, texts: list[str]) -> tuple[Units, Units, np.ndarray]:
        """The units, the words, and for each unit of one word that word's number plus one."""
        units = self._read_concepts(texts)
        if (most := units.rows.lengths().max()) > MAX_ALIGNED_UNITS:
            raise InputError(
                f"A text has {most:,} distinct words and concepts, and alignment takes at most "
                f"{MAX_ALIGNED_UNITS:,}. Split it, or use the method com."
            )
        words, by_token = self._read_words(texts)
        first_words = by_token.values[by_token.offsets[units.rows.rows()] + units.starts]
        return units, words, np.where(units.stops - units.starts == 1, first_words, 0)

    def _tables(
        self, batch: Batch, units: Units, words: Units, word_of: np.ndarray
    ) -> Iterator[np.ndarray]:
        """For each pair, an array of (kind of likeness, left unit, right unit)."""
        places = Ragged(units.rows.offsets, np.arange(len(word_of), dtype=np.uint32))
        no_word = Ragged.from_lists([()])
        nodes = [units.nodes[layer.name].take(units.rows.values) for layer in self._layers]
        nodes.append(no_word.extended(words.nodes[self._wordnet.name]).take(word_of))
        spelt = [
            words.labels[word - 1] if word else units.labels[unit].lower()
            for word, unit in zip(word_of.tolist(), units.rows.values.tolist(), strict=True)
        ]
        spelt = [word if word.isalpha() and len(word) > 4 else None for word in spelt]
        vectors = self._vectors(batch.texts, units) if self._encoder else None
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
                    spelt[left],
                    spelt[right],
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
