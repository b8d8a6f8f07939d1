"""Mention context on the NegEx test kit, over the findings that are linked.

Usage: python scripts/measure_context.py DATA [--misses]

The cues were developed on the first half. The rest, less the sentences that it repeats, is held out.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

import ontosim

DEVELOPMENT_ROWS = 608
# A context, and the column and label that the kit has for it.
LABELS = {
    "negated": ("negation", "Negated"),
    "historical": ("temporality", "Historical"),
    "hypothetical": ("temporality", "Not particular"),
    "other_person": ("experiencer", "Family member"),
}


def linked_findings(rows: list[dict[str, str]]) -> list[tuple[dict[str, str], list[str]]]:
    """Each finding that a mention overlaps, with the context of the one that overlaps it most."""
    with ontosim.open() as store:
        linked = store.link([row["sentence"] for row in rows])
    findings = []
    for row, mentions in zip(rows, linked, strict=True):
        start, end = int(row["start"]), int(row["end"])
        overlaps = [min(end, mention.end) - max(start, mention.start) for mention in mentions]
        if max(overlaps, default=0) > 0:
            findings.append((row, mentions[overlaps.index(max(overlaps))].context))
    return findings


def report(name: str, rows: list[dict[str, str]], show_misses: bool) -> None:
    findings = linked_findings(rows)
    print(f"{name}: {len(findings)} of {len(rows)} findings are linked")
    for context, (column, label) in LABELS.items():
        counts: Counter[tuple[bool, bool]] = Counter()
        for row, found in findings:
            is_gold, is_found = row[column] == label, context in found
            counts[is_gold, is_found] += 1
            if show_misses and is_gold != is_found:
                text, start, end = row["sentence"], int(row["start"]), int(row["end"])
                quote = (
                    f"{text[max(start - 100, 0) : start]}[{text[start:end]}]{text[end : end + 40]}"
                )
                print(f"    {'missed' if is_gold else 'wrong'} {context}: {quote}")
        right, missed, wrong = counts[True, True], counts[True, False], counts[False, True]
        print(
            f"  {context}: {right + missed} labelled, precision {right / max(right + wrong, 1):.3f}, "
            f"recall {right / max(right + missed, 1):.3f}, "
            f"F {2 * right / max(2 * right + missed + wrong, 1):.3f}"
        )


def main(data: Path, show_misses: bool) -> None:
    with (data / "context" / "negex_kit.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    development = rows[:DEVELOPMENT_ROWS]
    seen = {row["sentence"] for row in development}
    report("Development", development, show_misses)
    report("Held out", [row for row in rows if row["sentence"] not in seen], show_misses=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--misses" in sys.argv)
