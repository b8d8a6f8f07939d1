"""All the conflict rules together."""

from collections.abc import Sequence

from ontosim.concepts.mentions import Mention, find_mentions
from ontosim.concepts.ontologies import Ontologies
from ontosim.statements.negation import negation_conflicts, scopes
from ontosim.statements.opposites import opposite_conflicts
from ontosim.statements.quantities import quantity_conflicts
from ontosim.statements.sentence import Conflict, Sentence
from ontosim.support.limits import check_text


def find_conflicts(
    pairs: Sequence[tuple[str, str]], ontologies: Ontologies
) -> list[list[Conflict]]:
    """With a store, "no heart attack" also conflicts with "myocardial infarction"."""
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    for text in texts:
        check_text(text)
    mentions: list[list[Mention]] = [[] for _ in texts]
    if _can_link(ontologies):
        mentions = find_mentions(
            ontologies.linker, texts, ontologies.link_setup(None, "dictionary")
        )
    sentences = {text: Sentence(text, found) for text, found in zip(texts, mentions, strict=True)}
    return [_between(sentences[a], sentences[b]) for a, b in pairs]


def conflict_notices(ontologies: Ontologies) -> list[str]:
    if _can_link(ontologies):
        return []
    return [
        "With no ontology in a store, conflicts between synonyms are missed. "
        "Run: ontosim build starter"
    ]


def _can_link(ontologies: Ontologies) -> bool:
    return ontologies.exists() and bool(ontologies.linker.default_ontologies())


def _between(a: Sentence, b: Sentence) -> list[Conflict]:
    if a.text == b.text:
        return []
    if a.text > b.text:
        return [Conflict(kind, y, x) for kind, x, y in _between(b, a)]
    a_scopes, b_scopes = scopes(a), scopes(b)
    a_negated, b_negated = ({p for s in own for p in s.negated} for own in (a_scopes, b_scopes))
    found = [
        *negation_conflicts(a, a_scopes, b, b_scopes),
        *quantity_conflicts(a, b),
        *opposite_conflicts(a, a_negated, b, b_negated),
    ]
    return list(dict.fromkeys(found))
