"""Queries on one term: lookup and nearest."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ontosim.cli import options
from ontosim.cli.console import say, say_json
from ontosim.cli.terms import facts, resolve
from ontosim.concepts.results import labelled
from ontosim.store import Store
from ontosim.tables.writer import write_table

_MOST_SHOWN = 30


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
    """Show a concept's names, definition, place, relations and cross-references."""
    chosen = store.ontology_for([term], ontology)
    resolved = resolve(chosen, [term], exact)
    found = [asdict(concept) for concept in chosen.lookup(resolved, ic=ic)]
    if as_json:
        say_json({**facts(resolved), "concepts": found})
        return
    for concept in found:
        say(f"{labelled(concept)}, in {chosen.name}")
        if concept["definition"]:
            say(f"  definition: {concept['definition']}")
        say(f"  depth: {concept['depth']}\n  ic: {concept['ic']:.4f}")
        for heading, items in _lists(concept).items():
            hidden = len(items) - _MOST_SHOWN
            more = f"; and {hidden} more (see --json)" if hidden > 0 else ""
            if items:
                say(f"  {heading}: {'; '.join(items[:_MOST_SHOWN])}{more}")


def _lists(concept: dict[str, Any]) -> dict[str, list[str]]:
    lists = {
        "synonyms": concept["synonyms"],
        "alt ids": concept["alt_ids"],
        "types": concept["types"],
        "positions": concept["positions"],
        "parents": list(map(labelled, concept["parents"])),
        "children": list(map(labelled, concept["children"])),
    }
    for relation in concept["relations"]:
        heading = relation["relation"] + (", inverse" if relation["inverse"] else "")
        lists.setdefault(heading, []).append(labelled(relation))
    for reference in concept["cross_references"]:
        heading = "exact cross-references" if reference["exact"] else "other cross-references"
        text = labelled(reference) if reference["name"] else reference["id"]
        lists.setdefault(heading, []).append(text)
    return lists


@click.command()
@click.argument("term")
@options.k
@options.ontology
@options.measure("path")
@click.option("--within", metavar="TERM", help="Keep only the branch under this concept.")
@options.types
@options.ic
@options.encoder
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
    encoder: str | None,
    exact: bool,
    as_json: bool,
    output: Path | None,
    store: Store,
) -> None:
    """List the concepts closest to one."""
    options.check_output(output, as_json)
    chosen = store.ontology_for([term], ontology)
    resolved = resolve(chosen, [term], exact, measure)
    found = chosen.nearest(resolved, k, measure, within=within, types=types, ic=ic, encoder=encoder)
    if as_json:
        say_json({**facts(resolved), "nearest": [asdict(neighbour) for neighbour in found]})
    else:
        write_table(output, ["id", "name", measure], [[n.id, n.name, n.score] for n in found])
