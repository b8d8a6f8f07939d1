"""A user's own table of context cues."""

from pathlib import Path

from ontology_store.errors import InputError
from ontosim.statements.reading.lexicon import checked
from ontosim.support.cue import Cue
from ontosim.tables.reader import Layout, open_table


def read_cues(path: Path) -> list[Cue]:
    """Its columns are cue, context and, optionally, direction. Commas separate cues in a cell."""
    with open_table(path, Layout(header=True), "pairs") as table:
        names = [name.strip().lower() for name in table.header]
        if not {"cue", "context"} <= set(names):
            raise InputError(
                f"{table.label} has the columns {', '.join(names)}. A table of cues needs a "
                "header with cue and context, and may have direction."
            )
        cues = []
        for line, cells in table.rows():
            row = dict(zip(names, cells, strict=False))
            try:
                for words in row["cue"].strip(" ,").split(","):
                    cues.append(checked(Cue(words, row["context"], row.get("direction", ""))))
            except InputError as error:
                raise InputError(f"{table.label}, line {line}: {error}") from error
        if not cues:
            raise InputError(f"{table.label} has no cues under its header. Check the file.")
        return cues
