"""Pieces to clauses and their list items, with each detail tied to its subject."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from ontosim.statements.reading.lexicon import END_OF_SCOPE, Role, topic_class, topic_of, word_class
from ontosim.statements.reading.pieces import Piece
from ontosim.statements.reading.units import COUNT, for_subject
from ontosim.statements.records import Context, Kind, Statement

Item = list[Piece]  # begins with its separator, unless it is the first of its clause
Clause = list[Item]

_SEPARATORS = (Role.COMMA, Role.AND, Role.OR)
_LONGEST_HEADING = 5
_REACH = 12  # how many pieces from a detail its subject may be


def split_clauses(sentence: Sequence[Piece]) -> list[Clause]:
    clauses: list[Clause] = []
    for is_turn, stretch in groupby(sentence, _is_turn):
        if is_turn:
            continue
        clauses.append([])
        has_verb = False
        for item in _items(list(stretch)):
            if clauses[-1] and _starts_clause(item, has_verb):
                clauses.append([])
                has_verb = False
            clauses[-1].append(item)
            has_verb = has_verb or any(piece.role == Role.VERB for piece in item)
    return clauses


def _is_turn(piece: Piece) -> bool:
    """A word such as "but", which ends every scope."""
    return piece.cue is not None and piece.cue.context == END_OF_SCOPE


def split_sentences(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The end of a line ends a sentence too, unless the line cannot end there."""
    sentence: list[Piece] = []
    in_section = False
    for place, piece in enumerate(pieces):
        if piece.role == Role.LINE_END and sentence:
            # The lines under a heading are its list, up to a blank line or the next heading.
            in_section = in_section or sentence[-1].role == Role.COLON
            if _runs_on(sentence[-1]):
                continue
            if in_section and not _ends_section(pieces, place + 1):
                sentence.append(piece._replace(role=Role.COMMA))
                continue
        if piece.role not in (Role.END, Role.LINE_END):
            sentence.append(piece)
        elif not (in_section and piece.word.isdecimal()):
            if sentence:
                yield sentence
            sentence, in_section = [], False
    if sentence:
        yield sentence


def _runs_on(last: Piece) -> bool:
    return last.role in (Role.COLON, Role.PREPOSITION, *_SEPARATORS) or (
        last.cue is not None and last.word in ("denies", "without", "evidence", "history")
    )


def _ends_section(pieces: Sequence[Piece], place: int) -> bool:
    for offset, piece in enumerate(pieces[place : place + _LONGEST_HEADING]):
        if piece.role == Role.LINE_END:
            return offset == 0
        if piece.role == Role.COLON:
            return True
    return False


def _items(sentence: Sequence[Piece]) -> Iterator[Item]:
    item: Item = []
    for piece in sentence:
        if piece.role in _SEPARATORS and any(p.role not in _SEPARATORS for p in item[:3]):
            yield item
            item = []
        item.append(piece)
    yield item


def _starts_clause(item: Item, follows_verb: bool) -> bool:
    """Whether this is a new assertion, and not one more thing in a list."""
    roles = [piece.role for piece in item]
    if Role.OR in roles[:2]:
        return False
    if Role.SUBJECT in roles[:3] or Role.COLON in roles:
        return True
    words = [piece.word for piece in item if piece.role not in _SEPARATORS]
    if not words:
        return False
    if Role.VERB in roles:
        # In "no fever, cough and rash were seen", the verb belongs to the whole list.
        verb = item[roles.index(Role.VERB)]
        return follows_verb or verb.word not in ("were", "are", "have") or words[0] == "the"
    if {words[0], words[-1]} & word_class("state") or words[0] in word_class("order"):
        return True
    if roles[0] == Role.AND and words[0].endswith("ed") and follows_verb:
        return True
    return roles[0] == Role.COMMA and _is_measurement(item)


def _is_measurement(item: Item) -> bool:
    """As in "no fever, BP 120/80"."""
    stated = [piece.statement for piece in item if piece.statement]
    if len(stated) < 2 or stated[-1].kind != Kind.QUANTITY or stated[-1].value.bound:
        return False
    words = {piece.word for piece in item}
    return not words & word_class("label") and not any(p.role == Role.PREPOSITION for p in item)


def statements_of(item: Item) -> list[Statement]:
    return [piece.statement for piece in item if piece.statement]


