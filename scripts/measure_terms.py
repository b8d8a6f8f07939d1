"""Spearman and coverage on each set of rated term pairs.

Usage: python scripts/measure_terms.py DATA
"""

import sys
from pathlib import Path

import ontosim
from ontosim.tables.columns import read_rated
from ontosim.tables.jobs import ConceptJob
from ontosim.tables.reader import Layout, local_file, read_table
from ontosim.training.agreement import agreement

GENERAL_ENGLISH = ("rg65", "simlex999")


def main(data: Path) -> None:
    store = ontosim.open()
    for path in sorted((data / "terms").glob("*.tsv")):
        with local_file(path) as file:
            pairs, gold, _ = read_rated(read_table(file, Layout()), (), None, "terms")
        cells = [path.stem, "wordnet" if path.stem in GENERAL_ENGLISH else "mesh", str(len(gold))]
        for approximate in (True, False):
            scores = (
                ConceptJob(cells[1], ["path", "lin"], approximate=approximate)
                .start(lambda: store)(pairs)
                .scores
            )
            path_measure, lin = (agreement(column, gold) for column in scores.T)
            cells += [
                str(lin["scored"]),
                f"{path_measure['spearman']:.2f}",
                f"{lin['spearman']:.2f}",
            ]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
