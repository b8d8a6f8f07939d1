"""ontosim fit"""

from collections.abc import Sequence
from pathlib import Path

import click

import ontosim
from ontosim.cli import console, options
from ontosim.store import Store
from ontosim.support.notices import log_notices
from ontosim.tables.reader import Layout


@click.command()
@click.argument("rated_pairs", type=options.FILE)
@click.option(
    "--method",
    "methods",
    metavar="M",
    multiple=True,
    required=True,
    help="A feature; repeat for more.",
)
@options.model_output
@options.rating
@click.option(
    "--folds",
    type=click.IntRange(2),
    default=10,
    show_default=True,
    help="Folds of cross-validation.",
)
@click.option(
    "--repeats", type=click.IntRange(1), default=10, show_default=True, help="Its repeats."
)
@click.option(
    "--curve",
    type=click.Choice(["linear", "bounded", "isotonic"]),
    default="linear",
    show_default=True,
    help="What maps the weighted sum to a score.",
)
@click.option("--drop-citations", is_flag=True, help="Remove citation markers before scoring.")
@options.as_json
@options.scoring
@options.layout
@options.store
def fit(
    rated_pairs: Path,
    methods: Sequence[str],
    output: Path,
    rating: str | None,
    folds: int,
    repeats: int,
    curve: str,
    drop_citations: bool,
    as_json: bool,
    scoring: options.Scoring,
    layout: Layout,
    store: Store,
) -> None:
    """Fit a regression from methods' scores to ratings. With one method it calibrates it."""
    model = ontosim.fit(
        rated_pairs,
        rating,
        methods=methods,
        output=output,
        curve=curve,
        drop_citations=drop_citations,
        folds=folds,
        repeats=repeats,
        layout=layout,
        store=store,
        **scoring,
    )
    log_notices(model["notices"])
    if as_json:
        console.say_json(model)
        return
    for name, value in model["cross_validation"].items():
        console.say(f"{name}\t{value}")
    console.say(f"intercept\t{model['intercept']:.4f}")
    for feature in model["features"]:
        console.say(f"weight of {feature['method']}\t{feature['weight']:.4f}")
