"""From a method's name to its scorer. Each heavy part is imported and loaded on first need."""

import logging
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from measures.concepts import MEASURES
from ontology_store.errors import InputError, OntosimError, StoreError
from ontosim.concepts.linking import Setup
from ontosim.sentences.evidence import Layer
from ontosim.sentences.protocol import PluginScorer, SentenceScorer
from ontosim.sentences.scorers.joint import THRESHOLDS, JointVectorScorer, WeightedScorer
from ontosim.sentences.scorers.strings import STRING_MEASURES, StringScorer
from ontosim.sentences.units import UnitReader
from ontosim.store import Store, listed
from ontosim.store import open as open_store
from ontosim.support.locations import StrPath

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

log = logging.getLogger("ontosim")

ENTRY_POINT_GROUP = "ontosim.scorers"
SHIPPED = ("best", "fast")
SHIPPED_FOLDER = Path(__file__).parent / "models"
MAX_MODEL_NESTING = 8
_JOINT = re.compile(rf"(wbsm|ubsm|com)(?:-({'|'.join(MEASURES)}))?(-plain)?")
_OVER_EMBEDDING = re.compile(r"(avg|wmd)(-nostop)?:(.+)")
_OVER_ENCODER = re.compile(r"encoder(?::(.+))?|align(?::(.+))?")


class Options(NamedTuple):
    """None leaves a choice to the method, or to what a saved model was fitted with."""

    mapper: str | None = None
    ontologies: Sequence[str] | None = None
    weights: Mapping[str, float] | None = None
    threshold: float | None = None
    ic: str | None = None
    spacy_model: str | None = None


def plugins() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


def is_built_in(method: str) -> bool:
    patterns = (_JOINT, _OVER_EMBEDDING, _OVER_ENCODER)
    return method in (*SHIPPED, *STRING_MEASURES) or any(p.fullmatch(method) for p in patterns)


def is_saved_model(method: str) -> bool:
    return not is_built_in(method) and os.path.isfile(method)  # noqa: PTH113


def column_name(method: str) -> str:
    return Path(method).stem if is_saved_model(method) else method


def scorer(method: StrPath = "best", **options: Any) -> SentenceScorer:
    """As `Store.scorer`. The default store is opened only if the method needs one."""
    return Registry(open_store, Options(**options)).scorer(method)


class _Shared:
    """What all the methods made by one registry load once."""

    def __init__(self, store: Callable[[], Store]) -> None:
        self.store = cache(store)
        self.encoder = cache(self._encoder)
        self.embedding = cache(self._embedding)
        self.ontologies_used: dict[str, None] = {}
        self.setups_used: list[Setup] = []

    @cached_property
    def reader(self) -> UnitReader:
        return UnitReader(self.store()._linking)

    def store_if_used(self) -> Store | None:
        return self.store() if self.ontologies_used else None

    def _encoder(self, name: str) -> Any:
        from ontosim.embeddings.encoder import DEFAULT_ENCODER, Encoder

        return Encoder(name or DEFAULT_ENCODER)

    def _embedding(self, name: str) -> Any:
        from ontosim.embeddings.loading import load_embedding

        return load_embedding(name)


