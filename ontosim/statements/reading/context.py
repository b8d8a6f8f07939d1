"""Applying cues to the statements in their scope, after ConText (Harkema et al., 2009)."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from ontosim.statements.reading.clauses import Clause, Item, statements_of
from ontosim.statements.reading.lexicon import Direction, Role, word_class
from ontosim.statements.reading.pieces import Piece
from ontosim.statements.records import REPORTED_CONTEXTS, Context, Kind, Passage, Span, Statement

# These say something of a finding, and not of where or why it is: "no insulin for her diabetes".
_ENDS_AT_PREPOSITION = (Context.NEGATED, Context.UNCERTAIN)
_DENIED_BOUND = {">": "≤", "≥": "<", "<": "≥", "≤": ">"}
_ENDED_BY = {Context.HISTORICAL: Context.CURRENT, Context.CURRENT: Context.HISTORICAL}
_LOOKAHEAD, _LOOKBACK = 8, 30  # in pieces


def apply_cues(clause: Clause) -> list[Piece]:
    """Returns the cues that had nothing to apply to, as in "do not"."""
    if not any(piece.cue for item in clause for piece in item):
        return []
    cues = _apply_along(clause)
    whole_clause: dict[Context, Span] = {}
    for piece in cues:
        if piece.cue and piece.cue.direction == Direction.CLAUSE:
            whole_clause.setdefault(Context(piece.cue.context), piece.span)
    for context, cue in whole_clause.items():
        for statement in _about(clause, context, cue):
            statement.context[context] = cue
    is_applied = any(statement.context for item in clause for statement in statements_of(item))
    for item in clause:
        _deny_bounds(item)
    if is_applied:
        return []
    return [piece for piece in cues if piece.cue and piece.cue.context in REPORTED_CONTEXTS]


def _apply_along(clause: Clause) -> list[Piece]:
    """Apply the cues that look forward or back. Returns all the cues that do not cancel out."""
    cues: list[Piece] = []
    scopes: dict[Context, _ForwardScope] = {}
    opens_clause = True
    for number, item in enumerate(clause):
        for scope in scopes.values():
            scope.next_item()
        cancelled = _double_negations(item)
        start = 0  # of what no cue has yet looked back over
        for place, piece in enumerate(item):
            if piece.cue is None:
                scopes = {context: scope for context, scope in scopes.items() if scope.take(piece)}
                opens_clause = opens_clause and piece.role in (Role.FILLER, Role.COMMA, Role.AND)
                continue
            if place in cancelled:
                continue
            cues.append(piece)
            context = Context(piece.cue.context)
            scopes.pop(_ENDED_BY.get(context, context), None)
            if piece.cue.direction == Direction.CLAUSE:
                continue
            targets = _backward_scope(clause, number, max(start, place - _LOOKBACK), place)
            for statement in targets:
                statement.context[context] = piece.span
            if not targets:
                scopes[context] = _ForwardScope(context, piece, opens_clause)
            elif place + 1 == len(item) or item[place + 1].span != piece.span:
                start = place  # unless the same words are a second cue, as "unlikely" is
    return cues


class _ForwardScope:
    def __init__(self, context: Context, cue: Piece, opens_clause: bool) -> None:
        self._context, self._cue = context, cue
        self._passes_verbs = opens_clause or context not in _ENDS_AT_PREPOSITION
        self._taken: list[Piece] = []  # in this item
        self._is_paused = False

    def next_item(self) -> None:
        self._taken, self._is_paused = [], False

    def take(self, piece: Piece) -> bool:
        """Mark the piece if it is in scope, and tell whether the scope goes on."""
        if piece.statement and not self._is_paused:
            piece.statement.context[self._context] = self._cue.span
            self._taken.append(piece)
        elif piece.role == Role.VERB and self._has_term():
            self._is_paused = False
            return self._passes_verbs
        elif piece.role == Role.SUBJECT and self._has_term():
            return False
        elif piece.role == Role.COLON and self._context in _ENDS_AT_PREPOSITION:
            return not self._has_term()
        elif piece.role == Role.PREPOSITION and self._context in _ENDS_AT_PREPOSITION:
            self._is_paused = self._is_paused or not self._passes(piece.word)
        return True

    def _has_term(self) -> bool:
        return any(piece.statement and not piece.statement.is_minor for piece in self._taken)

    def _passes(self, preposition: str) -> bool:
        """It does in "no fracture of the femur", "not on warfarin" and "not treated with it"."""
        if not self._taken or preposition == "of":
            return True
        if preposition == "to" and self._taken[-1].word in word_class("range"):
            return True
        is_participle = self._taken[-1].word.endswith("ed") and preposition != "by"
        return is_participle and self._cue.word in ("not", "never", "may")


def _is_negation(piece: Piece) -> bool:
    return piece.cue is not None and piece.cue.context == Context.NEGATED


def _double_negations(item: Item) -> set[int]:
    """The places of cues that cancel out: "do not stop", "not contraindicated"."""
    cancelled: set[int] = set()
    first = None
    for place, piece in enumerate(item):
        if _is_negation(piece) and first is not None:
            own_word = item[place - 1].statement
            if own_word:
                own_word.context[Context.NEGATED] = item[first].span
            cancelled |= {first, place}
            first = None
        elif _is_negation(piece):
            first = place if piece.word in ("not", "never") else None
        elif piece.role == Role.COLON or (piece.statement and not piece.is_cue_word):
            first = None
    return cancelled


def _backward_scope(clause: Clause, number: int, start: int, place: int) -> list[Statement]:
    """What the cue at this place applies to, if it looks back."""
    item = clause[number]
    cue = item[place]
    before = [piece for piece in item[start:place] if not piece.is_cue_word]
    direction = cue.cue.direction if cue.cue else None
    if direction == Direction.PREVIOUS:
        return statements_of(before[-1:])
    following = item[place + 1 : place + _LOOKAHEAD]
    if not _is_answer(before, cue, following) and not _looks_back(direction, following):
        return []
    targets = _subject(before)
    # "Fever and chills are absent"; "pneumonia, resolved"
    while number > 0 and (not targets or _continues_list(clause[number], clause[number - 1], item)):
        number -= 1
        targets += _subject(clause[number])
        if any(piece.cue for piece in clause[number]):
            break
    return targets


def _is_answer(before: Item, cue: Piece, following: Item) -> bool:
    """To one of several fields on a line: "Fever: no  Cough: yes"."""
    if not before or before[-1].role != Role.COLON:
        return False
    return cue.word in word_class("answer") or [p.role for p in following[1:2]] == [Role.COLON]


def _looks_back(direction: str | None, following: Item) -> bool:
    is_passive = False
    for piece in following:
        if piece.statement and (piece.statement.is_term or piece.statement.topic == "side"):
            return False
        if piece.statement or piece.role == Role.PREPOSITION:
            return is_passive or direction != Direction.FORWARD
        if piece.role == Role.COLON and direction != Direction.BACKWARD:
            return False
        is_passive = is_passive or piece.role == Role.PARTICIPLE
    return True


def _subject(before: Item) -> list[Statement]:
    """The first noun phrase since the last colon or verb that has one after it."""
    phrase: list[Statement] = []
    is_complete = starts_anew = False
    for piece in before:
        if piece.statement:
            if starts_anew:
                phrase, is_complete, starts_anew = [], False, False
            if not is_complete:
                phrase.append(piece.statement)
        elif piece.role in (Role.COLON, Role.VERB):
            starts_anew = True
        elif piece.role == Role.PREPOSITION and piece.word not in ("of", "for") and phrase:
            is_complete = True
    return phrase


def _continues_list(item: Item, previous: Item, last: Item) -> bool:
    if any(piece.cue or piece.role in (Role.VERB, Role.PARTICIPLE) for piece in previous):
        return False
    if any(not statement.is_term for statement in statements_of(previous)):
        return False
    is_joined = any(piece.role in (Role.AND, Role.OR) for piece in last[:2])
    return is_joined and item[0].role in (Role.AND, Role.OR, Role.COMMA)


def _about(clause: Clause, context: Context, cue: Span) -> Iterator[Statement]:
    """A clause's statements, but not those after the talk turns: "his wife says he has pain"."""
    pieces = [piece for item in clause for piece in item]
    start, stop = 0, len(pieces)
    if context == Context.OTHER_PERSON:
        at = next(place for place, piece in enumerate(pieces) if piece.span == cue)
        if _is_companion(pieces[max(at - 4, 0) : at]):
            return
        patient = ("he", "she", "patient", "the")
        for place in range(at + 1, len(pieces)):
            if pieces[place].role == Role.SUBJECT and pieces[place].word in patient:
                stop = place
                break
        if any(piece.role == Role.VERB for piece in pieces[at:stop]):
            # "He has asthma and his mother had cancer"
            start = at - 1 if at and pieces[at - 1].is_cue_word else at
    for piece in pieces[start:stop]:
        is_current = piece.statement and _ENDED_BY.get(context) in piece.statement.context
        if piece.statement and not is_current:
            yield piece.statement


