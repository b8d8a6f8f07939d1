"""The joint-vector cosine of Li et al. (2006), for a whole batch of sentence pairs."""

import math

import numpy as np

from ontology_store.arrays.kernel import Kernel
from ontology_store.arrays.ragged import Ragged


def joint_cosine(
    start: int,
    stop: int,
    sides: Ragged,
    best: np.ndarray,
    weights: np.ndarray,
    held_by: np.ndarray,
    out: np.ndarray,
) -> None:
    for pair in range(start, stop):
        first, middle = sides.offsets[2 * pair], sides.offsets[2 * pair + 1]
        last = sides.offsets[2 * pair + 2]
        for place in range(first, last):
            held_by[sides.values[place]] += 1
        product = norm_a = norm_b = 0.0
        for place in range(first, last):
            unit = sides.values[place]
            shared = held_by[unit] == 2
            if shared and place >= middle:
                continue
            other = 1.0 if shared else best[place]
            a, b = (1.0, other) if place < middle else (other, 1.0)
            square = weights[unit] * weights[unit]
            product += square * a * b
            norm_a += square * a * a
            norm_b += square * b * b
        for place in range(first, last):
            held_by[sides.values[place]] = 0
        out[pair] = min(product / math.sqrt(norm_a * norm_b), 1.0) if product > 0.0 else 0.0


JOINT_COSINE = Kernel(joint_cosine)


def joint_cosines(sides: Ragged, best: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Rows 2i and 2i + 1 of `sides` hold pair i's units, each once.

    `best` has each of those units' best similarity to the other sentence; `weights` goes by unit.
    """
    pairs = sides.size // 2
    return JOINT_COSINE.run(
        pairs,
        3 * len(best),
        (sides, best, weights),
        np.empty(pairs),
        lambda: np.zeros(len(weights), np.uint8),
    )
