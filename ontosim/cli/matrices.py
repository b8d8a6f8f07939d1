"""Every two of many: matrix for terms, and sets for sets of them."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from measures.groups import AGGREGATES
from ontology_store.errors import InputError
from ontosim.cli import options
from ontosim.cli.console import say, say_json
from ontosim.cli.terms import facts, resolve, resolve_options
from ontosim.store import Store
from ontosim.support import plots
from ontosim.support.notices import log_notices
from ontosim.tables.columns import read_list, split_terms
from ontosim.tables.reader import Layout, local_file, open_table
from ontosim.tables.term_sets import read_term_sets, resolve_sets
from ontosim.tables.writer import write_table

# These two hold all their scores at once.
MAX_PLOTTED_TERMS = 5_000
MAX_ANNOTATED_SETS = 2_000


@click.command()
@click.argument("terms", nargs=-1)
@click.option("--file", "path", type=options.FILE, help="One term on each line.")
@options.ontology
@options.measure("path")
@click.option("--plot", type=options.FILE, help="Draw a heat map in this .png, .svg or .pdf file.")
@options.ic
@options.encoder
@options.exact
@options.as_json
@options.output
@options.layout
@options.store
def matrix(
    terms: Sequence[str],
    path: Path | None,
    ontology: str | None,
    measure: str,
    plot: Path | None,
    ic: str,
    encoder: str | None,
    exact: bool,
    as_json: bool,
    output: Path | None,
    layout: Layout,
    store: Store,
) -> None:
    """Compare every two of a list of terms."""
    options.check_output(output, as_json)
    if bool(terms) == bool(path):
        raise click.UsageError("Give some terms, or else --file.")
    if path:
        with open_table(path, layout, "list") as table:
            terms = [term.strip() for _, term in read_list(table, layout.columns) if term.strip()]
        log_notices(table.notices)
    if plot:
        plots.check_can_draw(plot)
        if len(terms) > MAX_PLOTTED_TERMS:
            raise InputError(f"A heat map holds {MAX_PLOTTED_TERMS:,} terms at most. Give fewer.")
    chosen = store.ontology_for(terms, ontology)
    resolved = resolve(chosen, terms, exact, measure, bool(path))
    rows: Iterable[np.ndarray]
    if plot:
        rows = chosen.matrix(resolved, resolved, measure, ic=ic, encoder=encoder)
        plots.heat_map(plot, terms, rows, measure)
    else:
        rows = chosen.matrix_rows(resolved, resolved, measure, ic=ic, encoder=encoder)
    if as_json:
        _say_json_rows({**facts(resolved), "measure": measure, "terms": list(terms)}, rows)
    else:
        _write_square("term", terms, rows, output)


@click.command()
@click.argument("pair", nargs=-1, metavar="[A B]")
@click.option("--file", "path", type=options.FILE, help="Sets to compare all against all.")
@options.ontology
@options.measure("lin")
@click.option(
    "--aggregate",
    type=click.Choice(AGGREGATES, case_sensitive=False),
    default="bma",
    show_default=True,
    help="Best-match average, the best match, or simGIC.",
)
@click.option(
    "--ic",
    default="seco",
    show_default=True,
    help="The information content; 'cohort' counts these sets.",
)
@options.encoder
@options.exact
@options.as_json
@options.output
@options.layout
@options.store
def sets(
    pair: tuple[str, ...],
    path: Path | None,
    ontology: str | None,
    measure: str,
    aggregate: str,
    ic: str,
    encoder: str | None,
    exact: bool,
    as_json: bool,
    output: Path | None,
    layout: Layout,
    store: Store,
) -> None:
    """Compare two sets of terms, each joined by ";", or every two sets in a file."""
    options.check_output(output, as_json)
    if len(pair) != (0 if path else 2):
        raise click.UsageError("Give two sets, such as 'fever; cough' 'asthma', or else --file.")
    named = _read_sets(path, layout) if path else _split_pair(pair)
    chosen = store.ontology_for([term for terms in named.values() for term in terms], ontology)
    resolved = resolve_sets(chosen, named, **resolve_options(exact, measure, bool(path)))
    log_notices([*chosen.notices([measure]), *resolved.terms.notices])
    groups = list(resolved.sets.values())
    scores = chosen.sets(groups, None, measure, aggregate=aggregate, ic=ic, encoder=encoder)
    known = {**facts(resolved.terms), "measure": measure}
    if as_json and path:
        known |= {"aggregate": aggregate, "sets": [*named], "dropped": resolved.dropped()}
        _say_json_rows(known, scores)
    elif as_json:
        say_json({**known, "scores": {aggregate: float(scores[0, 1])}})
    elif path or output:
        _write_square("set", [*named], scores, output)
    else:
        say(f"{aggregate}\t{scores[0, 1]:.4f}")


def _read_sets(path: Path, layout: Layout) -> dict[str, list[str]]:
    with local_file(path) as file:
        found = read_term_sets(file, layout)
    if found.format in ("HPOA", "GAF") and len(found.sets) > MAX_ANNOTATED_SETS:
        raise InputError(
            f"{file.label} has {len(found.sets):,} sets of {found.format} annotations, and the "
            f"limit for comparing every two is {MAX_ANNOTATED_SETS:,}. Store them with 'ontosim "
            "annotate NAME FILE --in ONTOLOGY', and then use 'ontosim rank TERMS --against NAME'."
        )
    log_notices(found.notices)
    return found.by_id()


def _split_pair(pair: Sequence[str]) -> dict[str, list[str]]:
    named = {"A": split_terms(pair[0]), "B": split_terms(pair[1])}
    if not all(named.values()):
        raise click.UsageError("A set is empty. Give each at least one term.")
    return named


def _write_square(
    corner: str, names: Sequence[str], rows: Iterable[np.ndarray], output: Path | None
) -> None:
    cells = ([name, *row.tolist()] for name, row in zip(names, rows, strict=True))
    write_table(output, [corner, *names], cells)


def _say_json_rows(known: dict[str, Any], rows: Iterable[np.ndarray]) -> None:
    """One object, whose last member, "scores", is written a row at a time."""
    sys.stdout.write(json.dumps(known).removesuffix("}") + ', "scores": [')
    for position, row in enumerate(rows):
        numbers = json.dumps(row.tolist()).replace("NaN", "null")
        sys.stdout.write(f", {numbers}" if position else numbers)
    sys.stdout.write("]}\n")