class Registry:
    def __init__(
        self, store: Callable[[], Store] | _Shared, options: Options, nesting: int = 0
    ) -> None:
        self.shared = store if isinstance(store, _Shared) else _Shared(store)
        self.options, self._nesting = options, nesting
        if options.threshold is not None and not 0 <= options.threshold <= 1:
            raise InputError(f"The threshold is {options.threshold}. Give one from 0 to 1.")

    def scorer(self, method: StrPath) -> SentenceScorer:
        method = os.fspath(method)
        if method in SHIPPED:
            return self._saved(SHIPPED_FOLDER / f"{method}.json")
        if method in STRING_MEASURES:
            return StringScorer(method)
        if found := _JOINT.fullmatch(method):
            return self._joint(found[1], found[2] or "path", plain=bool(found[3]))
        if found := _OVER_ENCODER.fullmatch(method):
            return self._align(found[2]) if method.startswith("align") else self._encoder(found[1])
        if found := _OVER_EMBEDDING.fullmatch(method):
            from ontosim.sentences.scorers.word_vectors import AverageScorer, MoverScorer

            kind = AverageScorer if found[1] == "avg" else MoverScorer
            return kind(self.shared.embedding(found[3]), not found[2])
        if is_saved_model(method):
            return self._saved(Path(method))
        if point := plugins().get(method):
            try:
                factory = point.load()
            except Exception as error:
                raise OntosimError(
                    f"The plug-in {method} ({point.value}) does not load: {error!r}. Reinstall it."
                ) from error
            return PluginScorer(method, factory(self.shared.store))
        raise InputError(
            f"Unknown method {method!r}, and no saved model has that path. "
            "Choose one such as best, fast, com or qgram; 'ontosim methods' lists all."
        )

    def _encoder(self, name: str | None) -> SentenceScorer:
        from ontosim.embeddings.encoder import EncoderScorer

        return EncoderScorer(self.shared.encoder(name or ""))

    def _align(self, encoder: str | None) -> SentenceScorer:
        from ontosim.sentences.scorers.alignment import ONTOLOGY_FLOOR, AlignmentScorer

        setup, wordnet, reader = (
            self._setup(self.options.ontologies),
            self._wordnet(),
            self.shared.reader,
        )
        stored = self.shared.store()[wordnet]._stored
        return AlignmentScorer(
            lambda texts: reader.concepts(texts, setup),
            self._layers(setup.ontologies, "path", ONTOLOGY_FLOOR),
            lambda texts: reader.words(texts, stored),
            self._layers([wordnet], "path", ONTOLOGY_FLOOR)[0],
            self.shared.encoder(encoder) if encoder else None,
        )

    def _joint(self, kind: str, measure: str, plain: bool) -> SentenceScorer:
        threshold = self.options.threshold
        if threshold is None:
            threshold = 0.0 if plain else THRESHOLDS[measure]
        store, reader = self.shared.store(), self.shared.reader

        def over_words(name: str) -> SentenceScorer:
            stored, layers = store[name]._stored, self._layers([name], measure, threshold)
            return JointVectorScorer(
                lambda t: reader.words(t, stored)[0], layers, threshold, not plain
            )

        def over_concepts(names: Sequence[str] | None) -> SentenceScorer:
            setup = self._setup(names)
            layers = self._layers(setup.ontologies, measure, threshold)
            return JointVectorScorer(
                lambda t: reader.concepts(t, setup), layers, threshold, not plain
            )

        def part(name: str) -> SentenceScorer:
            if name == "wbsm":
                return over_words(self._wordnet())
            if name == "ubsm":
                return over_concepts(self.options.ontologies)
            is_wordnet = store[name]._stored.format == "wordnet"
            return over_words(name) if is_wordnet else over_concepts([name])

        if kind != "com":
            return part(kind)
        weights = self.options.weights or {"wbsm": 0.5, "ubsm": 0.5}
        total = sum(weights.values())
        if not 0 < total < math.inf or min(weights.values()) < 0:
            raise InputError("COM's weights must be 0 or more, and not all 0. Correct them.")
        return WeightedScorer({name: (w / total, part(name)) for name, w in weights.items() if w})

    def _wordnet(self) -> str:
        wordnet = self.shared.store()._linking.wordnet()
        if wordnet is None:
            raise StoreError("This method needs WordNet in the store. Run: ontosim build starter")
        return wordnet.name

    def _setup(self, names: Sequence[str] | None) -> Setup:
        store = self.shared.store()
        checked = [store[name].name for name in listed(names or ())]
        setup = store._linking.setup(checked, self.options.mapper, (), self.options.spacy_model)
        self.shared.setups_used.append(setup)
        return setup

    def _layers(self, names: Sequence[str], measure: str, floor: float) -> list[Layer]:
        self.shared.ontologies_used.update(dict.fromkeys(names))
        ontologies = [self.shared.store()[name] for name in names]
        ic = self.options.ic or "seco"
        if measure in ("res", "lin", "jcn") and ic not in ("seco", "sanchez"):
            # A table of one's own belongs to one ontology; it must exist in some.
            if not any(ic in ontology.ic_names for ontology in self.shared.store().values()):
                ontologies[0]._stored.ic(ic)
            for ontology in ontologies:
                if ic not in ontology.ic_names:
                    log.warning(
                        "%s has no information content %r, so it uses seco.", ontology.name, ic
                    )
        return [
            Layer(o, o._measure(measure, ic if ic in o.ic_names else "seco", True, floor))
            for o in ontologies
        ]

    def _saved(self, path: Path) -> SentenceScorer:
        from ontosim.sentences.models.loading import load_model

        if self._nesting > MAX_MODEL_NESTING:
            raise InputError(f"{path} is among its own features. Fit it again under a new name.")
        return load_model(path, self)

    def within(self, options: Options) -> "Registry":
        """The registry for a saved model's features."""
        return Registry(self.shared, options, self._nesting + 1)
