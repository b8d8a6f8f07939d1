"""Refusing an output that would destroy what it is made from."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from ontology_store.atomic import check_writable
from ontology_store.errors import InputError
from ontosim.support.locations import StrPath


def check_output(output: StrPath, inputs: Iterable[StrPath]) -> None:
    """Call it before the work. An input may be a file, a folder, or "-" for standard input."""
    output = Path(output)
    check_writable(output)
    for path in inputs:
        source = os.fspath(path)
        if _would_destroy(output, source):
            name = "standard input" if source == "-" else source
            raise InputError(
                f"Writing {output} would destroy {name}, which is an input. Name another output."
            )


def _would_destroy(output: Path, source: str) -> bool:
    if not output.exists():  # a store is built on first use, so it may not be there yet
        return os.path.realpath(output) == os.path.realpath(source)
    try:
        status = os.fstat(0) if source == "-" else Path(source).stat()
    except (OSError, ValueError):
        return False
    if stat.S_ISDIR(status.st_mode):
        return any(file.is_file() and file.samefile(output) for file in Path(source).rglob("*"))
    return stat.S_ISREG(status.st_mode) and os.path.samestat(status, output.stat())
