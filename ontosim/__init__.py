"""How close two biomedical concepts or sentences are in meaning, and why.

The names here are the whole public interface. Every module beneath is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ontology_store.errors import InputError, OntosimError, StoreError, UnknownTermError

if TYPE_CHECKING:
    from ontosim.building.build import build
    from ontosim.concepts.ontology import Ontology
    from ontosim.sentences.protocol import Scorer
    from ontosim.sentences.registry import scorer
    from ontosim.store import Store, open

__all__ = [
    "InputError",
    "Ontology",
    "OntosimError",
    "Scorer",
    "Store",
    "StoreError",
    "UnknownTermError",
    "build",
    "open",
    "scorer",
]

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Ontology": "concepts.ontology",
    "Scorer": "sentences.protocol",
    "Store": "store",
    "build": "building.build",
    "open": "store",
    "scorer": "sentences.registry",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontosim' has no attribute {name!r}")
    return getattr(import_module(f"ontosim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
