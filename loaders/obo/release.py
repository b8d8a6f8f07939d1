"""An OBO ontology from its files, in either format."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from loaders.files import File, Progress, find, no_progress
from loaders.obo import flat_file, graphs_json
from loaders.obo.terms import IS_A, Term, records
from ontology_store.errors import InputError
from ontology_store.records import Provenance, Record


def load(
    paths: Sequence[Path], progress: Progress = no_progress, hierarchy: Collection[str] = (IS_A,)
) -> Iterator[Record]:
    """Terms with one id merge, within a file and across files."""
    terms: defaultdict[str, Term] = defaultdict(Term)
    files = find(paths, progress)
    headers = [_read(file, terms) for file in files]
    if not terms:
        raise InputError(
            f"{', '.join(map(str, paths))} holds no OBO terms. Name an .obo or OBO Graphs .json "
            "file, or choose another format."
        )
    yield from records(terms, hierarchy)
    versions, licences = (", ".join(dict.fromkeys(facts)) for facts in zip(*headers, strict=True))
    yield Provenance("obo", ", ".join(file.name for file in files), versions, licences)


def _read(file: File, terms: defaultdict[str, Term]) -> tuple[str, str]:
    is_json = file.opening().startswith(b"{")
    return graphs_json.read(file, terms) if is_json else flat_file.read(file, terms)
