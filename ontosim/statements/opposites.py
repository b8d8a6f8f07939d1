"""Words that say the opposite of each other in the same setting."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from concept_mapper.text.words import stem
from ontosim.statements.sentence import Conflict, Sentence, counterparts, shared_share

# Each line is one axis: the words of one pole, then those of the other.
_AXES = """
increase raise rise rose elevate enhance augment boost high higher highest greater more up
 upregulate upregulation overexpress overexpression promote stimulate activate induce induction
 accelerate prolong gain above > ≥ | decrease reduce reduction lower lowest low fall fell decline
 diminish drop less fewer down downregulate downregulation suppress inhibit inactivate attenuate
 repress block prevent slow shorten loss below < ≤;
improve better best ameliorate beneficial | worsen worse worst deteriorate aggravate exacerbate
 impair harmful;
left | right; upper | lower; anterior | posterior; superior | inferior; proximal | distal;
medial | lateral; dorsal | ventral; internal | external; ipsilateral | contralateral;
unilateral | bilateral; positive | negative; present presence | absent absence; acute | chronic;
benign | malignant; male man men boy | female woman women girl;
before | after; early earlier | late later;
mild | severe; maximum maximal | minimum minimal; large larger bigger | small smaller;
long longer | short shorter; start begin initiate continue | stop discontinue cease;
agonist | antagonist; sensitive susceptible | resistant; dominant | recessive; systolic | diastolic;
afferent | efferent; dilate dilation vasodilation | constrict constriction vasoconstriction;
acidosis | alkalosis; inhale inspiration | exhale expiration; flexion | extension;
abduction | adduction; include | exclude; open | closed; alive survive | dead died; safe | dangerous
"""
_PREFIXES = (
    ("hyper", "hypo"),
    ("tachy", "brady"),
    ("over", "under"),
    ("pre", "post"),
    ("intra", "extra"),
    ("endo", "exo"),
    ("macro", "micro"),
    ("homo", "hetero"),
    ("pro", "anti"),
)
_NEGATIVE_PREFIX = re.compile(r"(?:un|in|im|ir|ab|non|dis|de|anti|a)(?=\w{5})")
# These share a stem with a word above, but take no side.
_NO_POLE = {
    "active",
    "activity",
    "activities",
    "highly",
    "largely",
    "lately",
    "shortly",
    "longitudinal",
}
SHARED_CONTEXT = 0.4


def _poles() -> dict[str, list[tuple[str, bool]]]:
    poles = defaultdict(list)
    for axis, line in enumerate(_AXES.split(";")):
        for side, words in enumerate(line.split("|")):
            for word in {stem(word) for word in words.split()}:
                poles[word].append((str(axis), bool(side)))
    return dict(poles)


_POLES = _poles()


class _Claim(NamedTuple):
    pole: bool
    place: int
    context: dict[str, float]


def opposite_conflicts(
    a: Sentence, a_negated: set[int], b: Sentence, b_negated: set[int]
) -> Iterator[Conflict]:
    """A negated word takes no side: "not effective" agrees with "ineffective"."""
    left, right = _places(a, a_negated, b), _places(b, b_negated, a)
    for axis in sorted(left.keys() & right.keys()):
        if len({pole for pole, _ in left[axis] + right[axis]}) < 2:
            continue
        claims = [
            [_Claim(pole, place, sentence.context(place, place)) for pole, place in places[axis]]
            for sentence, places in ((a, left), (b, right))
        ]
        for x, y in counterparts(claims[0], claims[1], _affinity):
            # A prefix on the same root is evidence enough of a shared subject.
            if x.pole != y.pole and (
                not axis.isdigit() or shared_share(x.context, y.context) >= SHARED_CONTEXT
            ):
                yield Conflict("opposites", a.quote(x.place, x.place), b.quote(y.place, y.place))


def _affinity(x: _Claim, y: _Claim) -> float:
    return (shared_share(x.context, y.context) + 0.01) * (1.2 if x.pole == y.pole else 1)


def _places(
    sentence: Sentence, negated: set[int], other: Sentence
) -> dict[str, list[tuple[bool, int]]]:
    """By axis, the pole and place of each word on it."""
    places = defaultdict(list)
    words = [token.word for token in sentence.tokens]
    theirs = {token.word for token in other.tokens}
    denied = {word[found.end() :] for word in theirs if (found := _NEGATIVE_PREFIX.match(word))}
    for place, word in enumerate(words):
        if place in negated or word in _NO_POLE - denied or _is_idiom(words, place):
            continue
        for axis, pole in _POLES.get(stem(word), ()) if word not in _NO_POLE else ():
            places[axis].append((pole, place))
        for prefixes in _PREFIXES:
            for pole, prefix in zip((False, True), prefixes, strict=True):
                # "pre-operative" has its root in the next token.
                root = (
                    "".join(words[place + 1 : place + 2]) if word == prefix else word[len(prefix) :]
                )
                if word.startswith(prefix) and len(root) > 3:
                    places[f"{prefixes[0]}-{root[:5]}"].append((pole, place))
        if word in denied:
            places[f"not-{word}"].append((False, place))
        if (found := _NEGATIVE_PREFIX.match(word)) and word[found.end() :] in theirs:
            places[f"not-{word[found.end() :]}"].append((True, place))
    return {axis: _one_sided(found, words) for axis, found in places.items()}


def _one_sided(found: list[tuple[bool, int]], words: list[str]) -> list[tuple[bool, int]]:
    """A phrase like "left and right" takes no side."""
    both = set()
    for (pole, place), (other, later) in pairwise(found):
        if pole != other and words[place + 1 : later] in (["and"], ["or"], []):
            both |= {place, later}
    return [claim for claim in found if claim[1] not in both]


def _is_idiom(words: list[str], place: int) -> bool:
    before, after = words[max(place - 1, 0)], "".join(words[place + 1 : place + 2])
    if words[place] in ("up", "down"):
        return not (after.startswith("regulat") or before in ("went", "goes", "is", "was", "were"))
    return words[place].startswith("inhibitor") or (words[place], after) == ("present", "study")
