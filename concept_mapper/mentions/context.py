"""Choosing among an abbreviation's senses by the words around it."""

import numpy as np

from concept_mapper.mentions.scanning import Found
from concept_mapper.ranking.ranker import Ranked
from concept_mapper.term_mapper import Stages
from concept_mapper.text.vocabulary import Vocabulary
from ontology_store.arrays.ragged import Ragged

_TOKENS_ON_EACH_SIDE = 60


class Context:
    def __init__(
        self, stages: Stages, vocabulary: Vocabulary, rankings: list[list[Ranked]]
    ) -> None:
        """It adds to `rankings` one for each use of an ambiguous abbreviation."""
        self._stages, self._vocabulary, self._rankings = stages, vocabulary, rankings
        self._is_ambiguous: list[bool] = []  # by ranking

    def choose_senses(self, tokens: Ragged, found: Found) -> None:
        for ranking in self._rankings[len(self._is_ambiguous) :]:
            self._is_ambiguous.append(len(ranking) > 1 and ranking[0].match == "abbreviation")
        ambiguous = {
            place: self._rankings[number]
            for place, number in enumerate(found.rankings.tolist())
            if self._is_ambiguous[number]
        }
        if not ambiguous:
            return
        contexts = [self._around(tokens, found.starts[i], found.stops[i]) for i in ambiguous]
        senses = list({ranked.entry.name for ranking in ambiguous.values() for ranked in ranking})
        vectors = dict(zip(senses, self._stages.embed(senses), strict=True))
        for place, context in zip(ambiguous, self._stages.embed(contexts), strict=True):
            cosines = [float(vectors[ranked.entry.name] @ context) for ranked in ambiguous[place]]
            found.rankings[place] = len(self._rankings)
            self._rankings.append(self._stages.ranker.in_context(ambiguous[place], cosines))

    def _around(self, tokens: Ragged, start: int, stop: int) -> str:
        """The distinct words near a mention, in its own text, less any that it has itself."""
        row = np.searchsorted(tokens.offsets, start, side="right") - 1
        first = max(tokens.offsets[row], start - _TOKENS_ON_EACH_SIDE)
        last = min(tokens.offsets[row + 1], stop + _TOKENS_ON_EACH_SIDE)
        around = set(tokens.values[first:last].tolist()) - set(tokens.values[start:stop].tolist())
        return " ".join(sorted(self._vocabulary.tokens[number] for number in around))
