"""Options that several commands share."""

import logging
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

import ontosim
from loaders.catalogue import STARTER_SUMMARY
from measures.concepts import MEASURE_TABLE
from ontology_store.errors import InputError
from ontosim.cli import console
from ontosim.cli.outputs import check_outputs
from ontosim.concepts.linker import MAPPERS
from ontosim.store import Store
from ontosim.support.locations import store_path

log = logging.getLogger("ontosim")

Command = Callable[..., None]
Decorator = Callable[[Command], Command]
Scoring = dict[str, Any]  # the options of Store.scorer
FILE = click.Path(path_type=Path)


def _store(store: str | None, cues: Path | None = None) -> Store:
    """A command that never uses it needs none. Only the default store is built unasked."""
    context = click.get_current_context()
    named = store or context.obj
    check_outputs(context.params, store_path(named))
    return Store.deferred(named, when_missing=None if named else _build_starter, cues=cues)


def _build_starter(path: Path) -> None:
    log.warning(
        "There is no store at %s, so the starter set will be built there: %s. "
        "It takes about two minutes.",
        path,
        STARTER_SUMMARY,
    )
    with console.progress() as progress:
        ontosim.build("starter", store=path, progress=progress)


def bundle(name: str, make: Callable[..., Any], **options: Decorator) -> Decorator:
    """Adds several options, and hands the command one argument made from them."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def bundled(**arguments: Any) -> None:
            given = {key: arguments.pop(key) for key in options}
            command(**arguments, **{name: make(**given)})

        wrapped: Command = bundled
        for option in reversed(options.values()):
            wrapped = option(wrapped)
        return wrapped

    return decorate


def split(values: Sequence[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def _layout(
    columns: str | None, header: bool | None, delimiter: str | None, sheet: str | None
) -> Any:
    from ontosim.tables.reader import Layout

    return Layout(split([columns or ""]), header, "\t" if delimiter == "tab" else delimiter, sheet)


def _scoring(
    ontologies: Sequence[str], weights: Sequence[str], unit_threshold: float | None, **others: Any
) -> dict[str, Any]:
    try:
        shares = {name: float(share) for name, share in (w.split("=") for w in split(weights))}
    except ValueError as error:
        raise InputError("--weight takes NAME=NUMBER, such as --weight wbsm=0.3.") from error
    given = {"ontologies": split(ontologies) or None, "weights": shares or None}
    return {**given, "threshold": unit_threshold, **others}


_store_path = click.option(
    "--store", metavar="PATH", help="The store; else ONTOSIM_STORE, else your own."
)
store = bundle("store", _store, store=_store_path)
store_with_cues = bundle(
    "store",
    _store,
    store=_store_path,
    cues=click.option("--cues", type=FILE, help="A table of your own cues, as for negation."),
)
layout = bundle(
    "layout",
    _layout,
    columns=click.option(
        "--columns", metavar="A,B", help="The input's columns, by name or number."
    ),
    header=click.option(
        "--header/--no-header", default=None, help="Whether the input has a header."
    ),
    delimiter=click.option(
        "--delimiter",
        type=click.Choice(["tab", ",", ";", "|", "<>"]),
        help="The input's delimiter.",
    ),
    sheet=click.option("--sheet", metavar="NAME", help="The sheet of an xlsx input."),
)
mapper = click.option(
    "--mapper", type=click.Choice(MAPPERS), help="How text is linked to concepts."
)
spacy_model = click.option(
    "--spacy-model", metavar="NAME", help="A spaCy model to find entities with."
)
ontologies = click.option(
    "--in", "ontologies", metavar="NAME", multiple=True, help="An ontology to link to."
)
scoring = bundle(
    "scoring",
    _scoring,
    mapper=mapper,
    ontologies=ontologies,
    weights=click.option(
        "--weight",
        "weights",
        metavar="NAME=W",
        multiple=True,
        help="COM's share for wbsm, ubsm or an ontology.",
    ),
    unit_threshold=click.option(
        "--unit-threshold",
        type=float,
        help="In WBSM and UBSM, similarities up to this are 0.",
    ),
    ic=click.option("--ic", metavar="NAME", help="The information content.  [default: seco]"),
    spacy_model=spacy_model,
    device=click.option("--device", metavar="D", help="Where an encoder runs: cpu, cuda or mps."),
)
ontology = click.option(
    "--in", "ontology", metavar="NAME", help="The ontology; else one that knows the terms."
)
ic = click.option(
    "--ic", default="seco", show_default=True, metavar="NAME", help="The information content."
)
encoder = click.option(
    "--encoder", metavar="MODEL", help="The sentence encoder of the measure related."
)
exact = click.option("--exact", is_flag=True, help="Never take a term for a near name.")
types = click.option(
    "--type", "types", metavar="TYPE", multiple=True, help="Keep only this semantic type."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
explain = click.option("--explain", is_flag=True, help="Show why.")
output = click.option("--output", "-o", type=FILE, help="Write a .tsv, .csv, .jsonl or .xlsx file.")
model_output = click.option(
    "--output", "-o", type=FILE, required=True, help="The model file to write."
)
rating = click.option("--rating", metavar="COLUMN", help="The column of ratings.")


def measure(default: str) -> Decorator:
    choice = click.Choice(list(MEASURE_TABLE), case_sensitive=False)
    return click.option(
        "--measure", type=choice, default=default, show_default=True, help="The concept measure."
    )


measures = click.option(
    "--measure",
    "measures",
    type=click.Choice(list(MEASURE_TABLE), case_sensitive=False),
    multiple=True,
    help="A concept measure; repeat for more.  [default: path]",
)
method = click.option(
    "--method", default="best", show_default=True, metavar="M", help="The sentence method."
)
methods = click.option(
    "--method",
    "methods",
    metavar="M",
    multiple=True,
    help="A method or saved model; repeat for more.",
)
k = click.option(
    "-k",
    "--k",
    "--top",
    "k",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    help="How many to give.",
)


def check_output(output: Path | None, as_json: bool) -> None:
    if output and as_json:
        raise click.UsageError("--json prints. For a file of JSON Lines, end --output in .jsonl.")
