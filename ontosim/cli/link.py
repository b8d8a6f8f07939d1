"""ontosim link"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path

import click

from ontosim.cli import console, options
from ontosim.concepts.mentions import Mention
from ontosim.store import Store
from ontosim.tables.reader import Layout, local_file, read_table
from ontosim.tables.texts import text_rows
from ontosim.tables.writer import Cell, write_table

_COLUMNS = [
    "line",
    "start",
    "end",
    "text",
    "id",
    "name",
    "match",
    "other_ids",
    "confidence",
    "context",
]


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
@options.store_with_cues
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
    store: Store,
) -> None:
    """Find the concepts that a text mentions."""
    if (text is None) == (path is None):
        raise click.UsageError("Give one text in quotes, or else --file.")
    options.check_output(output, as_json)
    names = options.split(ontologies)
    link = partial(
        store.link, ontologies=names, mapper=mapper, types=types, spacy_model=spacy_model
    )
    link([])  # so that a wrong type or model stops the job before any output

    def linked() -> Iterator[tuple[int, str, list[Mention]]]:
        if path is None:
            yield 1, str(text), link([str(text)])[0]
            return
        with local_file(path) as file, console.progress() as progress:
            table = read_table(file, layout, "list")
            rows, done = text_rows(table, layout), 0
            while chunk := list(islice(rows, 200)):
                found = link([text for _, text in chunk])
                yield from ((*row, mentions) for row, mentions in zip(chunk, found, strict=True))
                progress("Linking", done := done + len(chunk), table.size)

    if as_json:
        for _, whole, mentions in linked():
            console.say_json({"text": whole, "mentions": [asdict(mention) for mention in mentions]})
        return
    write_table(output, _COLUMNS, (_cells(line, m) for line, _, found in linked() for m in found))


def _cells(line: int, mention: Mention) -> list[Cell]:
    place: list[Cell] = [line, mention.start, mention.end, mention.text]
    concept = [mention.ids[0], mention.names[0], mention.match, " ".join(mention.ids[1:])]
    return [*place, *concept, mention.confidence, " ".join(mention.context)]
