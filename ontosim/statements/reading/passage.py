"""A text to its statements, in one pass over each stage."""

from collections.abc import Iterator, Sequence

from ontosim.statements.reading import clauses
from ontosim.statements.reading.context import apply_cues
from ontosim.statements.reading.lexicon import Markers, topic_class, topic_of, word_class
from ontosim.statements.reading.pieces import Piece, PieceReader, read_tokens
from ontosim.statements.reading.tense import read_tense
from ontosim.statements.reading.tokens import Token
from ontosim.statements.records import (
    ConceptSpan,
    Context,
    Kind,
    Passage,
    Pole,
    Span,
    Statement,
    Tense,
)
from ontosim.support.slices import checkpoint

_COURSES = {"improv": True, "worsen": False}  # by stem, whether it is for the better


def read_passage(text: str, markers: Markers, mentions: Sequence[ConceptSpan] = ()) -> Passage:
    checkpoint()
    tokens = read_tokens(text)
    pieces = PieceReader(tokens, markers).pieces()
    statements: list[Statement] = []
    spans: list[Span] = []
    subject, items = None, 0
    for number, sentence in enumerate(clauses.split_sentences(pieces)):
        for clause in clauses.split_clauses(sentence):
            idle_cues = apply_cues(clause)
            tense = read_tense([piece for item in clause for piece in item])
            for item in clause:
                clauses.mark_prepositions(item)
                subject = clauses.tie_details(item, subject)
                stated = _statements(item, idle_cues if item is clause[-1] else ())
                for statement in stated:
                    statement.sentence, statement.clause, statement.item = number, len(spans), items
                    is_condition = Context.HYPOTHETICAL in statement.context
                    statement.tense = Tense.UNMARKED if is_condition else tense
                statements += stated
                items += 1
            spans.append(Span(clause[0][0].span.start, clause[-1][-1].span.end))
    _mark_mentions(statements, mentions)
    return Passage(text, statements, spans, _pronouns(tokens))


def _statements(item: clauses.Item, idle_cues: Sequence[Piece]) -> list[Statement]:
    stated = [*clauses.either_or(item), *_without_repeats(clauses.in_active_order(item))]
    stated = _without_light_causes(stated)
    _count_tablets(stated)
    _give_course_a_level(stated)
    for piece in idle_cues:
        topic = piece.cue.context if piece.cue else piece.word
        stated.append(Statement(Kind.CONCEPT, topic, *piece.span, is_minor=True))
    return stated


def _without_repeats(statements: Sequence[Statement]) -> Iterator[Statement]:
    """Spelt out, "daily at bedtime" says "daily" twice."""
    seen = set()
    for statement in statements:
        if statement.kind == Kind.FREQUENCY:
            value = statement.value
            said = (value if isinstance(value, str) else value.times_a_day, statement.subject)
            if said in seen:
                continue
            seen.add(said)
        yield statement


def _without_light_causes(statements: list[Statement]) -> list[Statement]:
    """To cause a reduction in pain is to reduce it."""
    main = [statement for statement in statements if not statement.is_minor]
    for cause, change, what in zip(main, main[1:], main[2:], strict=False):
        is_change = any(pole.axis in ("level", "course") for pole in change.poles)
        if cause.topic == topic_of("cause") and is_change and what.preposition in ("in", "of"):
            return [statement for statement in statements if statement is not cause]
    return statements


def _give_course_a_level(statements: Sequence[Statement]) -> None:
    """To improve survival is to raise it, and to improve pain is to lower it."""
    changes = [s for s in statements if s.topic in _COURSES]
    topics = {statement.topic for statement in statements} if changes else set()
    is_good, is_bad = (not topics.isdisjoint(topic_class(name)) for name in ("good", "bad"))
    if is_good != is_bad:
        for change in changes:
            change.poles += (Pole("level", "up" if _COURSES[change.topic] == is_good else "down"),)


def _count_tablets(statements: Sequence[Statement]) -> None:
    """Two 500 mg tablets are a dose of 1 g."""
    for count, strength, form in zip(statements, statements[1:], statements[2:], strict=False):
        is_counted = count.topic == "count" and strength.topic == "mass" and not count.is_term
        if is_counted and form.topic in ("tablet", "capsul") and not strength.is_term:
            unit = strength.value.unit
            size = unit.size * count.value.numbers[-1]
            strength.value = strength.value._replace(unit=unit._replace(size=size))
            strength.start = count.start


def _mark_mentions(statements: Sequence[Statement], mentions: Sequence[ConceptSpan]) -> None:
    waiting = sorted(mentions, reverse=True)
    for statement in sorted(statements, key=lambda statement: statement.start):
        while waiting and waiting[-1].end <= statement.start:
            waiting.pop()
        if waiting and waiting[-1].start <= statement.start and statement.end <= waiting[-1].end:
            statement.mention = waiting[-1] if statement.may_be_in_name else None


def _pronouns(tokens: Sequence[Token]) -> frozenset[str]:
    words = {token.word for token in tokens}
    return frozenset(sex for sex in ("male", "female") if not words.isdisjoint(word_class(sex)))
