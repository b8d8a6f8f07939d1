"""The AUC with which each measure tells two drugs that share a pharmacological action from two that do not.

Usage: python scripts/measure_drug_classes.py DATA

It uses MeSH in the default store. The starter set has ChEBI's classes, and none of MeSH's actions.
"""

import gzip
import random
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import ontosim

DRUGS = 1_000
MEASURES = ("path", "lin", "wang", "related")


def main(data: Path) -> None:
    actions = defaultdict(set)
    with gzip.open(data / "mesh" / "pharm_actions2024.tsv.gz", "rt", encoding="utf-8") as file:
        for drug, _, action, _ in (line.split("\t") for line in list(file)[1:]):
            actions[drug].add(action)
    mesh = ontosim.open()["mesh"]
    resolved = mesh.resolve(sorted(actions), allow_unknown=True)
    known = resolved[resolved.known].terms
    print(f"| Drugs | Pairs that share an action | {' | '.join(MEASURES)} |")
    for group, letters in (("Descriptors", "D"), ("With supplementary records", "CD")):
        drugs = random.Random(0).sample([id_ for id_ in known if id_[0] in letters], DRUGS)
        shares = [bool(actions[a] & actions[b]) for a, b in combinations(drugs, 2)]
        scores = (mesh.matrix(drugs, drugs, m)[np.triu_indices(DRUGS, 1)] for m in MEASURES)
        areas = " | ".join(f"{roc_auc_score(shares, one):.2f}" for one in scores)
        print(f"| {group} | {sum(shares):,} of {len(shares):,} | {areas} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
