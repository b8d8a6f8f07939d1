"""Writing a file so that it is either whole or untouched."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontology_store.errors import OntosimError

PARTIAL = ".partial"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden name beside `path`, and move it into place if the block ends well."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a pipe or a device has no contents to protect
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}{PARTIAL}")
    try:
        draft.touch()
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        _move_into_place(draft, target)
    except OSError as error:
        raise OntosimError(
            f"Cannot write {path}: {error.strerror or error}. It is unchanged. "
            "Check that its folder exists, is writable and has free space."
        ) from error
    finally:
        if draft.exists():
            draft.unlink()


def _move_into_place(draft: Path, target: Path) -> None:
    """Windows refuses to rename over a file that is open. The work is then kept beside it."""
    try:
        draft.replace(target)
    except PermissionError as error:
        kept = draft.replace(target.with_stem(f"{target.stem}.new-{secrets.token_hex(2)}"))
        raise OntosimError(
            f"Cannot replace {target}: a program, perhaps this one, has it open. It is unchanged, "
            f"and the new version is {kept}. Close the old one, and rename the new one to it."
        ) from error


def remove_leftovers(path: Path) -> None:
    """Delete the drafts that killed writers left. Call it only while holding the file's lock."""
    for sibling in path.parent.iterdir():
        if sibling.name.startswith(f".{path.name}.") and sibling.name.endswith(PARTIAL):
            middle = sibling.name[len(path.name) + 2 : -len(PARTIAL)]
            if "." not in middle:
                sibling.unlink()


def check_writable(path: Path) -> None:
    """Fail before long work that ends in writing `path`."""
    folder = path.resolve().parent
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise OntosimError(f"Cannot write {path}. Name a file in a folder that you can write to.")
