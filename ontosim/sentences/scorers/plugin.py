"""Methods that other packages add through an entry point."""

from typing import TYPE_CHECKING

import numpy as np

from ontology_store.errors import OntosimError
from ontosim.sentences.context import Context
from ontosim.sentences.protocol import Batch, Method, Scorer

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "ontosim.scorers"


def plugins() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


def load_plugin(name: str, context: Context) -> Method:
    point = plugins()[name]
    try:
        factory = point.load()
    except Exception as error:
        raise OntosimError(
            f"The plug-in {name} ({point.value}) does not load: {error!r}. Reinstall it."
        ) from error
    return PluginScorer(name, factory(context.open_store))


class PluginScorer(Method):
    is_bounded = False

    def __init__(self, name: str, plugin: Scorer) -> None:
        self._name, self._plugin = name, plugin
        self.range = getattr(plugin, "range", self.range)

    def compare(self, batch: Batch) -> np.ndarray:
        pairs = [(batch.texts[a], batch.texts[b]) for a, b in batch.pairs()]
        scores = np.asarray(self._plugin.score(pairs), np.float64)
        if scores.shape != (len(pairs),) or not np.isfinite(scores).all():
            raise OntosimError(
                f"The plug-in {self._name} did not give one finite score for each pair. "
                "Report this to its authors."
            )
        return scores
