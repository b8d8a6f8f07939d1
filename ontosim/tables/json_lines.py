"""JSON Lines: an object, a list or a single value on each line."""

import json
from collections.abc import Iterator
from typing import Any

from loaders.files import File
from loaders.text import at_line, lines
from ontosim.tables.cells import TypedCell
from ontosim.tables.table import MAX_COLUMNS, Row

_NULL = TypedCell(None)


def is_json_lines(file: File, encoding: str) -> bool:
    first = next((line.strip() for _, line in lines(file, encoding) if line.strip()), "")
    named = file.name.lower().endswith((".jsonl", ".ndjson", ".json"))
    return named or first.startswith('{"') or (first.startswith('["') and first.endswith("]"))


def keys(file: File, encoding: str) -> list[str]:
    """Every key that any of the objects has."""
    found: dict[str, None] = {}
    for number, value in _values(file, encoding):
        if isinstance(value, dict):
            found.update(dict.fromkeys(value))
        if len(found) > MAX_COLUMNS:
            problem = f"over {MAX_COLUMNS:,} keys so far, the limit. Give each line the same keys."
            raise at_line(file, number, problem)
    return list(found)


def rows(file: File, encoding: str, header: list[str]) -> Iterator[Row]:
    """Objects come after their `header` of keys, which is numbered 0."""
    if header:
        yield 0, header
    for number, value in _values(file, encoding):
        if not header:
            values = value if isinstance(value, list) else [value]
        elif isinstance(value, dict):
            values = [value.get(key) for key in header]
        else:
            raise at_line(file, number, "this is not an object, as other lines are. Make it one.")
        yield number, [_cell(item) for item in values]


def _cell(value: Any) -> str:
    if value is None:
        return _NULL
    return value if isinstance(value, str) else TypedCell(value)


def _values(file: File, encoding: str) -> Iterator[tuple[int, Any]]:
    for number, line in lines(file, encoding):
        if line.strip():
            try:
                value = json.loads(line)
                if "\\u" in line:
                    json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair raises
            except (ValueError, RecursionError) as error:
                problem = f"not valid JSON ({error!s:.80}). Put one whole object on each line."
                raise at_line(file, number, problem) from error
            if isinstance(value, list) and value and isinstance(value[0], dict | list):
                raise at_line(file, number, "this is a JSON array. Put each row on its own line.")
            yield number, value
