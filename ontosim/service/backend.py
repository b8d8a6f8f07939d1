"""The store and the methods that a server offers. A request names only these, never a file."""

import threading
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from fastapi import Depends, Request

from measures.concepts import MEASURES
from ontology_store.errors import unknown_choice
from ontosim.concepts.ontology import Ontology
from ontosim.sentences.methods import is_built_in, methods_for
from ontosim.sentences.scorer import SentenceScorer
from ontosim.store import Store, ontologies_of


class Backend:
    def __init__(
        self,
        store: Store,
        methods: Sequence[str],
        options: Mapping[str, Any],
        encoder: str | None = None,
    ) -> None:
        """Whatever needs no model is always offered, where the store has its ontologies."""
        self.store, self.options = store, options
        self.encoder = encoder  # of the measure related
        self.ontologies = ontologies_of(store)
        self._lock = threading.Lock()
        every_ic = [*dict.fromkeys(ic for ontology in store.values() for ic in ontology.ic_names)]
        if options.get("ic") not in (None, *every_ic):
            raise unknown_choice("information content", options["ic"], every_ic)

        if not methods and "best" in methods_for(self.ontologies, with_model=True):
            methods = ["best"]
        light = methods_for(self.ontologies, with_model=False)
        variants = [f"{name}-{measure}" for name in light for measure in MEASURES]
        self._scorers = store.scorers(methods, **options)
        self._main_names = [*dict.fromkeys([*self._scorers, *light])]
        self.names = [*dict.fromkeys([*self._main_names, *filter(is_built_in, variants)])]
        for scorer in self._scorers.values():
            scorer.score_with_notices([("a first sentence (FS)", "loads what is needed")])

    def scorer(self, name: str | None) -> SentenceScorer:
        name = name or self.names[0]
        if name not in self.names:
            raise unknown_choice("method", name[:100], self._main_names)
        with self._lock:
            if name not in self._scorers:
                self._scorers[name] = self.store.scorer(name, **self.options)
        return self._scorers[name]

    def ic(self, ontology: Ontology, requested: str | None, notices: list[str]) -> str:
        """The request's own, or else the server's where this ontology has it."""
        default = self.options.get("ic") or "seco"
        if requested or default in ontology.ic_names:
            return requested or default
        notices.append(f"{ontology.name} has no information content {default!r}, so it uses seco.")
        return "seco"


async def _backend(request: Request) -> Backend:
    return request.app.state.backend


UsesBackend = Annotated[Backend, Depends(_backend)]
