"""Mention context on the NegEx test kit, over the findings that are linked.

Usage: python scripts/measure_context.py DATA [--misses]

The cues were developed on the first half. The rest, less the sentences that it repeats, is held out.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

import ontosim
from ontosim.statements.reader import StatementReader

DEVELOPMENT_ROWS = 608
# A context, and the column and label that the kit has for it.
LABELS = {
    "negated": ("negation", "Negated"),
    "historical": ("temporality", "Historical"),
    "hypothetical": ("temporality", "Not particular"),
    "other_person": ("experiencer", "Family member"),
}


Findings = list[tuple[dict[str, str], list[str]]]


def report(name: str, rows: list[dict[str, str]], show_misses: bool) -> None:
    """The kit marks whole phrases, such as "blood in the vagina", which may hold several mentions."""
    with ontosim.open() as store:
        linked = store.link([row["sentence"] for row in rows])
    reader = StatementReader()
    by_span: Findings = []
    by_mention: Findings = []
    for row, mentions in zip(rows, linked, strict=True):
        start, end = int(row["start"]), int(row["end"])
        overlaps = [min(end, mention.end) - max(start, mention.start) for mention in mentions]
        if max(overlaps, default=0) > 0:
            by_span.append((row, reader.contexts(row["sentence"], [(start, end)])[0]))
            by_mention.append((row, mentions[overlaps.index(max(overlaps))].context))
    print(f"{name}: {len(by_span)} of {len(rows)} findings are linked")
    print(" The context of the kit's span")
    score(by_span, show_misses)
    print(" The context of the mention that overlaps it most")
    score(by_mention, show_misses)


def score(findings: Findings, show_misses: bool) -> None:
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
