"""Whether one method agrees with the ratings better than another does, on the same pairs."""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from ontosim.training.agreement import pearson, spearman


def williams_p(a_with_gold: float, b_with_gold: float, a_with_b: float, count: int) -> float:
    """Williams' two-sided test of two correlations that share a variable (Steiger, 1980, eq. 7)."""
    from scipy.stats import t

    ra, rb, rab = a_with_gold, b_with_gold, a_with_b
    if math.isclose(ra, rb, abs_tol=1e-12):
        return 1.0
    determinant = max(1 - ra**2 - rb**2 - rab**2 + 2 * ra * rb * rab, 0)
    variance = 2 * determinant * (count - 1) / (count - 3) + ((ra + rb) / 2) ** 2 * (1 - rab) ** 3
    if variance <= 0:  # one is the other's mirror image
        return 0.0
    statistic = (ra - rb) * math.sqrt((count - 1) * (1 + rab) / variance)
    return float(2 * t.sf(abs(statistic), count - 3))


def compare_all(scores: Mapping[str, np.ndarray], gold: np.ndarray) -> list[dict[str, Any]]:
    """For every two methods, over the pairs that both score: a's figure less b's, and its p."""
    comparisons = []
    for a, b in combinations(scores, 2):
        both = ~np.isnan(scores[a] + scores[b])
        x, y, ratings = scores[a][both], scores[b][both], gold[both]
        row: dict[str, Any] = {"a": a, "b": b, "pairs": len(ratings)}
        is_defined = len(ratings) > 3 and all(np.ptp(values) for values in (x, y, ratings))
        for name, correlation in (("pearson", pearson), ("spearman", spearman)):
            row[f"{name}_difference"] = row[f"{name}_p"] = None
            if is_defined:
                of_a, of_b = correlation(x, ratings), correlation(y, ratings)
                row[f"{name}_difference"] = of_a - of_b
                row[f"{name}_p"] = williams_p(of_a, of_b, correlation(x, y), len(ratings))
        comparisons.append(row)
    return comparisons
