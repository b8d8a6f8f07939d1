"""Indexes derived from the store: saved, memory-mapped, and rebuilt when stale or damaged."""

import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ontology_store.arrays import array_file
from ontology_store.errors import OntosimError
from ontology_store.locking import writer_lock
from ontology_store.reader import StoredOntology

log = logging.getLogger("ontosim")

# Raise this with any change to how names are tokenised, normalised or indexed.
INDEX_VERSION = 3
Arrays = Mapping[str, np.ndarray]


def cached(
    folder: Path,
    kind: str,
    ontologies: Sequence[StoredOntology],
    build: Callable[[], Arrays],
    other_inputs: str = "",
) -> Arrays:
    """`other_inputs` is a fingerprint of whatever else the index is made from."""
    sources = [*(ontology.cache_key for ontology in ontologies), other_inputs]
    built_from = {"index": INDEX_VERSION, "from": sources}
    path = folder / f"{kind}-{hashlib.sha256(repr(built_from).encode()).hexdigest()[:16]}.arrays"

    def load() -> Arrays | None:
        try:
            header, arrays = array_file.read(path)
        except (OSError, ValueError):
            return None
        return arrays if header == built_from else None

    if arrays := load():
        return arrays
    names = " and ".join(ontology.name for ontology in ontologies)
    try:
        with writer_lock(path):
            if arrays := load():
                return arrays
            cause = f"{path} is damaged. " if path.exists() else ""
            log.warning("%sIndexing the %s of %s; this happens once.", cause, kind, names)
            arrays = build()
            array_file.write(path, built_from, arrays)
    except OntosimError as error:
        log.warning("The index of %s is not kept: %s Or set ONTOSIM_CACHE.", kind, error)
    return load() or arrays or build()
