"""Fit the models best, fast and biosses, and print how they do out of fold.

Usage: python scripts/fit_default_models.py DATA

The weights of best and fast are fitted to four tasks, which count equally. Their scale comes
from BIOSSES alone. Each has a short list of feature sets, and the choice among them is
repeated inside every fold.
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import fitting_data
import numpy as np
from fitting_data import Choice, Rated
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

import ontosim
from ontosim.sentences.citations import without_citations
from ontosim.sentences.models.loading import SHIPPED_FOLDER
from ontosim.sentences.models.pair_sample import pair_sample
from ontosim.statements.scale import adjust_scores
from ontosim.statements.stored import statement_reader
from ontosim.store import ontologies_of
from ontosim.support import model_files
from ontosim.training.agreement import pearson
from ontosim.training.regression import Line, fit_line, folds

ENCODER = "encoder-quick"
FEATURE_SETS = {
    "best": [
        [ENCODER, "greedy"],
        [ENCODER, "greedy", "pieces"],
        [ENCODER, "greedy", "qgram"],
        [ENCODER, "ubsm", "pieces"],
        [ENCODER, "ubsm", "qgram"],
    ],
    "fast": [["greedy"], ["greedy", "pieces"], ["ubsm", "qgram"], ["ubsm", "qgram", "pieces"]],
}
OPTIONS = {"mapper": "dictionary"}
FEATURE_COST = 0.002  # what a feature has to take off the loss to earn its place
FOLDS, REPEATS = 10, 3
CREDIT = "BIOSSES (Sogancioglu, Ozturk and Ozgur, 2017)"
Columns = Mapping[str, np.ndarray]  # each feature's scores


class Task(NamedTuple):
    """For a task of choices, a row holds the closer pair's scores less the further pair's."""

    columns: Columns
    ratings: np.ndarray

    def table(self, features: Sequence[str]) -> np.ndarray:
        return np.column_stack([self.columns[feature] for feature in features])

    def rows(self, chosen: np.ndarray) -> "Task":
        return Task({name: own[chosen] for name, own in self.columns.items()}, self.ratings[chosen])


class Model(NamedTuple):
    features: list[str]
    line: Line

    def predict(self, task: Task) -> np.ndarray:
        return self.line.predict(task.table(self.features))


def fit_shares(tasks: Mapping[str, Task], features: list[str]) -> tuple[float, np.ndarray]:
    """The least loss, and the features' shares that give it. Each task has a slope of its own."""
    tables = {name: task.table(features) for name, task in tasks.items()}
    is_same = 2 * tasks["questions"].ratings - 1

    def loss(parameters: np.ndarray) -> float:
        middle, slopes = parameters[0], np.exp(parameters[1:4])
        scores = {name: table @ softmax(parameters[4:]) for name, table in tables.items()}
        margins = [is_same * (scores["questions"] - middle), scores["synonyms"], scores["titles"]]
        # Each is the negative log-likelihood of a row: normal for ratings, and else logistic.
        r = pearson(scores["biosses"], tasks["biosses"].ratings)
        total = np.log(1 - r * r) / 2
        for slope, margin in zip(slopes, margins, strict=True):
            total += np.logaddexp(0, -slope * margin).mean()
        return total

    found = minimize(loss, np.array([0.6, 2.5, 2.5, 2.5, *[0] * len(features)]), method="L-BFGS-B")
    return found.fun + FEATURE_COST * len(features), softmax(found.x[4:])


def fit(tasks: Mapping[str, Task], feature_sets: list[list[str]]) -> Model:
    fits = [fit_shares(tasks, features) for features in feature_sets]
    chosen = int(np.argmin([loss for loss, _ in fits]))
    features, shares, rated = feature_sets[chosen], fits[chosen][1], tasks["biosses"]
    line = fit_line((rated.table(features) @ shares)[:, None], rated.ratings, "bounded")
    return Model(features, line._replace(weights=line.weights[0] * shares))


