"""Saved models: a JSON header that names the kind and the version, then any arrays. No pickle."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ontology_store.arrays import array_file
from ontology_store.errors import InputError, OntosimError

FORMAT = "ontosim-model"
VERSION = 1


def save(
    path: Path, kind: str, facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray] | None = None
) -> None:
    header = {"format": FORMAT, "version": VERSION, "kind": kind, **facts}
    array_file.write(path, header, arrays or {})


def is_model(path: Path) -> bool:
    with reading(path), path.open("rb") as file:
        return FORMAT.encode() in file.read(200)


def read(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    if not is_model(path):
        raise InputError(
            f"{path} is not a saved model. Name a file made by 'ontosim fit' or 'ontosim train'; "
            f"for word vectors, use avg:{path}"
        )
    with reading(path):
        version = array_file.read_header(path)[0]["version"]
        if version > VERSION:
            raise InputError(
                f"{path} has format version {version}, newer than the {VERSION} that this "
                "ontosim reads. Upgrade ontosim."
            )
        return array_file.read(path)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever the block finds missing or malformed is reported as damage to this file."""
    try:
        yield
    except OntosimError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"The model {path} is cut off or damaged ({error!r:.150}). Restore or remake it."
        ) from error
