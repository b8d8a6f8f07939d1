"""Which columns a user most likely means, going by their names and their first cells."""

import re
from collections.abc import Sequence
from statistics import median

from ontosim.tables import headers
from ontosim.tables.headers import plain
from ontosim.tables.numbers import is_number
from ontosim.tables.table import Table

Pair = tuple[int, int]
LEAST_WORDS_IN_A_SENTENCE = 4
# A CUI or MeSH id, a prefixed id such as HP:0001250, or a synset.
_CONCEPT_ID = re.compile(r"[CD]\d{6,9}|[A-Za-z]+[:_]\w*\d{3,}|\S+\.[nvars]\.\d+")


def pair(table: Table, kind: str | None) -> Pair | None:
    """`kind` is "sentences", "terms" or None for either. None comes back where it is unclear."""
    sentences = _named_pair(table, headers.SENTENCE_NAMES)
    terms = _named_pair(table, headers.TERM_NAMES)
    identifiers = _named_pair(table, headers.IDENTIFIER_NAMES)
    if identifiers and not terms and _holds_concept_ids(table, identifiers[0]):
        terms = identifiers
    if usual := {"sentences": sentences, "terms": terms, None: sentences or terms}[kind]:
        return usual
    texts = _comparable_columns(table)
    prose = [column for column in texts if _median_words(table, column) >= 3]
    if kind != "terms" and len(prose) >= 2:
        return _only_pair(table, prose) or _usual_pair_among(terms, prose)
    if terms or sentences:
        return terms or sentences
    if identifiers and len(texts) < 2:
        return identifiers
    if len(table.header) == 2 and not named(table, headers.RATING_NAMES):
        is_numbered_list = len(text_columns(table)) == 1 and _is_record_column(table, 0)
        return None if is_numbered_list else (0, 1)
    with_spaces = [c for c in texts if any(" " in cell for cell in _filled(table, c))]
    if found := _only_pair(table, texts):
        return found
    if kind != "terms" and len(with_spaces) == 2:
        return with_spaces[0], with_spaces[1]
    return _only_pair(table, text_columns(table)) if len(texts) < 2 else None


def _usual_pair_among(usual: Pair | None, columns: list[int]) -> Pair | None:
    return usual if usual and set(usual) <= set(columns) else None


def _only_pair(table: Table, columns: list[int]) -> Pair | None:
    """The two columns, or else the only two whose names pair up."""
    if len(columns) == 2:
        return columns[0], columns[1]
    by_name = {plain(table.header[c]): c for c in columns} if table.has_header else {}
    pairs = {
        (column, by_name[other])
        for column in by_name.values()
        for other in headers.other_sides(table.header[column])
        if other in by_name
    }
    if len(pairs) != 1:
        return None
    a, b = pairs.pop()
    # "Source" and "Target" may as well say where two other columns came from.
    is_unclear = plain(table.header[a]) == "source" and len(columns) > 3
    return None if is_unclear else (a, b)


def _named_pair(table: Table, stems: Sequence[str]) -> Pair | None:
    names = set(map(plain, table.header)) if table.has_header else set()
    for a, b in headers.pair_names(stems):
        if a in names and b in names:
            return table.column(a), table.column(b)
    return None


def list_candidates(table: Table) -> list[int]:
    """The columns that may hold a list's texts: one, unless it is unclear."""
    if len(table.header) == 1:
        return [0]
    texts = _comparable_columns(table)
    if usual := named(table, headers.LIST_NAMES):
        is_local_code = usual[0] not in texts and not _holds_concept_ids(table, usual[0])
        if not (texts and is_local_code and plain(table.header[usual[0]]).startswith("code")):
            return usual[:1]
    return texts or text_columns(table)


def rating_candidates(table: Table, texts: Pair) -> list[int]:
    if usual := named(table, headers.RATING_NAMES):
        return usual[:1]
    ruled_out = {*texts, *named(table, headers.ROW_ID_NAMES), *text_columns(table)}
    numbers = [c for c in range(len(table.header)) if c not in ruled_out and _filled(table, c)]
    return [column for column in numbers if not _is_record_column(table, column)]


def job(table: Table) -> str:
    """What the table is most likely for: "sentences" or "terms" in pairs, or a column to "map"."""
    texts = _comparable_columns(table)
    is_named = _named_pair(table, headers.SENTENCE_NAMES + headers.TERM_NAMES)
    if len(texts) < 2 and not is_named:
        return "map"
    if found := pair(table, None):
        return kind_of(table, found[0])
    if len(list_candidates(table)) == 1:
        return "map"
    return kind_of(table, max(texts, key=lambda column: _median_words(table, column)))


def kind_of(table: Table, column: int) -> str:
    """Whether the column holds "sentences" or "terms"."""
    name = plain(table.header[column]) if table.has_header else ""
    if name.startswith(("sent", "text")):
        return "sentences"
    if name.startswith(("term", "concept", "word", "name", "synset", *headers.IDENTIFIER_NAMES)):
        return "terms"
    return "terms" if _median_words(table, column) < LEAST_WORDS_IN_A_SENTENCE else "sentences"


def named(table: Table, wanted: Sequence[str]) -> list[int]:
    names = set(map(plain, table.header)) if table.has_header else set()
    return [table.column(name) for name in wanted if name in names]


def text_columns(table: Table) -> list[int]:
    """Those that hold more words than numbers."""
    found = []
    for column in range(len(table.header)):
        cells = _filled(table, column)
        if 2 * sum(map(is_number, cells)) < len(cells):
            found.append(column)
    return found


def _comparable_columns(table: Table) -> list[int]:
    """Text columns, less record numbers, dates, and remarks on a few rows."""
    texts = [column for column in text_columns(table) if not _is_record_column(table, column)]
    fullest = max((len(_filled(table, column)) for column in texts), default=0)
    full = [column for column in texts if 2 * len(_filled(table, column)) > fullest]
    main = [column for column in full if plain(table.header[column]) not in headers.REMARK_NAMES]
    if len(main) >= 2:
        return main
    return [c for c in texts if not plain(table.header[c]).startswith("remark")] or texts


def _is_record_column(table: Table, column: int) -> bool:
    if _holds_concept_ids(table, column):
        return False
    words = headers.content_words(table.header[column]) if table.has_header else []
    if words and words[-1] in headers.RECORD_WORDS:
        return True
    cells = _filled(table, column)
    return bool(cells) and all(re.match(r"\d{1,4}[-./]\d\d?[-./]\d{1,4}\b", c) for c in cells)


def _holds_concept_ids(table: Table, column: int) -> bool:
    cells = _filled(table, column)
    return 2 * sum(bool(_CONCEPT_ID.fullmatch(cell[:100])) for cell in cells) > len(cells)


def _median_words(table: Table, column: int) -> float:
    return median([len(cell.split()) for cell in _filled(table, column)] or [0])


def _filled(table: Table, column: int) -> list[str]:
    return [cell for row in table.sample if (cell := row[column].strip())]
