"""A user's own synonyms and abbreviations, which win over an ontology's names."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import closing
from os import PathLike
from typing import NamedTuple

from ontology_store.errors import InputError
from ontology_store.reader import Database
from ontology_store.records import UserName, name_key
from ontology_store.writer import editing
from ontosim.concepts.ontologies import Ontologies
from ontosim.support.limits import MAX_TERM_CHARACTERS, check_text
from ontosim.support.locations import StrPath, store_path
from ontosim.tables.headers import plain
from ontosim.tables.reader import Layout, Table, local_file, read_table

log = logging.getLogger("ontosim")

# Best first. "term" and "name" may head either column, so they come last.
_SYNONYM_HEADINGS = ("synonym", "abbreviation", "abbrev", "abbr", "acronym", "shortform", "alias")
_CONCEPT_HEADINGS = (
    "id",
    "conceptid",
    "cui",
    "code",
    "concept",
    "meaning",
    "expansion",
    "longform",
)
_EITHER_HEADING = ("text", "term", "name")


class _Row(NamedTuple):
    place: str  # for messages
    text: str
    concept: str  # an id or a name


def add_synonyms(
    names: StrPath | Mapping[str, str],
    *,
    ontology: str | None = None,
    clear: bool = False,
    layout: Layout | None = None,
    store: StrPath | None = None,
) -> None:
    """Store your own synonyms and abbreviations, each with its concept's id or exact name.

    `names` is a mapping, or the path of a table. A name that was added before takes its new
    meaning; `clear` first removes all earlier ones. A store that is opened afterwards has them.
    """
    path = store_path(store)
    if isinstance(names, str | PathLike):
        rows = _read_rows(names, layout or Layout())
    else:
        rows = [_Row(f"The name {text!r:.60}", text, concept) for text, concept in names.items()]
    if not rows and ontology is None:
        raise InputError("There are no names to tell the ontology by. Name it with --in.")
    with closing(Ontologies(path)) as ontologies:
        _check_cells(rows)
        name = ontologies.choose(ontology, [row.concept for row in rows]).name
        added = _resolved(rows, ontologies, name)
        fingerprint = ontologies.stored(name).fingerprint
    with editing(path) as editor:
        with closing(Database(path)) as database:  # read under the lock, so that none is lost
            earlier = [] if clear else database.ontologies[name].saved_user_names
        redefined = {name_key(new.text) for new in added}
        kept = [old for old in earlier if name_key(old.text) not in redefined]
        editor.put_user_names(fingerprint, name, kept + added)
    log.info("Names of your own in %s: %d.", name, len(kept) + len(added))


def _read_rows(path: StrPath, layout: Layout) -> list[_Row]:
    with local_file(str(path)) as file:
        table = read_table(file, layout)
        text, concept = _columns(table, layout.columns)
        if not table.size:
            raise InputError(f"{table.label} has a header and no synonyms. Check the file.")
        return [
            _Row(f"{table.label}, line {line}", str(cells[text]), str(cells[concept]))
            for line, cells in table.rows()
        ]


def _columns(table: Table, chosen: Sequence[str]) -> tuple[int, int]:
    """Those that are chosen, else those that their headings point to, else the only two."""
    if len(chosen) == 2:
        return table.column(chosen[0]), table.column(chosen[1])
    headings = [plain(heading) for heading in table.header] if table.has_header else []
    texts = [headings.index(h) for h in _SYNONYM_HEADINGS + _EITHER_HEADING if h in headings]
    concepts = [headings.index(h) for h in _CONCEPT_HEADINGS if h in headings]
    if len(table.header) == 2 and not chosen:
        text = 1 - concepts[0] if concepts else next(iter(texts), 0)
        texts, concepts = [text], [1 - text]
    if chosen or not texts or not concepts:
        raise table.needs("should have a synonym and its concept", "--columns SYNONYM,CONCEPT")
    table.add_notice(
        f"{table.label}: took {table.header[texts[0]]!r} for the synonyms, "
        f"and {table.header[concepts[0]]!r} for their concepts."
    )
    return texts[0], concepts[0]


def _check_cells(rows: Sequence[_Row]) -> None:
    for row in rows:
        for cell in (row.text, row.concept):
            if not isinstance(cell, str) or not name_key(cell):
                raise InputError(f"{row.place}: a synonym and a concept are needed. Give both.")
            check_text(cell, MAX_TERM_CHARACTERS)


def _resolved(rows: Sequence[_Row], ontologies: Ontologies, name: str) -> list[UserName]:
    """Nothing is guessed here, since a wrong concept would win ever after."""
    stored = ontologies.stored(name)
    found = ontologies.resolver(name).direct(list({row.concept for row in rows}))
    concepts = stored.concepts({number for numbers in found.values() for number in numbers})
    names = []
    for row in rows:
        ids = [concepts[number].id for number in found[row.concept]]
        if len(ids) != 1:
            problem = f"may be any of {', '.join(ids[:5])}" if ids else f"is not in {name}"
            raise InputError(
                f"{row.place}: {row.concept!r:.80} {problem}. Give the concept's id, which "
                "'ontosim map' can find. Nothing was stored."
            )
        names.append(UserName(" ".join(row.text.split()), ids[0]))
    return list(dict.fromkeys(names))
