"""The AUC with which each measure tells two drugs that share a pharmacological action from two that do not.

Usage: python scripts/measure_drug_classes.py DATA

It uses MeSH in the default store. The starter set has ChEBI's classes, and none of MeSH's actions.
"""

import gzip
import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import ontosim

DRUGS = 1_000


def main(data: Path) -> None:
    actions = defaultdict(set)
    with gzip.open(data / "mesh" / "pharm_actions2024.tsv.gz", "rt", encoding="utf-8") as file:
        for drug, _, action, _ in (line.split("\t") for line in list(file)[1:]):
            actions[drug].add(action)
    mesh = ontosim.open()["mesh"]
    known = mesh.resolve(sorted(actions), allow_unknown=True)
    drugs = random.Random(0).sample(known[known.known].terms, DRUGS)
    rows, columns = np.triu_indices(DRUGS, 1)
    shares = [
        bool(actions[drugs[i]] & actions[drugs[j]]) for i, j in zip(rows, columns, strict=True)
    ]
    print(f"{len(shares):,} pairs of {DRUGS:,} drugs, of which {sum(shares):,} share an action")
    for measure in ("path", "lin", "wang", "related"):
        scores = mesh.matrix(drugs, drugs, measure)[rows, columns]
        print(f"| {measure} | {roc_auc_score(shares, scores):.3f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
