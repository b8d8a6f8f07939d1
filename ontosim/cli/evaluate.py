"""ontosim evaluate"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import ontosim
from ontosim.cli import console, options
from ontosim.store import Store
from ontosim.support.notices import log_notices
from ontosim.tables.reader import Layout


@click.command()
@click.argument("file", type=options.FILE)
@options.methods
@options.measures
@options.rating
@options.exact
@options.encoder
@click.option(
    "--plot", type=options.FILE, help="Draw scores against ratings in a .png, .svg or .pdf file."
)
@options.as_json
@options.scoring
@options.layout
@options.store
def evaluate(
    file: Path,
    methods: Sequence[str],
    measures: Sequence[str],
    rating: str | None,
    exact: bool,
    encoder: str | None,
    plot: Path | None,
    as_json: bool,
    scoring: options.Scoring,
    layout: Layout,
    store: Store,
) -> None:
    """Compare scores with people's ratings of sentence pairs or term pairs.

    --method all takes every method that runs by its name. With several, p_against_top is the
    paired test of each one's Pearson r against the highest.
    """
    if methods and measures:
        raise click.UsageError("Give --method for sentences or --measure for terms, not both.")
    report = ontosim.evaluate(
        file,
        rating,
        methods=methods,
        measures=measures,
        exact=exact,
        encoder=encoder,
        plot=plot,
        layout=layout,
        store=store,
        **scoring,
    )
    log_notices(report["notices"])
    if as_json:
        console.say_json(report)
        return
    tests = _tests_against_top(report)
    header = ["method", "pearson", "spearman", "mse", "coverage"]
    console.say("\t".join([*header, "p_against_top"] if tests else header))
    for name, result in report["results"].items():
        figures = [_with_interval(result, key) for key in ("pearson", "spearman", "mse")]
        cells = [name, *figures, f"{result['scored']}/{result['pairs']}"]
        console.say("\t".join([*cells, tests.get(name, "top")] if tests else cells))


def _tests_against_top(report: dict[str, Any]) -> dict[str, str]:
    results = report["results"]
    top = max(results, key=lambda name: results[name]["pearson"] or -1)
    tests = {}
    for row in report["comparisons"]:
        if top in (row["a"], row["b"]):
            other = row["a"] if row["b"] == top else row["b"]
            tests[other] = "undefined" if row["pearson_p"] is None else f"{row['pearson_p']:.2g}"
    return tests


def _with_interval(result: dict[str, Any], key: str) -> str:
    if result[key] is None:
        return "undefined (no variation)"
    low, high = result[f"{key}_interval"]
    return f"{result[key]:.3f} [{low:.3f}, {high:.3f}]"
