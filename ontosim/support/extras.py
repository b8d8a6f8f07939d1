"""Optional dependencies."""

from importlib import import_module
from typing import Any

from ontology_store.errors import OntosimError


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise OntosimError(
            f"This needs {module.partition('.')[0]}, which cannot be imported ({error}). "
            f'In your clone of ontosim, run: pip install ".[{extra}]"'
        ) from error
