"""All the rules together."""

from collections.abc import Container, Hashable

from ontosim.statements.alignment import Alignment
from ontosim.statements.conflicts import context, details, terms
from ontosim.statements.records import Conflict, Passage


def find_conflicts(alignment: Alignment) -> list[Conflict]:
    swaps = list(terms.swapped_roles(alignment))
    opposed = list(terms.opposed_pairs(alignment))
    if swaps and opposed:  # "A is higher than B" and "B is lower than A"
        swaps, opposed = [], []
    # "Stop" both denies its object and opposes "continue". That is one conflict.
    opposed_items = {x.item for x, _ in opposed}
    found = [
        *context.context_conflicts(alignment, opposed_items),
        *details.detail_conflicts(alignment),
        *terms.allergies(alignment),
        *(terms.opposites_conflict(alignment, x, y) for x, y in opposed),
    ]
    # The rest hold only where the passages otherwise match.
    found = found or swaps or list(terms.opposed_directions(alignment))
    found = found or list(terms.substitution(alignment)) or list(context.tenses(alignment))
    return list(dict.fromkeys(found))


def conflict_form(passage: Passage, shared_topics: Container[str]) -> Hashable:
    """Passages of one form have the same conflicts. A plain word that no other has is blanked."""
    form = []
    for s in passage.statements:
        is_plain = s.is_term and not (s.poles or s.mention or s.is_label)
        is_plain = is_plain and not any(terms.with_other_prefix(s.topic))
        topic = "" if is_plain and s.topic not in shared_topics else s.topic
        concept = s.mention.concept if s.mention else None
        said = (topic, s.value, concept, s.has_negative_prefix, s.is_minor, *s.context)
        form.append((*said, s.tense, s.preposition, s.clause, s.item))
    return tuple(form)
