"""What one passage denies, doubts, dates or lays on another person, and the other asserts."""

from collections.abc import Container, Iterator, Sequence

from ontosim.statements.alignment import Alignment
from ontosim.statements.conflicts.setting import Setting, conflict, nearly_all_match
from ontosim.statements.matching import are_opposites, main_terms, says_the_same, share_a_pole
from ontosim.statements.reading.lexicon import topic_class
from ontosim.statements.records import Conflict, Context, Kind, Statement, Tense
from ontosim.statements.scopes import unshared_scopes

_KINDS = {
    Context.NEGATED: Kind.NEGATION,
    Context.UNCERTAIN: Kind.CERTAINTY,
    Context.HYPOTHETICAL: Kind.CERTAINTY,
    Context.HISTORICAL: Kind.TIME,
    Context.OTHER_PERSON: Kind.PERSON,
}


def context_conflicts(alignment: Alignment, skipped_items: Container[int]) -> Iterator[Conflict]:
    """`skipped_items` are of the first passage."""
    for side in (alignment.a, alignment.b):
        for context, scope in unshared_scopes(alignment, side):
            matched = [s for s in scope if _has_counterpart(alignment, s, context)]
            main = main_terms(matched) or ([] if main_terms(scope) else matched)
            if not main or 2 * len(main) + 1 < len(main_terms(scope)):
                continue
            if context == Context.NEGATED and _is_narrower(alignment, scope, main):
                continue
            x, y = main[0], alignment.partner[main[0]]
            if (x if side is alignment.a else y).item in skipped_items:
                continue
            partners = [alignment.partner[s] for s in matched]
            partners = [partner for partner in partners if partner.clause == y.clause]
            setting = Setting(alignment, x, y, [*matched, *partners])
            if setting.is_shared(len(main)) and _contradicts(alignment, context, x, y, setting):
                cue = x.context.get(context)
                # With no cue it is a prefix, as in "ineffective".
                is_opposite = cue is None and not side.passage.quote(x).lower().startswith("non")
                kind = Kind.OPPOSITES if is_opposite else _KINDS[context]
                yield conflict(alignment, kind, scope, partners, cue)


def _has_counterpart(alignment: Alignment, x: Statement, context: Context) -> bool:
    y = alignment.partner.get(x)
    if y is None:
        return False
    if says_the_same(x, y) or share_a_pole(x, y):
        return context == Context.NEGATED or x.is_denied == y.is_denied
    # "No effect" rules out "reduced", but "not increased" does not.
    is_any_change = any(pole.side == "any" for pole in x.poles)
    return context == Context.NEGATED and is_any_change and all(p.side != "same" for p in y.poles)


def _is_narrower(alignment: Alignment, scope: Sequence[Statement], main: list[Statement]) -> bool:
    """To deny chest pain is not to deny pain."""
    side, head = alignment.side_of(main[-1]), main[-1]
    asserted = alignment.partner[head]
    others = alignment.unmatched(alignment.side_of(asserted).item_of(asserted))
    for statement in scope:
        if statement in main or statement.is_minor:
            continue
        if statement.topic == "side" and statement not in alignment.partner:
            return True
        is_in_name = side.place[statement] < side.place[head] or side.after(head) is statement
        if not statement.is_term or not is_in_name:
            continue
        partner = alignment.partner.get(statement)
        if partner is not None and are_opposites(statement, partner):
            return True
        if partner is None and not any(alignment.includes(statement, y) for y in others):
            return True
    return False


def _contradicts(
    alignment: Alignment, context: Context, x: Statement, y: Statement, setting: Setting
) -> bool:
    """`x` has the context, and `y` has not."""
    differences = x.context.keys() ^ y.context.keys()
    if context == Context.OTHER_PERSON:
        return True
    if Context.OTHER_PERSON in differences:
        return False
    if context == Context.NEGATED:
        is_over = Context.HISTORICAL in y.context and _denies_only_now(alignment, x)
        if y.tense == Tense.PLANNED and not x.tense & Tense.PLANNED:
            return False  # it has not happened yet
        return not (is_over or setting.is_reversed() or Context.HYPOTHETICAL in differences)
    if context == Context.HISTORICAL:
        if Context.CURRENT in y.context or y.tense == Tense.PLANNED:
            return True
        item = alignment.side_of(y).item_of(y)
        if any(s.value in ("today", "tonight", "morning") for s in item):
            return True
        is_present = Tense.PRESENT in y.tense and Context.OTHER_PERSON not in y.context
        is_dated = any(s.kind == Kind.TIME for s in item)
        return is_present and not is_dated and not _own_terms(alignment, y)
    if context == Context.HYPOTHETICAL and Tense.PLANNED in y.tense:
        return False
    if y.preposition == "for" != x.preposition:
        return False  # one gives antibiotics "for pneumonia" without being sure of it
    if all("?" in side.passage.text for side in (alignment.a, alignment.b)):
        return False  # two questions assert nothing
    is_hedged = y.context.keys() & {Context.UNCERTAIN, Context.HYPOTHETICAL}
    return not is_hedged and min(_own_terms(alignment, x), _own_terms(alignment, y)) <= 1


def _own_terms(alignment: Alignment, statement: Statement) -> int:
    """How many terms its sentence has that the other passage lacks."""
    sentence = alignment.side_of(statement).sentence_of(statement)
    return len(main_terms(alignment.unmatched(sentence)))


def _denies_only_now(alignment: Alignment, x: Statement) -> bool:
    """As do "no current pain" and "quit smoking"."""
    item = alignment.side_of(x).item_of(x)
    return Context.CURRENT in x.context or any(s.topic in topic_class("ending") for s in item)


def tenses(alignment: Alignment) -> Iterator[Conflict]:
    """What was done, against what is yet to be done."""
    if not nearly_all_match(alignment):
        return
    for x, y in alignment.pairs:
        for done, planned in ((x, y), (y, x)):
            is_done = Tense.PAST in done.tense and Tense.ORDER not in done.tense
            if is_done and planned.tense == Tense.PLANNED and x.is_denied == y.is_denied:
                yield Conflict(str(Kind.TIME), *(_clause_text(alignment, s) for s in (x, y)))
                return


def _clause_text(alignment: Alignment, statement: Statement) -> str:
    passage = alignment.side_of(statement).passage
    return passage.quote(passage.clauses[statement.clause])
