"""How close two biomedical concepts or sentences are in meaning, and why.

The names here are the whole public interface. Every module beneath is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ontology_store.errors import InputError, OntosimError, StoreError, UnknownTermError

if TYPE_CHECKING:
    from ontosim.api import add_ic, evaluate, export, fit, methods, read_sets, scorer, train
    from ontosim.building.annotations import annotate
    from ontosim.building.build import add, build, remove
    from ontosim.building.synonyms import add_synonyms
    from ontosim.concepts.ontology import Ontology
    from ontosim.sentences.protocol import Scorer
    from ontosim.store import Store, open
    from ontosim.tables.reader import Layout

__all__ = [
    "InputError",
    "Layout",
    "Ontology",
    "OntosimError",
    "Scorer",
    "Store",
    "StoreError",
    "UnknownTermError",
    "add",
    "add_ic",
    "add_synonyms",
    "annotate",
    "build",
    "evaluate",
    "export",
    "fit",
    "methods",
    "open",
    "read_sets",
    "remove",
    "scorer",
    "train",
]

# Imported on first use, so that a command pays only for what it needs. The rest are in `api`.
_MODULES = {
    "Layout": "tables.reader",
    "Ontology": "concepts.ontology",
    "Scorer": "sentences.protocol",
    "Store": "store",
    "add": "building.build",
    "add_synonyms": "building.synonyms",
    "annotate": "building.annotations",
    "build": "building.build",
    "open": "store",
    "remove": "building.build",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'ontosim' has no attribute {name!r}")
    return getattr(import_module(f"ontosim.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
