"""No command writes over one of its own inputs, or over the store."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ontosim.support.outputs import check_output

_OUTPUTS = ("output", "plot")
# These may name files, alone or as in "avg:first.txt+second.txt".
_MODELS = ("method", "methods", "embedding", "spacy_model")


def check_outputs(arguments: Mapping[str, Any], store: Path) -> None:
    """`arguments` are a command's, by name."""
    for name in _OUTPUTS:
        if arguments.get(name):
            others = {key: value for key, value in arguments.items() if key != name}
            check_output(arguments[name], [store, *_paths(others)])


def _paths(arguments: Mapping[str, Any]) -> Iterator[str | Path]:
    for name, given in arguments.items():
        for value in given if isinstance(given, tuple) else [given]:
            if isinstance(value, Path):
                yield value
            elif value and name in _MODELS:
                parts = [value, *re.split(r"[:+@]", value)]
                yield from (part for part in parts if part and os.path.exists(part))  # noqa: PTH110
