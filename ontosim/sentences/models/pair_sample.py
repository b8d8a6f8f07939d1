"""Recognising the pairs that a model was fitted on, with none of their text kept."""

import hashlib
from collections.abc import Iterable

from ontosim.sentences.protocol import Pair

SAMPLE_SIZE = 64


def pair_hashes(pairs: Iterable[Pair]) -> set[str]:
    """The order of the two texts, their case and their spacing do not count."""
    keys = (ascii(sorted(" ".join(text.lower().split()) for text in pair)) for pair in pairs)
    return {hashlib.sha256(key.encode()).hexdigest()[:14] for key in keys}


def pair_sample(pairs: Iterable[Pair]) -> str:
    """The least hashes: a random sample that does not depend on the order of the rows."""
    return " ".join(sorted(pair_hashes(pairs))[:SAMPLE_SIZE])
