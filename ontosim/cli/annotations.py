"""Annotated sets: annotate stores them, and rank searches them."""

from collections.abc import Iterator
from pathlib import Path

import click

import ontosim
from ontosim.cli import options
from ontosim.cli.console import say_json
from ontosim.cli.terms import resolve_options
from ontosim.concepts.results import RankedSet, TermMatch
from ontosim.store import Store, ontologies_of
from ontosim.support.notices import log_notices
from ontosim.tables.columns import split_terms
from ontosim.tables.reader import Layout, local_file
from ontosim.tables.term_sets import read_queries, resolve_sets
from ontosim.tables.writer import Cell, write_table


@click.command()
@click.argument("name")
@click.argument("file", type=options.FILE)
@click.option("--in", "ontology", metavar="NAME", required=True, help="The ontology.")
@options.layout
@options.store
def annotate(name: str, file: Path, ontology: str, layout: Layout, store: Store) -> None:
    """Store named sets of concepts, from HPOA, GAF, phenopackets or a table."""
    ontosim.annotate(name, file, ontology=ontology, layout=layout, store=store.path)


@click.command()
@click.argument("terms", required=False, metavar='["TERM; TERM"]')
@click.option("--file", "path", type=options.FILE, help="Terms, sets of them, or phenopackets.")
@click.option("--against", metavar="NAME", required=True, help="The annotations, such as omim.")
@options.k
@click.option("--in", "ontology", metavar="NAME", help="Else the one that has the annotations.")
@options.exact
@options.as_json
@options.output
@options.layout
@options.store
def rank(
    terms: str | None,
    path: Path | None,
    against: str,
    k: int,
    ontology: str | None,
    exact: bool,
    as_json: bool,
    output: Path | None,
    layout: Layout,
    store: Store,
) -> None:
    """Rank annotated sets, such as diseases, by how well each matches some terms."""
    options.check_output(output, as_json)
    if (terms is None) == (path is None):
        raise click.UsageError("Give terms, such as 'seizure; microcephaly', or else --file.")
    chosen = store.ontology_with(against, ontology)
    if path:
        with local_file(path) as file:
            found = read_queries(file, layout, ontologies_of(store).stored(chosen.name))
        log_notices(found.notices)
        named = found.by_id()
    else:
        named = {str(terms): split_terms(str(terms))}
    queries = resolve_sets(chosen, named, **resolve_options(exact, from_file=bool(path)))
    log_notices(queries.terms.notices)

    def rankings() -> Iterator[tuple[str, list[RankedSet]]]:
        for name, query in queries.sets.items():
            if path and not query.known.any():
                log_notices([f"{name!r} has no known term, so it has no ranking."])
                yield name, []
            else:
                yield name, chosen.rank(query, against, k)

    if not as_json:
        header = ["query"] * bool(path) + ["rank", "id", "name", "score", "matches"]
        ranked = rankings() if path else list(rankings())  # an error must come before the header
        rows = (row if path else row[1:] for one in ranked for row in _rows(*one))
        write_table(output, header, rows)
        return
    taken, dropped = queries.terms.taken, queries.dropped()
    for name, ranking in rankings():
        say_json(
            {
                "query": name,
                "ontology": chosen.name,
                "against": against,
                "taken": {term: taken[term] for term in named[name] if term in taken},
                "unknown": dropped.get(name, []),
                "ranking": [one.as_json() for one in ranking],
            }
        )


def _rows(query: str, ranking: list[RankedSet]) -> Iterator[list[Cell]]:
    for place, one in enumerate(ranking, 1):
        matches = "; ".join(map(_match_text, one.matches))
        yield [query, place, one.id, one.name, one.score, matches]


def _match_text(found: TermMatch) -> str:
    if found.match is None:
        return f"{found.term.name}: no match"
    if found.match == found.term:
        return found.term.name
    return f"{found.term.name} ~ {found.match.name} ({found.score:.2f})"
