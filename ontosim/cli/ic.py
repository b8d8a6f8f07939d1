"""ontosim ic"""

import logging
from collections.abc import Sequence
from pathlib import Path

import click

import ontosim
from ontosim.cli import console, options
from ontosim.store import Store
from ontosim.tables.reader import Layout

log = logging.getLogger("ontosim")


@click.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=options.FILE)
@click.option("--in", "ontology", metavar="NAME", required=True, help="The ontology.")
@click.option(
    "--text", "from_text", is_flag=True, help="The files are a corpus: count its concepts."
)
@options.mapper
@options.layout
@options.store
def ic(
    name: str,
    files: Sequence[Path],
    ontology: str,
    from_text: bool,
    mapper: str | None,
    layout: Layout,
    store: Store,
) -> None:
    """Store information content from a table of counts, an ic-*.dat file or your own text."""
    with console.progress() as progress:
        ontosim.add_ic(
            name,
            files,
            ontology=ontology,
            from_text=from_text,
            mapper=mapper,
            layout=layout,
            store=store,
            progress=progress,
        )
    log.info("Stored. Use it with --in %s --ic %s", ontology, name)
