"""Comparing the context of aligned statements, a cue at a time."""

from collections.abc import Iterator
from itertools import groupby

from ontosim.statements.alignment import Alignment, Side
from ontosim.statements.records import REPORTED_CONTEXTS, Context, Statement


def unshared_scopes(alignment: Alignment, side: Side) -> Iterator[tuple[Context, list[Statement]]]:
    """The scopes of which nothing has that context in the other passage.

    One shared statement is enough, since wording moves the ends of a scope: "no change is needed",
    "a change is not needed".
    """
    marked = [s for s in side.statements if s.context or s.has_negative_prefix]
    for context in REPORTED_CONTEXTS:
        for scope in _scopes(marked, context):
            partners = [alignment.partner[s] for s in scope if s in alignment.partner]
            if not any(_has(partner, context) for partner in partners):
                yield context, scope


def moves_not(alignment: Alignment, side: Side) -> bool:
    """Whether "not" stands before one word here, and before a later one in the other passage."""
    other = alignment.b if side is alignment.a else alignment.a
    for scope in _scopes(side.statements, Context.NEGATED):
        partners = [alignment.partner[s] for s in scope]
        is_moved = _follows_not(side, scope[0]) and not partners[0].is_denied
        if is_moved and any(_follows_not(other, partner) for partner in partners):
            return True
    return False


def _follows_not(side: Side, statement: Statement) -> bool:
    cue = statement.context.get(Context.NEGATED)
    if cue is None or cue.start > statement.start:
        return False
    return side.passage.quote(cue).lower().endswith(("not", "nt", "n't", "n’t"))


def _scopes(statements: list[Statement], context: Context) -> Iterator[list[Statement]]:
    """What each cue of this context applies to, a list item at a time."""
    if context == Context.NEGATED:
        yield from ([s] for s in statements if s.has_negative_prefix and s.is_denied)
    marked = [s for s in statements if context in s.context and _has(s, context)]
    for _, scope in groupby(marked, lambda s: (s.item, s.context[context])):
        yield list(scope)


def _has(statement: Statement, context: Context) -> bool:
    return statement.is_denied if context == Context.NEGATED else context in statement.context
