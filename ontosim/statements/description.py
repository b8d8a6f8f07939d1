"""An alignment as plain JSON values, for explanations."""

from collections.abc import Iterator, Sequence
from typing import Any

from ontosim.statements.alignment import Alignment, Side
from ontosim.statements.matching import says_the_same
from ontosim.statements.reading.context import reported_context
from ontosim.statements.records import Passage, Span, Statement
from ontosim.statements.scopes import unshared_scopes


def describe(alignment: Alignment, first: Passage) -> dict[str, Any]:
    """For each side: the words that have a context, and those that the other side lacks."""
    sides = [alignment.a, alignment.b]
    if alignment.a.passage is not first:
        sides.reverse()
    return {
        "context": [list(_contexts(side)) for side in sides],
        "unmatched": [_quotes(side, _unmatched(alignment, side)) for side in sides],
    }


def _contexts(side: Side) -> Iterator[dict[str, Any]]:
    by_context: dict[tuple[str, ...], list[Span]] = {}
    for statement in side.statements:
        if context := reported_context(statement, statement.start):
            by_context.setdefault(tuple(context), []).append(_span(statement))
    for names, spans in by_context.items():
        yield from ({**quote, "context": list(names)} for quote in _quotes(side, spans))


def _unmatched(alignment: Alignment, side: Side) -> list[Span]:
    spans = []
    for statement in side.statements:
        partner = alignment.partner.get(statement)
        if partner is None or not says_the_same(statement, partner):
            spans.append(_span(statement))
    for context, scope in unshared_scopes(alignment, side):
        spans.append(scope[0].context.get(context, _span(scope[0])))
    return spans


def _span(statement: Statement) -> Span:
    return Span(statement.start, statement.end)


def _quotes(side: Side, spans: Sequence[Span]) -> list[dict[str, Any]]:
    """Spans that touch, or have only a space between them, are one."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end + 1:
            joined[-1] = Span(joined[-1].start, max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return [{**span._asdict(), "text": side.passage.quote(span)} for span in joined]
