"""Commands over a list of texts: link, search and dedupe."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import click

from ontology_store.errors import InputError
from ontosim.cli import console, options
from ontosim.concepts.linking import Mention
from ontosim.sentences.registry import Options, Registry, column_name
from ontosim.support.limits import check_text
from ontosim.tables.columns import list_column
from ontosim.tables.reader import Layout, Table, local_file, read_table
from ontosim.tables.writer import Cell, write_table

_method = click.option(
    "--method", default="best", show_default=True, metavar="M", help="The sentence method."
)


def _texts(table: Table, layout: Layout) -> Iterator[tuple[int, str]]:
    column = list_column(table, layout.columns)
    for line, cells in table.rows():
        try:
            check_text(cells[column])
        except InputError as error:
            raise InputError(f"{table.label}, line {line}: {error}") from error
        yield line, cells[column]


def _read_filled(path: Path, layout: Layout) -> tuple[list[int], list[str]]:
    with local_file(path) as file:
        rows = [row for row in _texts(read_table(file, layout, "list"), layout) if row[1].strip()]
    return [line for line, _ in rows], [text for _, text in rows]


@click.command()
@click.argument("text", required=False)
@click.option(
    "--file", "path", type=options.FILE, help="One text on each line; - for standard input."
)
@options.ontologies
@options.mapper
@options.types
@options.spacy_model
@options.as_json
@options.output
@options.layout
@options.store
def link(
    text: str | None,
    path: Path | None,
    ontologies: Sequence[str],
    mapper: str | None,
    types: Sequence[str],
    spacy_model: str | None,
    as_json: bool,
    output: Path | None,
    layout: Layout,
    store: options.StoreAccess,
) -> None:
    """Find the concepts that a text mentions."""
    if (text is None) == (path is None):
        raise click.UsageError("Give one text in quotes, or else --file.")
    options.check_output(output, as_json)
    names = [store()[name].name for name in options.split(ontologies)]
    setup = store()._linking.setup(names, mapper, types, spacy_model)
    store()._linking.link(
        [], setup
    )  # so that a wrong type or model stops the job before any output

    def linked() -> Iterator[tuple[int, str, list[Mention]]]:
        if path is None:
            yield 1, str(text), store()._linking.link([str(text)], setup)[0]
            return
        with local_file(path) as file, console.progress() as progress:
            table = read_table(file, layout, "list")
            rows, done = _texts(table, layout), 0
            while chunk := list(islice(rows, 200)):
                found = store()._linking.link([text for _, text in chunk], setup)
                yield from ((*row, mentions) for row, mentions in zip(chunk, found, strict=True))
                progress("Linking", done := done + len(chunk), table.size)

    if as_json:
        for _, whole, mentions in linked():
            console.say_json({"text": whole, "mentions": [asdict(mention) for mention in mentions]})
        return
    cells: Iterator[list[Cell]] = (
        [line, m.start, m.end, m.text, m.ids[0], m.names[0], m.match, " ".join(m.ids[1:])]
        for line, _, mentions in linked()
        for m in mentions
    )
    write_table(output, ["line", "start", "end", "text", "id", "name", "match", "other_ids"], cells)


@click.command()
@click.argument("query")
@click.argument("file", type=options.FILE)
@_method
@options.k
@click.option(
    "--candidates",
    type=click.IntRange(1),
    default=500,
    show_default=True,
    help="How many sentences the method scores.",
)
@options.as_json
@options.output
@options.scoring
@options.layout
@options.store
def search(
    query: str,
    file: Path,
    method: str,
    k: int,
    candidates: int,
    as_json: bool,
    output: Path | None,
    scoring: Options,
    layout: Layout,
    store: options.StoreAccess,
) -> None:
    """Rank a file's sentences by how close they are to a query."""
    from ontosim.cli.explanations import conflict_text
    from ontosim.retrieval import search as retrieval
    from ontosim.statements.conflicts import find_conflicts

    options.check_output(output, as_json)
    lines, texts = _read_filled(file, layout)
    registry = Registry(store, scoring)
    registry.scorer(method)  # any download or build shows its own progress first
    with console.progress() as progress:
        hits = retrieval.search(registry, method, query, texts, k, candidates, progress)
    conflicts = find_conflicts(
        [(query, texts[i]) for i, _ in hits], registry.shared.store_if_used()
    )
    found = [
        (lines[i], score, texts[i], [c._asdict() for c in own])
        for (i, score), own in zip(hits, conflicts, strict=True)
    ]
    if as_json:
        results = [
            dict(zip(("line", "score", "text", "conflicts"), row, strict=True)) for row in found
        ]
        console.say_json({"method": column_name(method), "results": results})
        return
    rows: list[list[Cell]] = [[*row[:3], "; ".join(map(conflict_text, row[3]))] for row in found]
    write_table(output, ["line", "score", "text", "conflicts"], rows)


@click.command()
@click.argument("file", type=options.FILE)
@_method
@click.option(
    "--threshold",
    type=float,
    help="The least score of a duplicate.  [default: 3.75 of 4, 0.8 of 1]",
)
@options.as_json
@options.output
@options.scoring
@options.layout
@options.store
def dedupe(
    file: Path,
    method: str,
    threshold: float | None,
    as_json: bool,
    output: Path | None,
    scoring: Options,
    layout: Layout,
    store: options.StoreAccess,
) -> None:
    """Group a file's near-duplicate sentences, never joining two that conflict."""
    from ontosim.retrieval import search as retrieval

    options.check_output(output, as_json)
    lines, texts = _read_filled(file, layout)
    registry = Registry(store, scoring)
    registry.scorer(method)
    with console.progress() as progress:
        groups = retrieval.dedupe(registry, method, texts, threshold, progress)
    if as_json:
        members = [[{"line": lines[i], "text": texts[i]} for i in group] for group in groups]
        console.say_json({"method": column_name(method), "groups": members})
        return
    rows: list[list[Cell]] = [
        [n, lines[i], texts[i]] for n, group in enumerate(groups, 1) for i in group
    ]
    write_table(output, ["group", "line", "text"], rows)
