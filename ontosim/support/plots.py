"""Pictures of scores, with matplotlib."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ontology_store.atomic import check_writable, replacing
from ontology_store.errors import unknown_choice
from ontosim.support.extras import require

_FORMATS = (".png", ".svg", ".pdf")
_MOST_LABELS = 100


def check_can_draw(path: Path) -> None:
    require("matplotlib", "plot")
    check_writable(path)
    if path.suffix.lower() not in _FORMATS:
        raise unknown_choice("picture format", path.suffix, _FORMATS)


@contextmanager
def _figure(path: Path, width: float, height: float) -> Iterator[Any]:
    check_can_draw(path)
    # Without this, a dollar sign in a user's term would start a formula.
    with require("matplotlib", "plot").rc_context({"text.parse_math": False}):
        figure = require("matplotlib.figure", "plot").Figure((width, height), layout="constrained")
        yield figure
        with replacing(path) as draft:
            figure.savefig(draft, format=path.suffix[1:].lower(), dpi=120)


def predicted_against_gold(path: Path, scores: Mapping[str, np.ndarray], gold: np.ndarray) -> None:
    with _figure(path, 4 * len(scores), 4) as figure:
        panels = figure.subplots(1, len(scores), squeeze=False)[0]
        for axes, (name, values) in zip(panels, scores.items(), strict=True):
            axes.scatter(gold, values, s=12, alpha=0.6)
            axes.set(xlabel="rating", ylabel="score", title=name)


def heat_map(path: Path, terms: Sequence[str], scores: np.ndarray, measure: str) -> None:
    side = 4 + min(len(terms), _MOST_LABELS) / 5
    with _figure(path, side + 1, side) as figure:
        axes = figure.subplots()
        figure.colorbar(axes.imshow(scores), label=measure)
        if len(terms) <= _MOST_LABELS:
            labels = [term[:40] for term in terms]
            axes.set_xticks(range(len(terms)), labels, rotation=90)
            axes.set_yticks(range(len(terms)), labels)
