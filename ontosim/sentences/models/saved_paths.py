"""Paths inside methods' names. A model saves them relative to itself, so they can move with it."""

import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path

from ontosim.embeddings.loading import stack_parts

_SAVED_PATH = ("./", "../")
_KIND = re.compile(r"((?:avg|wmd)(?:-nostop)?:|encoder(?:-quick)?:|align:)(.+)")
_PART = re.compile(r"(flair:)?(.+?)(@[-\d,]+)?")


def _with_paths(name: str, change: Callable[[str], str]) -> str:
    prefixed = _KIND.fullmatch(name)
    kind, rest = prefixed.groups() if prefixed else ("", name)
    parts = [_PART.fullmatch(part) for part in stack_parts(rest)]
    return kind + "+".join(f"{p[1] or ''}{change(p[2])}{p[3] or ''}" for p in parts if p)


def for_saving(name: str, model: Path) -> str:
    def relative(text: str) -> str:
        if not Path(text).exists():
            return text
        path = Path(os.path.relpath(Path(text).resolve(), model.resolve().parent)).as_posix()
        return path if path.startswith("../") else f"./{path}"

    return _with_paths(name, relative)


def for_use(name: str, model: Path) -> str:
    folder = model.resolve().parent
    return _with_paths(
        name, lambda text: str(folder / text) if text.startswith(_SAVED_PATH) else text
    )


def fingerprint(path: Path) -> str:
    """A saved model's first line holds its arrays' checksums, so its start identifies it."""
    with path.open("rb") as file:
        return hashlib.sha256(file.read(1 << 16)).hexdigest()[:16]
