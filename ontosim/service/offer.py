"""The methods that a server offers. A request can name only these, so it never names a file."""

import threading
from collections.abc import Sequence

from measures.concepts import MEASURES
from ontology_store.errors import InputError, unknown_choice
from ontosim.sentences.protocol import SentenceScorer
from ontosim.sentences.registry import Options, Registry, column_name
from ontosim.sentences.scorers.strings import STRING_MEASURES
from ontosim.store import Store

_JOINT = ("com", "wbsm", "ubsm")


class Offer:
    def __init__(self, store: Store, methods: Sequence[str], options: Options) -> None:
        """Whatever needs no model is always offered, where the store has its ontologies."""
        self.store, self.options = store, options
        self._registry = Registry(lambda: store, options)
        self._scorers: dict[str, SentenceScorer] = {}
        self._lock = threading.Lock()

        has_words = store._linking.wordnet() is not None
        has_concepts = bool(store._linking.default_ontologies() or options.ontologies)
        possible = [has_words and has_concepts, has_words, has_concepts]
        joint = [name for name, works in zip(_JOINT, possible, strict=True) if works]
        fitted = ["fast"] if all(possible) else []
        chosen = list(methods) or (["best"] if all(possible) else [])
        variants = [f"{name}-{measure}" for name in joint for measure in MEASURES]
        everything = [*chosen, *fitted, *joint, *STRING_MEASURES, *variants]
        self._methods = {column_name(method): method for method in dict.fromkeys(everything)}
        if len(self._methods) < len(set(everything)):
            raise InputError("A model's file has the name of another method. Rename the file.")
        self.names = list(self._methods)
        for name in self.names[: len(chosen)]:
            self.scorer(name).score([("a first sentence (FS)", "loads what is needed")])

    def scorer(self, name: str) -> SentenceScorer:
        if name not in self._methods:
            listed = [
                known
                for known in self.names
                if not known.startswith(tuple(f"{j}-" for j in _JOINT))
            ]
            raise unknown_choice("method", name[:100], listed)
        with self._lock:
            if name not in self._scorers:
                self._scorers[name] = self._registry.scorer(self._methods[name])
        return self._scorers[name]