def mark_prepositions(item: Item) -> None:
    preposition, has_subject, is_object = "", False, False
    for previous, piece in zip([None, *item], item, strict=False):
        if previous and previous.statement and piece.word.endswith("ed"):
            preposition = ""  # a verb, as in "loss of PTEN increased growth"
        if piece.role == Role.PREPOSITION:
            preposition = piece.word
        elif piece.role in (Role.VERB, Role.COLON):
            preposition = ""
            is_object = (
                has_subject and piece.role == Role.VERB and piece.word not in word_class("be")
            )
        elif piece.statement:
            piece.statement.preposition, piece.statement.is_object = preposition, is_object
            has_subject = True
            if piece.statement.kind in (Kind.QUANTITY, Kind.TIME):
                preposition = ""


def tie_details(item: Item, last_subject: Statement | None) -> Statement | None:
    """Give each detail its subject. Returns the item's main one, which the next item may need."""
    terms = [s for s in statements_of(item) if s.is_term]
    main_subject = next((t for t in terms if not t.is_minor and not t.poles), last_subject)
    dose = None
    for place, piece in enumerate(item):
        detail = piece.statement
        if detail is None or detail.is_term:
            continue
        if dose and detail.kind in (Kind.FREQUENCY, Kind.ROUTE):
            detail.subject = dose.subject
            continue
        detail.subject = _adjacent_subject(item, place) or main_subject
        if detail.kind == Kind.QUANTITY:
            dose = detail if detail.topic != "time" else dose
            _convert(detail, item[max(place - _REACH, 0) : place + _REACH])
    return main_subject


def _adjacent_subject(item: Item, place: int) -> Statement | None:
    detail = item[place].statement
    before = _term_in(item[max(place - 2, 0) : place][::-1])
    following = item[place + 1 : place + 4]
    if following and following[0].word == "of":
        return _term_in(following[1:]) or before
    after = _term_in(following)
    if after and detail and (detail.topic == "side" or _counts(detail, following[0])):
        return after
    return before or after


def _term_in(pieces: Sequence[Piece]) -> Statement | None:
    """The first piece's term, looking past filler."""
    for piece in pieces:
        if piece.role not in (Role.FILLER, Role.COLON):
            return piece.statement if piece.statement and piece.statement.is_term else None
    return None


def _counts(detail: Statement, following: Piece) -> bool:
    return detail.topic == COUNT and following.word.endswith("s")


def _convert(quantity: Statement, nearby: Item) -> None:
    """Into the unit that is usual for the words around its subject."""
    terms = [s for s in statements_of(nearby) if s.is_term]
    if quantity.subject not in terms:
        return
    at = terms.index(quantity.subject)
    topics = [term.topic for term in terms[max(at - 1, 0) : at + 3] if term.start < quantity.start]
    quantity.value = for_subject(quantity.value, topics or [t.topic for t in terms[at : at + 2]])
    quantity.topic = quantity.value.topic


def in_active_order(item: Item) -> list[Statement]:
    """As "A inhibited B" for "B was inhibited by A", and "inhibited B" for "B was inhibited"."""
    for place, piece in enumerate(item):
        if piece.statement is None or not piece.word.endswith(("ed", "en")):
            continue
        agent = _agent(item, place)
        if agent:
            for statement in agent:
                statement.preposition = ""
            before, after = statements_of(item[:place]), statements_of(item[place + 1 :])
            return [*agent, piece.statement, *before, *(s for s in after if s not in agent)]
        has_object = any(p.statement and p.statement.is_term for p in item[place + 1 : place + 3])
        has_object = has_object and item[place + 1].role != Role.PREPOSITION
        if place > 0 and item[place - 1].word in word_class("be") and not has_object:
            before, after = statements_of(item[:place]), statements_of(item[place + 1 :])
            if piece.statement.topic not in topic_class("symmetric"):
                return [piece.statement, *before, *after]
    return statements_of(item)


def _agent(item: Item, place: int) -> list[Statement]:
    following = item[place + 1 : place + _REACH]
    if not following or following[0].word != "by":
        return []
    agent = []
    for piece in following[1:]:
        if piece.role in (Role.PREPOSITION, Role.VERB) and piece.word != "of":
            break
        if piece.statement:
            agent.append(piece.statement)
    return agent if agent and agent[0].is_term else []


def either_or(item: Item) -> list[Statement]:
    """An "or" is a statement, except under a cue: "no fever or cough" denies both."""
    stated = statements_of(item)
    joiner = next((piece for piece in islice(item, 2) if piece.role == Role.OR), None)
    if joiner is None or not stated or stated[0].context.keys() - {Context.CURRENT}:
        return []
    return [Statement(Kind.CONCEPT, topic_of("or"), *joiner.span, is_minor=True)]
