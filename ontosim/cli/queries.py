"""Concept queries: lookup, nearest, sets and matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np

from measures.groups import AGGREGATES
from ontosim.cli import options
from ontosim.cli.console import say, say_json, warn
from ontosim.concepts.ontology import Ontology, Resolved
from ontosim.concepts.results import labelled
from ontosim.store import Store
from ontosim.support import plots
from ontosim.tables.columns import read_list, read_sets, split_terms
from ontosim.tables.reader import Layout, local_file, read_table
from ontosim.tables.writer import Cell, write_table


def _resolve(
    ontology: Ontology, terms: Sequence[str], exact: bool, from_file: bool = False
) -> Resolved:
    """In a file, an unknown term is reported and the rest go on."""
    resolved = ontology.resolve(terms, approximate=not exact, allow_unknown=from_file)
    warn(resolved.notices)
    return resolved


def _square(corner: str, names: Sequence[str], scores: np.ndarray, output: Path | None) -> None:
    rows: Iterator[list[Cell]] = (
        [name, *row.tolist()] for name, row in zip(names, scores, strict=True)
    )
    write_table(output, [corner, *names], rows)


@click.command()
@click.argument("term")
@options.ontology
@options.ic
@options.exact
@options.as_json
@options.store
def lookup(
    term: str, ontology: str | None, ic: str, exact: bool, as_json: bool, store: Store
) -> None:
    """Show a concept's names, parents, children, depth and information content."""
    chosen = store.ontology_for([term], ontology)
    resolved = _resolve(chosen, [term], exact)
    found = [asdict(concept) for concept in chosen.lookup(resolved, ic=ic)]
    if as_json:
        say_json({"ontology": chosen.name, "taken": resolved.taken, "concepts": found})
        return
    for concept in found:
        say(f"{labelled(concept)}, in {chosen.name}")
        say(f"  depth: {concept['depth']}\n  ic: {concept['ic']:.4f}")
        for key in ("synonyms", "alt_ids", "types", "positions", "parents", "children"):
            items = [item if isinstance(item, str) else labelled(item) for item in concept[key]]
            more = f"; and {len(items) - 30} more (see --json)" if len(items) > 30 else ""
            if items:
                say(f"  {key.replace('_', ' ')}: {'; '.join(items[:30])}{more}")


@click.command()
@click.argument("term")
@options.k
@options.ontology
@options.measure("path")
@click.option("--within", metavar="TERM", help="Keep only the branch under this concept.")
@options.types
@options.ic
@options.exact
@options.as_json
@options.output
@options.store
def nearest(
    term: str,
    k: int,
    ontology: str | None,
    measure: str,
    within: str | None,
    types: Sequence[str],
    ic: str,
    exact: bool,
    as_json: bool,
    output: Path | None,
    store: Store,
) -> None:
    """List the concepts closest to one."""
    options.check_output(output, as_json)
    chosen = store.ontology_for([term], ontology)
    resolved = _resolve(chosen, [term], exact)
    found = chosen.nearest(resolved, k, measure, within=within, types=types, ic=ic)
    if as_json:
        neighbours = [asdict(neighbour) for neighbour in found]
        say_json({"ontology": chosen.name, "taken": resolved.taken, "nearest": neighbours})
    else:
        write_table(output, ["id", "name", measure], [[n.id, n.name, n.score] for n in found])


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
    if path:
        with local_file(path) as file:
            named = read_sets(read_table(file, layout, "sets"), layout.columns)
    else:
        named = {"A": split_terms(pair[0]), "B": split_terms(pair[1])}
        if not all(named.values()):
            raise click.UsageError("A set is empty. Give each at least one term.")
    terms = list(dict.fromkeys(term for members in named.values() for term in members))
    chosen = store.ontology_for(terms, ontology)
    resolved, place = (
        _resolve(chosen, terms, exact, bool(path)),
        {t: i for i, t in enumerate(terms)},
    )
    groups = [resolved[[place[term] for term in members]] for members in named.values()]
    scores = chosen.sets(groups, None, measure, aggregate=aggregate, ic=ic)
    facts = {"ontology": chosen.name, "measure": measure, "taken": resolved.taken}
    if as_json and path:
        say_json({**facts, "aggregate": aggregate, "sets": [*named], "scores": scores.tolist()})
    elif as_json:
        say_json({**facts, "scores": {aggregate: float(scores[0, 1])}})
    elif path or output:
        _square("set", [*named], scores, output)
    else:
        say(f"{aggregate}\t{scores[0, 1]:.4f}")


@click.command()
@click.argument("terms", nargs=-1)
@click.option("--file", "path", type=options.FILE, help="One term on each line.")
@options.ontology
@options.measure("path")
@click.option("--plot", type=options.FILE, help="Draw a heat map in this .png, .svg or .pdf file.")
@options.ic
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
    if plot:
        plots.check_can_draw(plot)
    if path:
        with local_file(path) as file:
            listed = read_list(read_table(file, layout, "list"), layout.columns)
        terms = [term.strip() for _, term in listed if term.strip()]
    chosen = store.ontology_for(terms, ontology)
    resolved = _resolve(chosen, terms, exact, bool(path))
    scores = chosen.matrix(resolved, resolved, measure, ic=ic)
    if plot:
        plots.heat_map(plot, terms, scores, measure)
    if as_json:
        facts = {"ontology": chosen.name, "measure": measure, "taken": resolved.taken}
        say_json({**facts, "terms": list(terms), "scores": scores.tolist()})
    else:
        _square("term", terms, scores, output)
