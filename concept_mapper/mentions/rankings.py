"""The rankings of the mentions met so far. A mention is known by its ranking's number."""

from concept_mapper.mentions.scanning import NOTHING
from concept_mapper.ranking.ranker import Ranked

# Words are linked when it is at least this likely that they mean one of their candidates.
_LEAST_CONFIDENCE = 0.3
_LEAST_RIVAL_CONFIDENCE = 0.04


class Rankings(list[list[Ranked]]):
    def add(self, ranking: list[Ranked]) -> int:
        """Its number, or NOTHING if it is too doubtful to link."""
        if sum([ranked.confidence for ranked in ranking]) < _LEAST_CONFIDENCE:
            return NOTHING
        self.append(ranking)
        return len(self) - 1


def without_long_shots(ranking: list[Ranked]) -> list[Ranked]:
    return [ranked for ranked in ranking if ranked.confidence >= _LEAST_RIVAL_CONFIDENCE]
