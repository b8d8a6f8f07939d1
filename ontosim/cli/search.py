"""ontosim search"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from ontosim.cli import console, options
from ontosim.cli.explanations import conflict_text
from ontosim.retrieval.index import SentenceIndex
from ontosim.retrieval.index_file import is_index
from ontosim.retrieval.search import CANDIDATES, INDEX_CANDIDATES, Hit
from ontosim.store import Store
from ontosim.support.notices import log_notices
from ontosim.support.outputs import check_output
from ontosim.tables.cells import TypedCell
from ontosim.tables.reader import Layout
from ontosim.tables.texts import read_texts
from ontosim.tables.writer import Cell, write_table

Json = dict[str, Any]


@click.command()
@click.argument("arguments", nargs=-1, metavar="[QUERY] FILE")
@click.option("--file", "query_file", type=options.FILE, help="A file of queries, for QUERY.")
@options.method
@options.k
@click.option(
    "--candidates",
    type=click.IntRange(1),
    help=f"How many sentences the method scores.  [default: {CANDIDATES} of a file, "
    f"{INDEX_CANDIDATES} of an index]",
)
@options.as_json
@options.output
@options.scoring
@options.layout
@options.store_with_cues
def search(
    arguments: Sequence[str],
    query_file: Path | None,
    method: str,
    k: int,
    candidates: int | None,
    as_json: bool,
    output: Path | None,
    scoring: options.Scoring,
    layout: Layout,
    store: Store,
) -> None:
    """Rank the sentences of a file, or of a saved index, by how close they are to a query."""
    if len(arguments) != (1 if query_file else 2):
        raise click.UsageError("Give a query in quotes, or --file, and then a file or an index.")
    options.check_output(output, as_json)
    path = Path(arguments[-1])
    if output:
        check_output(output, [path])
    is_saved = is_index(path)
    # An index has no layout of its own, so there the options describe the queries.
    queries = [arguments[0]]
    if query_file:
        _, queries = read_texts(query_file, layout if is_saved else Layout())
    scorer = store.scorer(method, **scoring)  # any download or build shows its own progress first
    index = store.index(path, layout=layout, concepts=is_saved or bool(scorer.uses.links))
    if not len(index):
        log_notices([f"{path} has no sentences to search."])
    count = candidates or (None if is_saved else CANDIDATES)

    def answers() -> Iterator[tuple[str, list[Json]]]:
        for query in queries:
            with console.progress() as progress:
                hits = store.search(query, index, scorer, k=k, candidates=count, progress=progress)
            yield query, _results(store, index, query, hits)

    if as_json:
        for query, results in answers():
            console.say_json({"method": scorer.name, "results": results, "query": query})
        return
    header = ["line", "score", "text", "conflicts"]
    header += ["file"] if len(index.files) > 1 else []
    header = ["query", *header] if query_file else header
    rows = (
        _cells({**result, "query": query}, header, index.columns)
        for query, results in answers()
        for result in results
    )
    own_names = [f"{name}_2" if name.lower() in header else name for name in index.columns]
    write_table(output, header + own_names, rows)


def _results(store: Store, index: SentenceIndex, query: str, hits: list[Hit]) -> list[Json]:
    rows = [index.row(hit.position) for hit in hits]
    conflicts = store.pair_conflicts([(query, row.text) for row in rows])
    return [
        {
            "line": row.line,
            "score": hit.score,
            "text": row.text,
            "conflicts": [conflict._asdict() for conflict in own],
            "file": row.file,
            "row": row.cells,
        }
        for hit, row, own in zip(hits, rows, conflicts, strict=True)
    ]


def _cells(result: Json, header: list[str], columns: list[str]) -> list[Cell]:
    result["conflicts"] = "; ".join(map(conflict_text, result["conflicts"]))
    own = [result["row"].get(name) for name in columns]
    typed = [cell if isinstance(cell, str) else TypedCell(cell) for cell in own]
    return [TypedCell(None) if result[name] is None else result[name] for name in header] + typed
