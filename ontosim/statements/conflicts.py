"""All the conflict rules together."""

from collections.abc import Sequence

from ontosim.statements.negation import negation_conflicts, scopes
from ontosim.statements.opposites import opposite_conflicts
from ontosim.statements.quantities import quantity_conflicts
from ontosim.statements.sentence import Conflict, Sentence
from ontosim.store import Store
from ontosim.support.limits import check_text


def find_conflicts(pairs: Sequence[tuple[str, str]], store: Store | None) -> list[list[Conflict]]:
    """With a store, "no heart attack" also conflicts with "myocardial infarction"."""
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    for text in texts:
        check_text(text)
    can_link = store is not None and store._linking.default_ontologies()
    mentions = store.link(texts, mapper="dictionary") if store and can_link else [[] for _ in texts]
    sentences = {text: Sentence(text, found) for text, found in zip(texts, mentions, strict=True)}
    return [_between(sentences[a], sentences[b]) for a, b in pairs]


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
