"""Where two passages name one concept in different words, the concept stands in for the words."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import product

from ontosim.statements.matching import are_opposites, says_the_same
from ontosim.statements.reading.lexicon import topic_class
from ontosim.statements.records import ConceptSpan, Kind, Passage, Statement


def with_synonyms_merged(a: Passage, b: Passage) -> tuple[list[Statement], list[Statement]]:
    concepts = _named_differently(a, b)
    if not concepts:
        return a.statements, b.statements
    return _with_concepts(a, concepts), _with_concepts(b, concepts)


def _by_mention(passage: Passage) -> dict[ConceptSpan, list[Statement]]:
    found = defaultdict(list)
    for statement in passage.statements:
        if statement.mention and statement.mention.is_sure:
            found[statement.mention].append(statement)
    return found


def _wordings(passage: Passage) -> dict[str, dict[Hashable, list[Statement]]]:
    """For each concept, the different ways in which the passage names it."""
    found: dict[str, dict[Hashable, list[Statement]]] = defaultdict(dict)
    for mention, words in _by_mention(passage).items():
        found[mention.concept][tuple((word.topic, word.value) for word in words)] = words
    return found


def _named_differently(a: Passage, b: Passage) -> set[str]:
    ours, theirs, concepts = _wordings(a), _wordings(b), set()
    for concept in ours.keys() & theirs.keys():
        pairs = product(ours[concept].items(), theirs[concept].items())
        different = [(x, y) for (x_key, x), (y_key, y) in pairs if x_key != y_key]
        if different and all(_are_synonyms(x, y) for x, y in different):
            concepts.add(concept)
    return concepts


def _are_synonyms(ours: Sequence[Statement], theirs: Sequence[Statement]) -> bool:
    """A vocabulary also files narrower things under a concept, as it does both ventricles."""
    extra = [
        [x for x in these if not any(says_the_same(x, y) for y in those)]
        for these, those in ((ours, theirs), (theirs, ours))
    ]
    if not (extra[0] and extra[1]):
        return False
    if len(extra[0]) == len(ours) and len(extra[1]) == len(theirs):
        return not any(are_opposites(x, y) for x in ours for y in theirs)
    return not any(map(_narrows, extra[0] + extra[1]))


def _narrows(statement: Statement) -> bool:
    if not statement.is_term or statement.is_label or statement.has_negative_prefix:
        return True
    is_contrast = any(pole.axis != "outcome" for pole in statement.poles)
    return is_contrast or statement.topic in topic_class("salt")


def _with_concepts(passage: Passage, concepts: set[str]) -> list[Statement]:
    """Copies, in which the words of a mention of these concepts are one statement."""
    copies: dict[Statement | None, Statement] = {}
    merged: dict[ConceptSpan, Statement] = {}
    for statement in passage.statements:
        mention = statement.mention
        if mention is None or not mention.is_sure or mention.concept not in concepts:
            copies[statement] = replace(statement)
            continue
        if mention not in merged:
            merged[mention] = replace(
                statement,
                kind=Kind.CONCEPT,
                topic=mention.concept,
                start=mention.start,
                end=mention.end,
                value=None,
                poles=(),
                is_minor=False,
                has_negative_prefix=False,
                subject=None,
            )
        copies[statement] = merged[mention]
    statements = list(dict.fromkeys(copies.values()))
    for statement in statements:
        statement.subject = copies.get(statement.subject)
    return statements
