"""Regenerate the models best and fast, and print the ablation.

Usage: python scripts/fit_default_models.py DATA

Each model has a short list of feature sets. Cross-validation picks one, and the reported figure
repeats that choice inside every training fold, so it does not flatter the winner.
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from reproduce_papers import rated

import ontosim
from ontosim.embeddings.encoder import DEFAULT_ENCODER
from ontosim.sentences.models.loading import SHIPPED_FOLDER
from ontosim.support import model_files
from ontosim.training import fitting, regression
from ontosim.training.agreement import pearson

CURVE = "bounded"
ENCODER, ALIGNED = f"encoder:{DEFAULT_ENCODER}", f"align:{DEFAULT_ENCODER}"
# This threshold gives a sibling concept no credit. With credit, a sibling that the linker knows
# would outrank a synonym that it does not.
OPTIONS = {
    "best": {"mapper": "scispacy", "threshold": 0.4},
    "fast": {"mapper": "dictionary", "threshold": 0.4},
}
CHOICES = {
    "best": [
        [ENCODER, "qgram", "ubsm", ALIGNED],
        [ENCODER, "qgram", "ubsm"],
        [ENCODER, "qgram", ALIGNED],
        [ENCODER, "qgram", "com"],
        [ENCODER, "block", "ubsm"],
    ],
    "fast": [["qgram", "ubsm"], ["qgram", "com"], ["block", "ubsm"], ["qgram", "ubsm", "align"]],
}
ABLATION = {
    "The encoder alone": [ENCODER],
    "With strings (`qgram`, `block`)": [ENCODER, "qgram", "block"],
    "With the ontologies (`ubsm`)": [ENCODER, "qgram", "block", "ubsm"],
    "With WordNet (`wbsm`)": [ENCODER, "qgram", "block", "ubsm", "wbsm"],
    "With alignment (`align:E`)": [ENCODER, "qgram", "block", "ubsm", "wbsm", ALIGNED],
}
Columns = Mapping[str, np.ndarray]


def table(columns: Columns, methods: Sequence[str]) -> np.ndarray:
    return np.column_stack([columns[method] for method in methods])


def choose(columns: Columns, choices: list[list[str]], gold: np.ndarray, repeats: int) -> list[str]:
    def error(methods: list[str]) -> float:
        predicted = regression.out_of_fold(table(columns, methods), gold, CURVE, repeats=repeats)
        return float(np.mean((predicted - gold) ** 2))

    return min(choices, key=error)


def nested(columns: Columns, choices: list[list[str]], gold: np.ndarray) -> np.ndarray:
    predicted = np.empty((10, len(gold)))
    for seed in range(10):
        for test in regression.folds(gold, 10, seed):
            training = {method: values[~test] for method, values in columns.items()}
            features = table(columns, choose(training, choices, gold[~test], repeats=1))
            line = regression.fit_line(features[~test], gold[~test], CURVE)
            predicted[seed, test] = line.predict(features[test])
    return predicted


def resampled(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """Pooled r, as the mean over repeats: on all pairs, then on 1,000 fixed resamples of them."""
    samples = np.random.default_rng(0).integers(len(gold), size=(1000, len(gold)))
    rows = [np.arange(len(gold)), *samples]
    return np.array([np.mean([pearson(one[r], gold[r]) for one in predicted]) for r in rows])


def interval(values: np.ndarray, sign: str = "") -> str:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return f"{values[0]:{sign}.3f} [{low:{sign}.3f}, {high:{sign}.3f}]"


def main(data: Path) -> None:
    store, (pairs, gold, _) = ontosim.open(), rated(data, "biosses")
    by_model = {}
    for name, choices in CHOICES.items():
        sets = [*choices, *ABLATION.values()] if name == "best" else choices
        methods = list(dict.fromkeys(method for methods in sets for method in methods))
        scorers = store.scorers(methods, **OPTIONS[name])
        features, _ = fitting.feature_table([*scorers.values()], pairs, drop_citations=True)
        columns = by_model[name] = dict(zip(methods, features.T, strict=True))
        chosen, path = choose(columns, choices, gold, repeats=10), SHIPPED_FOLDER / f"{name}.json"
        facts = ontosim.fit(
            pairs,
            gold,
            methods=chosen,
            output=path,
            curve=CURVE,
            drop_citations=True,
            store=store,
            **OPTIONS[name],
        )
        del facts["notices"]
        facts["fitted_on"] = "BIOSSES (Sogancioglu, Ozturk and Ozgur, 2017)"
        honest = resampled(nested(columns, choices, gold), gold)
        facts["cross_validation"]["pooled_pearson_with_selection"] = round(honest[0], 4)
        model_files.save(path, "regression", facts)
        print(f"| `{name}` | {', '.join(chosen)} | {interval(honest)} |")
    before = None
    for step, methods in ABLATION.items():
        now = resampled(regression.out_of_fold(table(by_model["best"], methods), gold, CURVE), gold)
        print(
            f"| {step} | {interval(now)} | {'' if before is None else interval(now - before, '+')} |"
        )
        before = now


if __name__ == "__main__":
    main(Path(sys.argv[1]))
