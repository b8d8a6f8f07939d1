"""Negation by cues and scopes, after NegEx (Chapman et al., 2001).

negspaCy needs a spaCy pipeline with entities, and tells nothing of verbs or of plain words.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ontosim.statements.sentence import Conflict, Sentence


def _phrases(listed: str) -> set[tuple[str, ...]]:
    return {tuple(phrase.split()) for phrase in listed.split(",")}


_BEFORE = _phrases(
    "no, not, n't, never, neither, nor, none, nobody, nothing, cannot, without, non, deny, denies,"
    "denied, denying, absence of, lack of, lacks, lacked, lacking, free of, free from,"
    "negative for,"
    "fail to, fails to, failed to, failure to, unable to, rules out, ruled out, unlikely to"
)
_AFTER = _phrases("absent, ruled out, excluded, negative, unlikely, undetectable, denied")
_NOT_NEGATION = _phrases(
    "not only, not just, no doubt, without doubt, no less, no more, or not, gram negative,"
    "false negative, dominant negative, not ruled out, not be ruled out, not be excluded"
)
_FINDING_VERBS = {"seen", "found", "observed", "detected", "present", "noted", "identified"}
_FINDING_VERBS |= {"evident", "reported", "confirmed", "shown", "demonstrated", "visible"}
_LINKS = {"is", "are", "was", "were", "be", "been", "has", "have", "tested", "remained"}
_SCOPE_ENDS = {*".;:!?()", "but", "however", "although", "though", "whereas", "while", "except"}
_SCOPE_ENDS |= {"which", "who", "because", "yet", "despite", "when", "if", "unless"}
_SCOPE_WORDS = 6
_LONGEST_CUE = 4


class Scope(NamedTuple):
    first: int  # of the cue and what it negates together, in tokens
    last: int
    negated: set[int]


def scopes(sentence: Sentence) -> list[Scope]:
    words = [token.word for token in sentence.tokens]
    found, place = [], 0
    while place < len(words):
        options = (tuple(words[place : place + size]) for size in range(_LONGEST_CUE, 0, -1))
        cue = next((o for o in options if o in _NOT_NEGATION or o in _BEFORE or o in _AFTER), ())
        after = place + max(len(cue), 1)
        if cue and cue not in _NOT_NEGATION:
            negated = _negated(sentence, words, cue, place, after)
            found.append(Scope(min([place, *negated]), max([after - 1, *negated]), set(negated)))
        place = after
    return [scope for scope in found if scope.negated]


def _negated(
    sentence: Sentence, words: list[str], cue: tuple[str, ...], place: int, after: int
) -> list[int]:
    following, linked = words[after : after + 2], place > 0 and words[place - 1] in _LINKS
    backwards = range(place - 1, -1, -1)
    if cue == ("non",):
        return [after] if following else []
    if cue in _AFTER and (linked or not following or following[0] in _SCOPE_ENDS):
        return _reach(sentence, backwards)
    if cue not in _BEFORE:
        return []
    forwards = _reach(sentence, range(after, len(words)))
    if cue[0] in ("not", "n't") and linked and _FINDING_VERBS.intersection(following):
        return forwards[:1] + _reach(sentence, backwards)  # "pneumonia was not seen"
    return forwards


def _reach(sentence: Sentence, places: range) -> list[int]:
    """Commas and "or" carry a negation down a list; a new verb after them does not."""
    reached: list[int] = []
    for place in places:
        word = sentence.tokens[place].word
        if word in _SCOPE_ENDS or len(reached) == _SCOPE_WORDS:
            break
        if word in (",", "and") and reached:
            ahead = {token.word for token in sentence.tokens[place + 1 : place + 9]}
            is_list = {"or", "nor"} & ahead or (word == "," and not (_LINKS | {"the"}) & ahead)
            if places.step < 0 or not is_list:
                break
        if sentence.topics[place]:
            reached.append(place)
    return reached


def negation_conflicts(
    a: Sentence, a_scopes: list[Scope], b: Sentence, b_scopes: list[Scope]
) -> Iterator[Conflict]:
    for denial, assertion in _denied(a, a_scopes, b, b_scopes):
        yield Conflict("negation", denial, assertion)
    for denial, assertion in _denied(b, b_scopes, a, a_scopes):
        yield Conflict("negation", assertion, denial)


def _denied(
    denier: Sentence, own: list[Scope], other: Sentence, others: list[Scope]
) -> Iterator[tuple[str, str]]:
    if not own:
        return
    own_negated, own_asserted = _sides(denier, own)
    negated, asserted = _sides(other, others)
    for scope in own:
        places = sorted(scope.negated)
        topics = [topic for place in places for topic in denier.topics[place]]
        denied = [t for t in topics if t in asserted and t not in negated and t not in own_asserted]
        agreed = any(topic in negated for topic in topics)
        # Where both deny something here, only a thing that the other names as present counts.
        if agreed and (negated.keys() <= own_negated.keys()) and not _is_list(denier, places):
            continue
        rest = own_asserted.keys() & (asserted.keys() | negated.keys())
        if denied and (rest or len(own_asserted) < 3 or len(asserted) < 4 or len(denied) > 1):
            spots = [asserted[topic] for topic in denied]
            last = max(spot for spot in spots if spot <= min(spots) + 2 * _SCOPE_WORDS)
            yield denier.quote(scope.first, scope.last), other.quote(min(spots), last)


def _is_list(sentence: Sentence, places: list[int]) -> bool:
    return any(t.word in (",", "or") for t in sentence.tokens[places[0] : places[-1]])


def _sides(sentence: Sentence, own: list[Scope]) -> tuple[dict[str, int], dict[str, int]]:
    """The topics that are negated and those that are not, each with its place."""
    inside = {place for scope in own for place in scope.negated}
    cues = {place for scope in own for place in range(scope.first, scope.last + 1)} - inside
    negated: dict[str, int] = {}
    asserted: dict[str, int] = {}
    for place, topics in enumerate(sentence.topics):
        for topic in topics if place not in cues else ():
            (negated if place in inside else asserted).setdefault(topic, place)
    return negated, asserted
