"""Finding where a table starts: past any title, and with or without a header."""

import re
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from ontosim.tables import headers
from ontosim.tables.headers import CATEGORY_WORDS, LABEL_WORDS, is_one_of, known_names, plain
from ontosim.tables.numbers import is_number
from ontosim.tables.table import Layout, LayoutError, Row, Shape

MAX_TITLE_ROWS = 20
MOST_COLUMNS_JUDGED = 100
MOST_WORDS_IN_A_NAME = 4


class Start(NamedTuple):
    title_rows: int
    has_header: bool


class _Column(NamedTuple):
    top: str
    below: list[str]  # its other cells that hold something


def find_start(rows: Sequence[Row], layout: Layout, shape: Shape, label: str) -> Start:
    """`rows` are the first that hold something."""
    table = [cells[:MOST_COLUMNS_JUDGED] for _, cells in rows]
    if layout.header is not False:
        named = _row_of_known_names([cells for _, cells in rows], layout, shape)
        if named is None:
            named = _row_of_own_names(table)
        if named is not None:
            return Start(named, True)
    # A line with no delimiter is a title. One with empty cells is a title only above a header.
    bare = _count_leading(table, lambda cells: len(cells) == 1) if shape == "pairs" else 0
    if layout.header is False:
        return Start(bare, False)
    padded = _count_leading(table, lambda cells: not "".join(cells[1:]).strip())
    if padded > bare and not is_name(table[bare][0]):
        verdict = _is_header(table[padded:])
        if verdict is not False or (layout.header and _is_header(table[bare:]) is not True):
            return Start(padded, True)
    verdict = layout.header or _is_header(table[bare:])
    if verdict is None:
        line, cells = rows[bare]
        shown = ", ".join(f"{cell!r:.40}" for cell in cells[:5])
        problem = f"{label}: line {line} ({shown}) may be a header, or the first row"
        raise LayoutError(problem, "header", "Give --header or --no-header")
    return Start(bare, verdict)


def heads_a_list(lines: Sequence[str]) -> bool:
    """Whether the first of a file's lines names the others, as "Diagnosis" would."""
    if plain(lines[0]) in headers.TEXT_LIST_NAMES:
        return True
    return len(lines) > 1 and is_name(lines[0]) and _is_header([[line] for line in lines]) is True


def _row_of_known_names(table: list[list[str]], layout: Layout, shape: Shape) -> int | None:
    chosen = {plain(column) for column in layout.columns if not column.isdecimal()}
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in table[:MAX_TITLE_ROWS]]
    for place, cells in enumerate(table[:MAX_TITLE_ROWS]):
        if chosen and chosen <= set(map(plain, cells)):
            return place
        known = known_names(cells)
        if place and filled[place] == 1 and plain("".join(cells)) not in headers.TEXT_LIST_NAMES:
            continue  # "no" or "patient", part of the way down a list, is one of its items
        needed = 1 if shape != "pairs" and filled[place] <= 2 else 2
        # Further down, a row of data could pass for a header, so only a narrower title may precede.
        is_first_full_row = all(count < filled[place] or count == 1 for count in filled[:place])
        if known >= needed and (is_first_full_row or known > 2 or place < 4):
            return place
    return None


def _row_of_own_names(table: list[list[str]]) -> int | None:
    """A header such as "Nr, Diagnosis", below a title of several cells or a row of groups."""
    for place in range(min(len(table) - 1, 4), 0, -1):
        names = [cell.strip() for cell in table[place] if cell.strip()]
        are_names = len(names) > 1 and all(is_name(name) and name[0].isupper() for name in names)
        if are_names and any(map(_is_name_of_no_concept, names)):
            # A header above it would make it a row of data, unless that is only a row of groups.
            above = [cell for cell in table[0] if cell.strip()]
            if len(above) < len(names) or _is_header(table) is not True:
                return place
    return None


def _count_leading(table: list[list[str]], is_title: Callable[[list[str]], bool]) -> int:
    for place, cells in enumerate(table[: MAX_TITLE_ROWS + 1]):
        if not is_title(cells):
            return place
    return 0


