"""ontosim index"""

import logging
from collections.abc import Sequence
from pathlib import Path

import click

from ontology_store.errors import InputError
from ontosim.cli import console, options
from ontosim.retrieval.index_file import is_index
from ontosim.store import Store
from ontosim.tables.reader import Layout

log = logging.getLogger("ontosim")


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.FILE, metavar="FILE...")
@click.option("--output", "-o", type=options.FILE, required=True, help="The index file to write.")
@click.option("--add", is_flag=True, help="Keep what that index already holds.")
@options.layout
@options.store
def index(files: Sequence[Path], output: Path, add: bool, layout: Layout, store: Store) -> None:
    """Save the sentences of files, with their other columns, for 'ontosim search'."""
    if add and output.exists() and not is_index(output):
        raise InputError(
            f"{output} is not an index, so nothing can be added to it. Check the path."
        )
    first, *others = [output, *files] if add and output.exists() else files
    sentences = store.index(first, layout=layout)
    with console.progress() as progress:
        for path in others:
            sentences.add(path, layout=layout, progress=progress)
        sentences.save(output, progress=progress)
    log.info("Saved %s, which holds %s sentences.", output, f"{len(sentences):,}")
