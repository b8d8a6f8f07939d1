"""The formats that an ontology can be built from. A new one is a loader and a row here."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from loaders import icd10cm
from loaders.mesh import release as mesh
from loaders.obo import release as obo
from loaders.umls import metathesaurus as umls
from loaders.wordnet import release as wordnet
from ontology_store.records import Record


class Format(NamedTuple):
    load: Callable[..., Iterable[Record]]  # called as load(paths, progress=..., **options)
    options: tuple[str, ...] = ()
    needs_path: bool = True
    named_after_file: bool = False  # or else the ontology is named after its format


FORMATS = {
    "umls": Format(umls.load, ("sources", "relations", "language")),
    "mesh": Format(mesh.load),
    "wordnet": Format(wordnet.load, needs_path=False),
    "obo": Format(obo.load, ("hierarchy",), named_after_file=True),
    "icd10cm": Format(icd10cm.load),
}