def out_of_fold(
    tasks: Mapping[str, Task], feature_sets: list[list[str]], questions: Rated, seed: int
) -> dict[str, np.ndarray]:
    """The pairs of one first question stay in one fold."""
    firsts = np.unique([a for a, _ in questions.pairs], return_inverse=True)[1]
    question_folds = np.random.default_rng(seed).permutation(firsts.max() + 1)[firsts] % FOLDS
    predicted = {name: np.empty(len(tasks[name].ratings)) for name in ("biosses", "questions")}
    for fold, rated_fold in enumerate(folds(tasks["biosses"].ratings, FOLDS, seed)):
        held_out = {"biosses": rated_fold, "questions": question_folds == fold}
        training = {name: tasks[name].rows(~rows) for name, rows in held_out.items()}
        model = fit({**tasks, **training}, feature_sets)
        for name, rows in held_out.items():
            predicted[name][rows] = model.predict(tasks[name].rows(rows))
    return predicted


def scored_tasks(
    store: ontosim.Store, rated: Mapping[str, Rated], choices: Mapping[str, list[Choice]]
) -> dict[str, Task]:
    features = {feature for sets in FEATURE_SETS.values() for own in sets for feature in own}
    scorers = store.scorers(sorted(features), **OPTIONS)

    def columns(pairs: list[tuple[str, str]]) -> dict[str, np.ndarray]:
        pairs = [(without_citations(a), without_citations(b)) for a, b in pairs]
        return {name: scorer.score(pairs) for name, scorer in scorers.items()}

    tasks = {name: Task(columns(pairs), ratings) for name, (pairs, ratings) in rated.items()}
    for name, own in choices.items():
        both = columns(fitting_data.pairs_of(own))
        tasks[name] = Task({f: s[0::2] - s[1::2] for f, s in both.items()}, np.ones(len(own)))
    return tasks


def save(name: str, model: Model, store: ontosim.Store, rated: list[Rated], figures: dict) -> None:
    linked = [ontologies_of(store).stored(name) for name in store.scorer("ubsm").uses.ontologies]
    weights = zip(model.features, model.line.weights.tolist(), strict=True)
    facts = {
        "features": [{"method": feature, "weight": weight} for feature, weight in weights],
        "intercept": model.line.intercept,
        "scale": [0.0, 4.0],
        "calibration": model.line.calibration,
        "drops_citations": True,
        "options": {**OPTIONS, "ontologies": [ontology.name for ontology in linked]},
        "ontologies": [
            {"name": o.name, "version": o.version, "fingerprint": o.fingerprint} for o in linked
        ],
        "fitted_on": f"{CREDIT}, question pairs (McCreery et al., 2020) and BC5CDR's training set",
        "cross_validation": figures,
        "fitted_pairs": " ".join(pair_sample(own.pairs) for own in rated),
    }
    model_files.save(SHIPPED_FOLDER / f"{name}.json", "regression", facts)


def fit_papers_regression(store: ontosim.Store, biosses: Rated) -> None:
    path, methods = SHIPPED_FOLDER / "biosses.json", ["qgram", "com", "doc2vec"]
    facts = ontosim.fit(*biosses, methods=methods, output=path, curve="bounded", store=store)
    del facts["notices"]
    model_files.save(path, "regression", facts | {"fitted_on": CREDIT})
    print("biosses", facts["features"], facts["cross_validation"])


def main(data: Path) -> None:
    store = ontosim.open()
    biosses, questions = (fitting_data.read_rated(data, n) for n in ("biosses", "question_pairs"))
    abstracts = fitting_data.read_abstracts(data, "bc5cdr_train")
    choices = {
        "synonyms": fitting_data.synonyms_and_siblings(abstracts, store["mesh"]),
        "titles": fitting_data.titles_and_conclusions(abstracts),
    }
    tasks = scored_tasks(store, {"biosses": biosses, "questions": questions}, choices)
    reader = statement_reader(ontologies_of(store))
    for name, feature_sets in FEATURE_SETS.items():
        rs, areas = [], []
        for seed in range(REPEATS):
            predicted = out_of_fold(tasks, feature_sets, questions, seed)
            scores = adjust_scores(reader, biosses.pairs, predicted["biosses"])
            rs.append(pearson(scores, biosses.ratings))
            scores = adjust_scores(reader, questions.pairs, predicted["questions"])
            areas.append(roc_auc_score(questions.ratings, scores))
        figures = {
            "folds": FOLDS,
            "repeats": REPEATS,
            "pooled_pearson": round(float(np.mean(rs)), 4),
            "question_pairs_auc": round(float(np.mean(areas)), 4),
        }
        model = fit(tasks, feature_sets)
        save(name, model, store, [biosses, questions], figures)
        print(name, model.features, model.line.weights.round(2), figures, flush=True)
    fit_papers_regression(store, biosses)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
