"""Writing to the store: build, add, remove and synonyms."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from loaders.catalogue import OPEN_ONTOLOGIES
from loaders.formats import FORMATS
from ontosim.cli import console, options
from ontosim.store import Store
from ontosim.tables.reader import Layout

log = logging.getLogger("ontosim")

_hierarchy = click.option(
    "--hierarchy",
    metavar="LIST",
    help="For OBO ontologies: the relations that make the hierarchy.  [default: is_a]",
)


@click.command()
@click.argument("format", type=click.Choice(["starter", *FORMATS]))
@click.argument("paths", nargs=-1, type=options.FILE)
@click.option("--name", help="The ontology's name in the store.")
@click.option("--sab", metavar="LIST", help="For umls: the sources.  [default: MSH,OMIM]")
@click.option("--rel", metavar="LIST", help="For umls: the relations.  [default: PAR,CHD]")
@click.option("--language", metavar="LAT", help="For umls: the names' language.  [default: ENG]")
@_hierarchy
@click.option("--download", is_flag=True, help="For mesh: fetch the newest files from NLM.")
@click.option("--year", type=click.IntRange(1999, 2200), help="With --download: the edition.")
@options.store
def build(format: str, paths: Sequence[Path], store: Store, **chosen: Any) -> None:
    """Add ontologies to the store, in place of any of the same name.

    starter downloads WordNet, MeSH, HGNC genes and ICD-10-CM. wordnet with no path reads your
    nltk_data.
    """
    from ontosim.building import build as building

    given = {key: value for key, value in chosen.items() if value is not None}
    if given.keys() & {"sab", "rel", "language"} and format != "umls":
        raise click.UsageError("--sab, --rel and --language go with umls.")
    with console.progress() as progress:
        building.build(format, *paths, store=store.path, progress=progress, **given)


@click.command()
@click.argument("name", type=click.Choice(list(OPEN_ONTOLOGIES), case_sensitive=False))
@_hierarchy
@options.store
def add(name: str, hierarchy: str | None, store: Store) -> None:
    """Download an open ontology, and add it to the store under that name.

    hpo comes with its disease annotations, as the sets omim and orpha.
    """
    from ontosim.building import build as building

    with console.progress() as progress:
        building.add(name, store=store.path, hierarchy=hierarchy, progress=progress)


@click.command()
@click.argument("name")
@options.store
def remove(name: str, store: Store) -> None:
    """Remove an ontology, with its annotations and your synonyms, and give the space back."""
    from ontosim.building import build as building

    building.remove(name, store=store.path)
    log.info("Removed %s from %s", name, store.path)


@click.command()
@click.argument("file", required=False, type=options.FILE)
@options.ontology
@click.option("--clear", is_flag=True, help="First remove those that you added before.")
@options.layout
@options.store
def synonyms(
    file: Path | None, ontology: str | None, clear: bool, layout: Layout, store: Store
) -> None:
    """Add your own synonyms and abbreviations, which win over the ontology's names.

    FILE is a table: a synonym on each row, and then its concept's id or exact name.
    """
    from ontosim.building.synonyms import add_synonyms

    if file is None and not clear:
        raise click.UsageError("Give a table of synonyms, or --clear.")
    add_synonyms(file or {}, ontology=ontology, clear=clear, layout=layout, store=store.path)
