"""What a method is built from: the ontologies, the user's options, and models loaded once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from measures.concepts import MEASURE_TABLE
from ontology_store.errors import InputError, StoreError
from ontology_store.reader import StoredOntology
from ontosim.concepts.linker import LinkSetup
from ontosim.concepts.ontologies import Ontologies
from ontosim.embeddings.runtimes import CPU, check_device
from ontosim.sentences.evidence import Layer
from ontosim.sentences.protocol import Method

if TYPE_CHECKING:
    from concept_mapper.text.piece_vectors import PieceVectors
    from ontosim.embeddings.encoder import Encoder
    from ontosim.embeddings.protocol import WordEmbedding


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the method, or to what a saved model was fitted with."""

    mapper: str | None = None
    ontologies: Sequence[str] | None = None
    weights: Mapping[str, float] | None = None
    threshold: float | None = None
    ic: str | None = None
    spacy_model: str | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"The threshold is {self.threshold}. Give one from 0 to 1.")

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}


@dataclass(frozen=True)
class Context:
    ontologies: Ontologies
    options: Options
    build: Callable[[str, "Context"], Method]  # for a method that is made of others
    open_store: Callable[[], object]  # for plug-ins
    models: dict[tuple[Any, ...], Any] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    device: str = CPU  # of the neural models; no saved model records it
    nesting: int = 0  # how many saved models enclose this one

    def __post_init__(self) -> None:
        check_device(self.device)

    def __reduce__(self) -> tuple[Any, ...]:
        parts = (self.ontologies, self.options, self.build, self.open_store)
        return Context, (*parts, {}, [], self.device)

    def encoder(self, name: str | None, quick: bool = False) -> "Encoder":
        from ontosim.embeddings.encoder import DEFAULT_ENCODER, Encoder

        return self._load_once(Encoder, name or DEFAULT_ENCODER, self.device, quick)

    def embedding(self, name: str) -> "WordEmbedding":
        from ontosim.embeddings.loading import load_embedding

        return self._load_once(load_embedding, name, self.device)

    def piece_vectors(self) -> "PieceVectors":
        from concept_mapper.text.piece_vectors import PieceVectors

        return self._load_once(PieceVectors.load)

    def wordnet(self) -> StoredOntology:
        wordnet = self.ontologies.linker.wordnet()
        if wordnet is None:
            raise StoreError("This method needs WordNet in the store. Run: ontosim build starter")
        return wordnet

    def link_setup(self, names: Sequence[str] | None) -> LinkSetup:
        options = self.options
        return self.ontologies.link_setup(names, options.mapper, (), options.spacy_model)

    def layers(self, names: Sequence[str], measure: str, floor: float) -> list[Layer]:
        hierarchies = [self.ontologies.hierarchy(name) for name in names]
        return [
            Layer(hierarchy, hierarchy.measure(measure, self._ic(name, measure), True, floor))
            for name, hierarchy in zip(names, hierarchies, strict=True)
        ]

    def _ic(self, ontology: str, measure: str) -> str:
        """A user's own table belongs to one ontology, and the others keep the default."""
        ic, stored = self.options.ic or "seco", self.ontologies.stored(ontology)
        if ic in stored.ic_names:
            return ic
        if MEASURE_TABLE[measure].uses_ic:
            if not any(ic in other.ic_names for other in self.ontologies.values()):
                stored.ic(ic)  # raises, and lists the choices
            self.notices.append(f"{ontology} has no information content {ic!r}, so it uses seco.")
        return "seco"

    def _load_once(self, load: Callable[..., Any], *arguments: object) -> Any:
        key = (load, *arguments)
        if key not in self.models:
            self.models[key] = load(*arguments)
        return self.models[key]
