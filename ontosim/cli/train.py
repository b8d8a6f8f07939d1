"""ontosim train"""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import ontosim
from ontosim.cli import console, options
from ontosim.store import Store

log = logging.getLogger("ontosim")


@click.command()
@click.argument("kind", type=click.Choice(["doc2vec", "word2vec", "sif", "tfidf"]))
@click.argument("corpus", nargs=-1, required=True, type=options.FILE)
@options.model_output
@click.option("--embedding", metavar="E", help="For sif and tfidf: the word embedding.")
@click.option(
    "--language", default="en", show_default=True, help="For sif: the corpus's language code."
)
@click.option(
    "--drop-stop-words", is_flag=True, help="For sif and tfidf: leave English stop words out."
)
@click.option(
    "--dimensions",
    type=click.IntRange(1, 10_000),
    default=100,
    show_default=True,
    help="The vectors' size.",
)
@click.option(
    "--epochs", type=click.IntRange(1), default=8, show_default=True, help="Passes over the corpus."
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    help="Rarer words are left out.",
)
@options.store
def train(kind: str, corpus: Sequence[Path], output: Path, store: Store, **settings: Any) -> None:
    """Train a model on text, gzipped text, or PubMed or PMC XML."""
    with console.progress() as progress:
        ontosim.train(kind, corpus, output=output, progress=progress, **settings)
    log.info("Saved %s.", output)