def _is_header(table: list[list[str]]) -> bool | None:
    """Whether the first row is a header in the user's own words; None where it may be either."""
    columns = [
        _Column(
            top.strip(), [row[i].strip() for row in table[1:] if "".join(row[i : i + 1]).strip()]
        )
        for i, top in enumerate(table[0])
        if top.strip()
    ]
    for top, below in columns:
        if below and all(map(is_number, below)):
            return not is_number(top)
        if _are_codes([top, *below]):
            return False
    tops = [column.top for column in columns]
    if not tops or any(map(is_number, tops)):
        return False
    if all(map(is_name, tops)):
        # "disease" and "symptom" could be a pair to compare. "Disease" or "disease name" is a name.
        if not all(top in CATEGORY_WORDS for top in tops) or len(tops) > 2:
            return True
        return any(map(_is_unlike_its_column, columns)) or _is_above_prose(columns) or None
    if _is_above_prose(columns):
        return True
    signs = [
        any(map(_is_name_of_no_concept, tops)),
        any(_are_codes(below) and not re.search(r"\d\d", top) for top, below in columns),
        len(columns) > 1 and all(map(_is_unlike_its_column, columns)),
        _has_numbered_pair(tops),
    ]
    if sum(signs) == 1:
        return None
    return any(signs)


def is_name(cell: str) -> bool:
    """Made of the words that head columns."""
    words = headers.content_words(cell)
    if not words or len(headers.words(cell)) > MOST_WORDS_IN_A_NAME or cell.strip()[-1] in ".?!":
        return False
    return all(is_one_of(word, LABEL_WORDS) or is_one_of(word, CATEGORY_WORDS) for word in words)


def _is_name_of_no_concept(cell: str) -> bool:
    return is_name(cell) and is_one_of(headers.content_words(cell)[-1], LABEL_WORDS)


def _is_above_prose(columns: list[_Column]) -> bool:
    """Short labels above every column of sentences."""
    prose = [column for column in columns if column.below and _median_words(column.below) >= 3]
    return bool(prose) and all(map(_is_label_of_sentences, prose))


def _is_label_of_sentences(column: _Column) -> bool:
    count = len(column.top.split())
    if count > MOST_WORDS_IN_A_NAME or column.top[-1] in ".?!":
        return False
    if count == 1 and column.top[-1].isalnum():
        return min(len(cell.split()) for cell in column.below) >= 3 or is_name(column.top)
    names_a_text = any(is_one_of(word, LABEL_WORDS) for word in headers.words(column.top))
    return names_a_text and _median_words(column.below) > count


def _median_words(cells: list[str]) -> float:
    return median(len(cell.split()) for cell in cells)


def _are_codes(cells: list[str]) -> bool:
    """Alike but for their digits, as V01 and V02 are, or dates."""
    forms = {re.sub(r"\d+", "0", cell) for cell in cells}
    return len(cells) > 1 and len(forms) == 1 and "0" in min(forms)


def _is_unlike_its_column(column: _Column) -> bool:
    """Capitalised above lower case, or short and with no full stop above sentences."""
    if len(column.below) < 3:
        return False
    if column.top[0].isupper() and column.top[1:2].islower():
        lower = sum(cell[0].islower() for cell in column.below)
        if lower >= 0.8 * len(column.below):
            return True
    is_short = len(column.top.split()) <= MOST_WORDS_IN_A_NAME and column.top[-1] not in ".?!"
    return is_short and all(cell[-1] in ".?!" for cell in column.below)


def _has_numbered_pair(tops: list[str]) -> bool:
    """As "Befund 1" and "Befund 2". Letters don't count: hepatitis A is a term, as is BRCA1."""
    names = set(map(plain, tops))
    numbered = [top for top in tops if re.search(r"[a-z]{3}[ _]?1$|_[aA]$", top)]
    return any(names.intersection(headers.other_sides(top)) for top in numbered)
