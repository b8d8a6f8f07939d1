"""Writing to the store: build and ic."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from ontosim.cli import console, options
from ontosim.store import Store
from ontosim.tables.reader import Layout

log = logging.getLogger("ontosim")


def build_starter(path: Path) -> None:
    from ontosim.building import build as building

    with console.progress() as progress:
        building.build("starter", store=path, progress=progress)
        progress("Indexing names for the linker", 0, None)
        with Store(path) as store:
            store._linking.prepare()


@click.command()
@click.argument("format", type=click.Choice(["starter", "umls", "mesh", "wordnet", "obo"]))
@click.argument("paths", nargs=-1, type=options.FILE)
@click.option("--name", help="The ontology's name in the store.")
@click.option("--sab", metavar="LIST", help="For umls: the sources.  [default: MSH,OMIM]")
@click.option("--rel", metavar="LIST", help="For umls: the relations.  [default: PAR,CHD]")
@click.option("--language", metavar="LAT", help="For umls: the names' language.  [default: ENG]")
@click.option("--download", is_flag=True, help="For mesh: fetch the current files from NLM.")
@click.option("--year", type=click.IntRange(2000, 2200), help="With --download: the edition.")
@options.store
def build(
    format: str,
    paths: Sequence[Path],
    name: str | None,
    download: bool,
    year: int | None,
    store: options.StoreAccess,
    **umls: str | None,
) -> None:
    """Add ontologies to the store, in place of any of the same name.

    starter downloads WordNet, MeSH and HGNC genes. wordnet with no path reads your nltk_data.
    """
    from ontosim.building import build as building
    from ontosim.building import downloads

    given: dict = {key: value for key, value in umls.items() if value is not None}
    if given and format != "umls":
        raise click.UsageError("--sab, --rel and --language go with umls.")
    if (download and (format != "mesh" or paths)) or (year and not download):
        raise click.UsageError("--download goes with mesh and no path, and --year with --download.")
    if format == "starter" and not paths and not name:
        build_starter(store.path)
        return
    with console.progress() as progress, tempfile.TemporaryDirectory() as folder:
        if download:
            paths = downloads.fetch_mesh(Path(folder), year, progress)
        building.build(format, *paths, store=store.path, name=name, progress=progress, **given)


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
    store: options.StoreAccess,
) -> None:
    """Store information content from a table of counts, an ic-*.dat file or your own text."""
    from ontosim.building.information_content import add_ic

    opened = store()
    with console.progress() as progress:
        add_ic(
            opened,
            ontology,
            name,
            files,
            from_text=from_text,
            mapper=mapper,
            layout=layout,
            progress=progress,
        )
    log.info("Stored. Use it with --in %s --ic %s", ontology, name)
