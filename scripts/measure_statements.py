"""Conflicts, duplicates and the scores of `best` on labelled pairs, and conflicts between abstracts.

Usage: python scripts/measure_statements.py DATA PAIRS... [--misses]

PAIRS are TSV files with sentence1, sentence2 and label: conflict, same or compatible.
"""

import csv
import random
import sys
from pathlib import Path

from sklearn.metrics import roc_auc_score

import ontosim

ABSTRACT_PAIRS = 40


def share(name: str, outcomes: list[bool]) -> None:
    print(f"  {name}: {sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / len(outcomes):.1%})")


def measure_pairs(store: ontosim.Store, path: Path, show_misses: bool) -> None:
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    pairs = [(row["sentence1"], row["sentence2"]) for row in rows]
    labels = [row["label"] for row in rows]
    conflicts = store.pair_conflicts(pairs)
    joined = [bool(store.dedupe(pair)) for pair in pairs]
    scores = store.scorer("best").score(pairs)

    def among(values: list, *wanted: str) -> list:
        return [value for value, label in zip(values, labels, strict=True) if label in wanted]

    flagged = list(map(bool, conflicts))
    print(f"{path.name}: {len(rows)} pairs")
    share("conflicts found", among(flagged, "conflict"))
    share("other pairs flagged", among(flagged, "same", "compatible"))
    share("differing pairs joined", among(joined, "conflict", "compatible"))
    share("same pairs joined", among(joined, "same"))
    is_same = [label == "same" for label in among(labels, "same", "conflict")]
    auc = roc_auc_score(is_same, among(list(scores), "same", "conflict"))
    print(f"  AUC of best, same over conflicting: {auc:.3f}")
    for pair, label, found, is_joined in zip(pairs, labels, conflicts, joined, strict=True):
        verdict = "conflict" if found else "same" if is_joined else "compatible"
        if show_misses and verdict != label:
            print(f"    {label}, taken for {verdict}: {' | '.join(pair)}", *map(tuple, found))


def measure_abstracts(store: ontosim.Store, data: Path) -> None:
    lines = (data / "linking" / "bc5cdr_train.pubtator").read_text(encoding="utf-8").splitlines()
    abstracts = [line.partition("|a|")[2] for line in lines if "|a|" in line]
    drawn = random.Random(0).sample(abstracts, 2 * ABSTRACT_PAIRS)
    conflicts = store.pair_conflicts(zip(drawn[0::2], drawn[1::2], strict=True))
    print("Arbitrary abstracts")
    share("pairs with a conflict", list(map(bool, conflicts)))


if __name__ == "__main__":
    data, *paths = (Path(argument) for argument in sys.argv[1:] if argument != "--misses")
    with ontosim.open() as opened:
        for labelled in paths:
            measure_pairs(opened, labelled, "--misses" in sys.argv)
        measure_abstracts(opened, data)
