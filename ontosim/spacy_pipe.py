"""nlp.add_pipe("ontosim"). spaCy finds it through an entry point, so its imports wait for use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

if TYPE_CHECKING:
    from scispacy.linking_utils import KnowledgeBase

SPANS_KEY = "ontosim"


@Language.factory("ontosim", assigns=["doc.ents", "doc.spans", "span._.kb_ents", "span._.context"])
def make_linker(
    nlp: Language,
    name: str,
    store: str | None = None,
    ontologies: Sequence[str] = (),
    types: Sequence[str] = (),
    threshold: float = 0.3,
    max_entities_per_mention: int = 5,
) -> "EntityLinker":
    return EntityLinker(store, ontologies, types, threshold, max_entities_per_mention)


class EntityLinker:
    """Sets each entity's `kb_ents`, pairs of id and confidence, as scispaCy's linker does.

    Where no earlier pipe marks entities, the mentions that ontosim finds become the entities.
    """

    def __init__(
        self,
        store: str | None,
        ontologies: Sequence[str],
        types: Sequence[str],
        threshold: float,
        max_entities_per_mention: int,
    ) -> None:
        import ontosim

        self._store = ontosim.open(store)
        self._ontologies, self._types = ontologies, types
        self._threshold, self._most = threshold, max_entities_per_mention
        self._store.map([], ontologies=ontologies, types=types, k=self._most)  # checks them
        Span.set_extension("kb_ents", default=[], force=True)
        Span.set_extension("context", default=[], force=True)

    @property
    def kb(self) -> "KnowledgeBase":
        """The store, as scispaCy's knowledge base: `kb.cui_to_entity[id].canonical_name`."""
        from concept_mapper.candidates.knowledge_base import StoreKnowledgeBase
        from ontosim.store import ontologies_of

        return StoreKnowledgeBase(ontologies_of(self._store).term_mapper(self._ontologies).index)

    def __call__(self, doc: Doc) -> Doc:
        spans = self._mention_spans(doc)
        doc.spans[SPANS_KEY] = spans
        if not doc.has_annotation("ENT_IOB"):
            doc.ents = filter_spans(spans)
            return doc
        # A mention has been read in its text, which may define it. Other entities are read alone.
        mentioned = {(span.start, span.end): span for span in spans}
        others = [entity for entity in doc.ents if (entity.start, entity.end) not in mentioned]
        mappings = self._store.map(
            [entity.text for entity in others],
            ontologies=self._ontologies,
            types=self._types,
            k=self._most,
        )
        for entity, mapping in zip(others, mappings, strict=True):
            likely = [c for c in mapping.candidates if c.confidence >= self._threshold]
            entity._.kb_ents = [(candidate.id, candidate.confidence) for candidate in likely]
            inside = [span for span in spans if entity.start < span.end and span.start < entity.end]
            entity._.context = inside[-1]._.context if inside else []
        for entity in doc.ents:
            if (span := mentioned.get((entity.start, entity.end))) is not None:
                entity._.kb_ents, entity._.context = span._.kb_ents, span._.context
        return doc

    def _mention_spans(self, doc: Doc) -> list[Span]:
        spans = []
        for mention in self._store.link([doc.text], ontologies=self._ontologies, types=self._types)[
            0
        ]:
            span = doc.char_span(mention.start, mention.end, "ENTITY", alignment_mode="expand")
            chances = zip(mention.ids, mention.confidences, strict=True)
            likely = [(id_, chance) for id_, chance in chances if chance >= self._threshold]
            if span is not None and likely:
                span._.kb_ents, span._.context = likely[: self._most], mention.context
                spans.append(span)
        return spans
