"""Optional dependencies."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from ontology_store.errors import OntosimError


class _LeftOut(NamedTuple):
    package: str
    python: str  # the first version for which it has no wheel
    advice: str


# By module. pyproject.toml has the matching markers.
_LEFT_OUT = {
    "gensim": _LeftOut("gensim", "3.14", "The methods doc2vec, sif and pieces run without it."),
    "onnxruntime": _LeftOut("onnxruntime", "3.15", "Most other methods run without it."),
    "ot": _LeftOut("pot", "3.15", "The method align runs without it."),
}


def check_installed(module: str, job: str) -> None:
    """For what a plain install lacks on the newest Pythons."""
    if find_spec(module) is None:
        package, python, advice = _LEFT_OUT[module]
        raise OntosimError(
            f"{job} needs {package}, which has no wheel for Python {python}. Use an earlier "
            f"Python, or try: pip install {package}. {advice}"
        )


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise OntosimError(
            f"This needs {module.partition('.')[0]}, which cannot be imported ({error}). "
            f'In your clone of ontosim, run: pip install ".[{extra}]"'
        ) from error
