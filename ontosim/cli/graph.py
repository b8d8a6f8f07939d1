"""Walking the graph: ancestors, descendants, is-a and export."""

from collections.abc import Callable
from pathlib import Path

import click

import ontosim
from ontosim.cli import options
from ontosim.cli.console import say, say_json
from ontosim.cli.terms import facts, resolve
from ontosim.concepts.ontology import Ontology
from ontosim.concepts.resolved import Resolved
from ontosim.concepts.results import Relative
from ontosim.store import Store
from ontosim.tables.writer import write_table


def _walk(find: Callable[[Ontology, Resolved], list[Relative]], summary: str) -> click.Command:
    @click.command(find.__name__, help=summary)
    @click.argument("term")
    @options.ontology
    @options.exact
    @options.as_json
    @options.output
    @options.store
    def command(
        term: str,
        ontology: str | None,
        exact: bool,
        as_json: bool,
        output: Path | None,
        store: Store,
    ) -> None:
        options.check_output(output, as_json)
        chosen = store.ontology_for([term], ontology)
        resolved = resolve(chosen, [term], exact)
        found = find(chosen, resolved)
        if as_json:
            say_json({**facts(resolved), find.__name__: [vars(one) for one in found]})
        else:
            rows = ((one.id, one.name, one.distance) for one in found)
            write_table(output, ["id", "name", "distance"], rows)

    return command


ancestors = _walk(Ontology.ancestors, "List the concepts above one, nearest first.")
descendants = _walk(Ontology.descendants, "List the concepts under one, nearest first.")


@click.command("is-a")
@click.argument("a")
@click.argument("b")
@options.ontology
@options.exact
@options.as_json
@options.store
def is_a(a: str, b: str, ontology: str | None, exact: bool, as_json: bool, store: Store) -> None:
    """Say whether A is B, or a kind of B."""
    chosen = store.ontology_for([a, b], ontology)
    resolved = resolve(chosen, [a, b], exact)
    answer = chosen.is_a(resolved[0], resolved[1])
    if as_json:
        say_json({**facts(resolved), "is_a": answer})
    else:
        say("yes" if answer else "no")


@click.command()
@click.argument("name")
@click.option("--within", metavar="TERM", help="Only this concept and the branch under it.")
@click.option(
    "--output",
    "-o",
    type=options.FILE,
    required=True,
    help="A .graphml file, a .json file for OBO Graphs, or a .tsv or .csv table of edges.",
)
@options.store
def export(name: str, within: str | None, output: Path, store: Store) -> None:
    """Write an ontology, or a branch of it, for other tools."""
    ontosim.export(name, output, within=within, store=store)
