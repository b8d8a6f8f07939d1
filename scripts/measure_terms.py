"""Spearman of the hierarchy's measures on each set of rated term pairs, and their coverage.

Usage: python scripts/measure_terms.py DATA

A pair with no score counts as 0.
"""

import sys
from pathlib import Path

import numpy as np
from fit_related import read_pairs
from scipy.stats import spearmanr

import ontosim

SETS = {
    "umnsrs_similarity": "mesh",
    "mayosrs": "mesh",
    "ehr_rel_a": "mesh",
    "minimayosrs_physicians": "mesh",
    "hliaoutakis": "mesh",
    "rg65": "wordnet",
    "simlex999": "wordnet",
}


def main(data: Path) -> None:
    store = ontosim.open()
    for name, ontology_name in SETS.items():
        ontology, (*sides, ratings) = store[ontology_name], read_pairs(data, name)
        a, b = (ontology.resolve(side, approximate=True, allow_unknown=True) for side in sides)
        cells = [name, ontology_name, str(len(ratings)), str(np.sum(a.known & b.known))]
        for measure in ("path", "lin", "wang"):
            scores = np.nan_to_num(ontology.pairs(a, b, measure))
            cells.append(f"{spearmanr(scores, ratings)[0]:.2f}")
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