def _is_companion(before: Sequence[Piece]) -> bool:
    """As in "brought in by her son" and "lives with his wife"."""
    words = [piece.word for piece in before if piece.role != Role.FILLER]
    return bool(words) and words[-1] in ("by", "with", "to", "accompanied")


def _deny_bounds(item: Item) -> None:
    """Not to take more than 4 g is to take at most 4 g."""
    stated = statements_of(item)
    first = stated[0] if stated else None
    if first is None or first.kind != Kind.QUANTITY or Context.NEGATED not in first.context:
        return
    if first.value.bound in _DENIED_BOUND:
        first.value = first.value._replace(bound=_DENIED_BOUND[first.value.bound])
        cue = first.context[Context.NEGATED]
        first.start = min(first.start, cue.start)
        for statement in stated:
            if statement.context.get(Context.NEGATED) == cue:
                del statement.context[Context.NEGATED]


def mention_contexts(passage: Passage, spans: Sequence[tuple[int, int]]) -> list[list[str]]:
    """Each span's context, which is that of the first term in it."""
    ordered = sorted(passage.statements, key=lambda statement: statement.end)
    ends = [statement.end for statement in ordered]
    contexts = []
    for start, end in spans:
        inside = ordered[bisect_right(ends, start) : bisect_right(ends, end) + 1]
        inside = [statement for statement in inside if statement.start < end]
        first = next((statement for statement in inside if statement.is_term), None)
        contexts.append(reported_context(first or inside[0], start) if inside else [])
    return contexts


def reported_context(statement: Statement, start: int) -> list[str]:
    found = set(statement.context)
    # In "non-smoker" the prefix denies "smoker", and not a mention of the whole word.
    if statement.has_negative_prefix and statement.start < start:
        found ^= {Context.NEGATED}
    return [str(context) for context in REPORTED_CONTEXTS if context in found]
