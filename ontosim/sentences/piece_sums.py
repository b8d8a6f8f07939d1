"""Piece vectors of sentences and of their units, from the tokens that the linker also reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from concept_mapper.text.hashing import BASE
from concept_mapper.text.piece_vectors import PieceVectors
from ontology_store.arrays.ragged import Ragged, ranges
from ontosim.concepts.linker import Linker, LinkSetup
from ontosim.concepts.token_cache import TokenCache, Tokens
from ontosim.embeddings.protocol import unit_length
from ontosim.sentences.units import Units, concept_units

_TEXTS_AT_ONCE = 20_000


class UnitVectors(NamedTuple):
    units: Units
    vectors: np.ndarray  # of the distinct wordings, at unit length
    wording_at: np.ndarray  # for each of `units.rows.values`


class _TokenPieces:
    def __init__(self, table: PieceVectors, tokens: list[str]) -> None:
        self._table, self._tokens = table, tokens
        self._pieces = Ragged.from_lists([])

    def of_all(self) -> Ragged:
        if fresh := self._tokens[self._pieces.size :]:
            self._pieces = self._pieces.extended(self._table.pieces_of_words(fresh))
        return self._pieces


def _token_pieces(cached: Tokens, table: PieceVectors) -> Ragged:
    return cached.table("pieces", lambda: _TokenPieces(table, cached.vocabulary.tokens)).of_all()


def sentence_sums(cache: TokenCache, table: PieceVectors, texts: Sequence[str]) -> np.ndarray:
    sums = np.empty((len(texts), table.dimensions), np.float32)
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        part = slice(start, start + _TEXTS_AT_ONCE)
        with cache.locked() as cached:
            tokens = cached.encoded(list(texts[part]))
            pieces = _token_pieces(cached, table).unite(tokens)
        sums[part] = table.sums_of_pieces(pieces)
    return sums


def read_unit_vectors(
    linker: Linker, setup: LinkSetup, table: PieceVectors, texts: list[str]
) -> UnitVectors:
    """A concept's vector is that of its name together with the words that the text has."""
    with linker.cache.locked() as cached:
        units = concept_units(linker, cached, setup, texts)
        tokens, token_pieces = cached.encoded(texts), _token_pieces(cached, table)
    base = tokens.offsets[units.rows.rows()]
    starts, stops = base + units.starts, base + units.stops
    # Equal units with the same sum of tokens, by a hash of their numbers, are worded alike.
    mixed = (tokens.values + np.uint64(1)) * BASE
    hashes = np.append(np.uint64(0), np.cumsum((mixed ^ mixed >> np.uint64(29)) * BASE))
    keys = hashes[stops] - hashes[starts] + units.rows.values
    _, firsts, wording_at = np.unique(keys, return_index=True, return_inverse=True)

    offsets, places = ranges(starts[firsts], stops[firsts])
    vectors = table.sums_of_pieces(token_pieces.unite(Ragged(offsets, tokens.values[places])))
    worded = units.rows.values[firsts]
    concepts = np.flatnonzero(sum(own.take(worded).lengths() for own in units.concepts.values()))
    named, name_at = np.unique(worded[concepts], return_inverse=True)
    vectors[concepts] += table.sums([units.labels[unit] for unit in named.tolist()])[name_at]
    return UnitVectors(units, unit_length(vectors), wording_at)
