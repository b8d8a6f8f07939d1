"""Link whole abstracts and compare with gold mentions.

Usage: python scripts/measure_linking.py FILE.pubtator...
"""

import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import ontosim


class Gold(NamedTuple):
    start: int
    end: int
    text: str
    ids: list[str]


class Abstract(NamedTuple):
    title: str
    text: str
    mentions: list[Gold]


def read_pubtator(path: Path) -> list[Abstract]:
    abstracts = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        title, body, *rows = block.strip("\n").split("\n")
        title, body = title.split("|", 2)[2], body.split("|", 2)[2]
        fields = [row.split("\t") for row in rows]
        mentions = [
            Gold(int(f[1]), int(f[2]), f[3], f[5].strip().replace("+", "|").split("|"))
            for f in fields
            if len(f) > 5
        ]
        abstracts.append(Abstract(title, f"{title} {body}", mentions))
    return abstracts


def outcomes(store: ontosim.Store, abstracts: list[Abstract], mapper: str) -> list[tuple]:
    """What became of each gold mention. Those that have no id (-1) count against us."""
    results = []
    linked = store.link([abstract.text for abstract in abstracts], mapper=mapper)
    for abstract, found in zip(abstracts, linked, strict=True):
        for gold in abstract.mentions:
            touching = [m for m in found if m.start < gold.end and gold.start < m.end]
            same = [m for m in touching if (m.start, m.end) == (gold.start, gold.end)]
            if same:
                outcome = "right" if same[0].ids[0] in gold.ids else "wrong id"
            elif any(m.ids[0] in gold.ids for m in touching):
                outcome = "right id, other span"
            else:
                outcome = "wrong id, other span" if touching else "not found"
            results.append((outcome, gold, touching))
    return results


def main() -> None:
    store = ontosim.open()
    for name in sys.argv[1:]:
        for mapper in ("scispacy", "dictionary"):
            counts = Counter(row[0] for row in outcomes(store, read_pubtator(Path(name)), mapper))
            shares = ", ".join(f"{k} {n / counts.total():.1%}" for k, n in counts.most_common())
            print(f"{Path(name).name}, {mapper}, {counts.total()} mentions: {shares}")


if __name__ == "__main__":
    main()
