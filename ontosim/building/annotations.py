"""Storing named sets of concepts, such as diseases with their phenotypes, and their IC."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path

import numpy as np

from loaders.annotations import read_annotations
from loaders.files import File
from measures import information
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import InputError
from ontology_store.reader import StoredOntology
from ontology_store.records import AnnotationSet
from ontology_store.writer import editing
from ontosim.building.names import check_ic_name
from ontosim.concepts.ontologies import Ontologies
from ontosim.concepts.resolved import Resolved
from ontosim.support.locations import StrPath, store_path
from ontosim.support.notices import log_notices
from ontosim.support.sequences import listed, texts_of
from ontosim.tables.reader import Layout, local_file
from ontosim.tables.term_sets import read_term_sets

log = logging.getLogger("ontosim")

_HPOA_COLLECTIONS = {"omim": "OMIM:", "orpha": "ORPHA:"}


def annotate(
    name: str,
    sets: StrPath | Mapping[str, Iterable[str]],
    *,
    ontology: str,
    layout: Layout | None = None,
    store: StrPath | None = None,
) -> None:
    """Store named sets of terms, from a mapping or a file: HPOA, GAF, phenopackets or a table.

    A store that is opened afterwards has them, as `against=name` and `ic=name`.
    """
    if isinstance(sets, str | PathLike):
        with local_file(Path(sets)) as file:
            read, _, notices = read_term_sets(file, layout or Layout())
        log_notices(notices)
    else:
        read = [AnnotationSet(str(k), str(k), texts_of(listed(v))) for k, v in sets.items()]
    _store(store_path(store), ontology, {name: read})


def annotate_hpoa(path: Path, ontology: str, file: File) -> None:
    """HPO's own annotations, as a collection for each source of diseases."""
    sets = read_annotations(file, "HPOA")
    collections = {
        name: [one for one in sets if one.id.startswith(prefix)]
        for name, prefix in _HPOA_COLLECTIONS.items()
    }
    _store(path, ontology, collections)


def _store(path: Path, ontology: str, collections: Mapping[str, Sequence[AnnotationSet]]) -> None:
    with closing(Ontologies(path)) as ontologies:
        stored = ontologies.stored(ontology)
        ready = {}
        for name, sets in collections.items():
            check_ic_name(name)
            if name in stored.ic_names and name not in stored.annotation_counts:
                raise InputError(f"{name!r} names information content here. Choose another name.")
            terms = [*dict.fromkeys(t for one in sets for t in (*one.members, *one.excluded))]
            resolved = ontologies[ontology].resolve(terms, allow_unknown=True)
            kept = _with_ids(name, sets, resolved)
            ready[name] = (kept, _information_content(stored, kept))
    with editing(path) as editor:
        for name, (kept, ic) in ready.items():
            editor.put_annotations(stored.fingerprint, ontology, name, kept)
            editor.put_ic(stored.fingerprint, ontology, name, ic)
    for name, (kept, _) in ready.items():
        log.info("Stored %s in %s: %s sets.", name, ontology, f"{len(kept):,}")


def _with_ids(name: str, sets: Sequence[AnnotationSet], resolved: Resolved) -> list[AnnotationSet]:
    """Nothing is guessed, and a name of several concepts stands for them all."""
    rows = resolved.stored.concepts(set(resolved.numbers.values.tolist()))
    ids = {
        term: [rows[number].id for number in resolved.numbers.row(row).tolist()]
        for row, term in enumerate(resolved.terms)
    }

    def ids_of(terms: Iterable[str]) -> list[str]:
        return [*dict.fromkeys(id_ for term in terms for id_ in ids[term])]

    with_ids = [s._replace(members=ids_of(s.members), excluded=ids_of(s.excluded)) for s in sets]
    kept = [one for one in with_ids if one.members]
    ontology = resolved.stored.name
    if not kept:
        raise InputError(f"No term of {name} is in {ontology}. Check the file and --in.")
    if unknown := resolved.unknown:
        examples = ", ".join(f"{term!r:.60}" for term in unknown[:5])
        log.warning(
            "Terms not in %s, so left out: %d, such as %s.", ontology, len(unknown), examples
        )
    if empty := [one.id for one in with_ids if not one.members]:
        log.warning("Sets with no term present, so left out: %d, such as %r.", len(empty), empty[0])
    return kept


def _information_content(stored: StoredOntology, sets: Sequence[AnnotationSet]) -> np.ndarray:
    """Each set counts once for each concept that it holds, and for each above those."""
    numbers = stored.find_ids({id_ for one in sets for id_ in one.members})
    concepts = Ragged.from_lists([[numbers[id_][0] for id_ in one.members] for one in sets])
    nodes = stored.taxonomy.concept_nodes.unite(concepts)
    return information.from_counts(stored.taxonomy, nodes, np.ones(nodes.size))
