"""Fit the weights of the measure `related`, and say how well it agrees with ratings it has not seen.

Usage: python scripts/fit_related.py DATA [--write]

It uses MeSH in the default store, which should be the starter set.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit
from scipy.stats import spearmanr
from sklearn.model_selection import KFold

import ontosim
from ontosim.concepts.related.measure import WEIGHTS_FILE, Related
from ontosim.store import ontologies_of

# Each file, with the lowest and the highest rating that its raters could give.
FITTED = {"umnsrs_similarity": (0, 1600), "mayosrs": (1, 10), "ehr_rel_a": (0, 3)}
HELD_OUT = {"minimayosrs_physicians": (1, 4), "hliaoutakis": (0, 1)}
RIDGE = 0.001  # the three vectors say much the same, so this spreads the weight among them
# The vectors were trained on the starter set's ontologies, so the ratings give these two no weight.
# They are kept for ontologies and drugs whose names the vectors do not know.
LEAST_WEIGHTS = {"hierarchy": 0.3, "classes": 0.75}
FOLDS = 10


class Rated(NamedTuple):
    parts: dict[str, np.ndarray]
    is_same: np.ndarray
    ratings: np.ndarray  # from 0 to 1

    def take(self, rows: np.ndarray) -> "Rated":
        return Rated(
            {name: values[rows] for name, values in self.parts.items()},
            self.is_same[rows],
            self.ratings[rows],
        )


class Blend(NamedTuple):
    weights: np.ndarray
    bias: float

    def scores(self, rated: Rated) -> np.ndarray:
        total = self.weights @ [*rated.parts.values()] + self.bias
        return np.where(rated.is_same, 1, expit(total))


def read_pairs(data: Path, name: str) -> tuple[Sequence[str], Sequence[str], np.ndarray]:
    lines = (data / "terms" / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    a, b, ratings = zip(*(line.split("\t")[:3] for line in lines[1:]), strict=True)
    return a, b, np.array(ratings, float)


def read(data: Path, store: ontosim.Store) -> dict[str, Rated]:
    ontologies = ontologies_of(store)
    related = Related(ontologies.hierarchy("mesh"), ontologies.database.ontologies.values())
    found = {}
    for name, (lowest, highest) in (FITTED | HELD_OUT).items():
        *sides, ratings = read_pairs(data, name)
        a, b = (store["mesh"].resolve(side, approximate=True, allow_words=True) for side in sides)
        scaled = (ratings - lowest) / (highest - lowest)
        found[name] = Rated(dict(related.parts(a, b)), related.pairs(a, b) == 1, scaled)
    return found


def fit(sets: list[Rated]) -> Blend:
    """Each set counts as much as another, and has its own bias, since raters differ in strictness."""
    count = len(sets[0].parts)

    def residuals(values: np.ndarray) -> np.ndarray:
        errors = [
            (Blend(values[:count], bias).scores(one) - one.ratings) / np.sqrt(len(one.ratings))
            for one, bias in zip(sets, values[count:], strict=True)
        ]
        return np.concatenate([*errors, np.sqrt(RIDGE) * values[:count]])

    lower = [LEAST_WEIGHTS.get(name, 0) for name in sets[0].parts] + [-np.inf] * len(sets)
    values = least_squares(residuals, np.ones(len(lower)), bounds=(lower, np.inf)).x
    return Blend(values[:count], values[count:].mean())


def out_of_fold(rated: Rated, others: list[Rated]) -> np.ndarray:
    scores = np.empty(len(rated.ratings))
    for train, test in KFold(FOLDS, shuffle=True, random_state=0).split(scores):
        scores[test] = fit([rated.take(train), *others]).scores(rated.take(test))
    return scores


def main(data: Path, write: bool) -> None:
    sets = read(data, ontosim.open())
    names = list(sets["mayosrs"].parts)
    blend = fit([sets[name] for name in FITTED])
    print(f"| Set | Pairs | Cross-validated | Fitted on the other sets | {' | '.join(names)} |")
    for name, rated in sets.items():
        others = [sets[other] for other in FITTED if other != name]
        columns = [out_of_fold(rated, others), fit(others).scores(rated), *rated.parts.values()]
        cells = [f"{spearmanr(c, rated.ratings)[0]:.3f}" if c.any() else "" for c in columns]
        cells[0] = cells[0] if name in FITTED else ""
        print(f"| {name} | {len(rated.ratings)} | {' | '.join(cells)} |")
    weights = dict(zip(names, blend.weights.round(3).tolist(), strict=True))
    text = json.dumps({"bias": round(blend.bias, 3), "weights": weights}, indent=2)
    print(text)
    if write:
        WEIGHTS_FILE.write_text(text + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--write" in sys.argv)
