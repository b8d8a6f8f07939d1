"""The named evidence for a proposal. It depends on the term and the name, not on the stage."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from concept_mapper.candidates.proposals import Proposal, Wording
from concept_mapper.index.entries import Entry, Group, Trust
from concept_mapper.ranking.differences import GENERIC_ROOTS, Difference, Term, of_difference
from concept_mapper.ranking.same_words import of_same_words
from concept_mapper.text.frequency import commonness
from concept_mapper.text.word_forms import is_symbol, joined, words_of

Embed = Callable[[Sequence[str]], np.ndarray]
_MOST_NAMES = 30
_LESSER_NAMES = ("borrowed_name", "alias", "narrower_name", "gene_by_other_name")
_DEPARTURES = ("other_spelling", "other_word_forms", "other_order", "other_case")


class Evidence(NamedTuple):
    # The kind of match. One of these five is 1.
    same_words: float = 0
    lacks_qualifiers: float = 0  # the name is the term, less words such as "mild" and "left"
    adds_generic_word: float = 0  # such as "disease"
    lacks_words: float = 0
    has_other_words: float = 0
    outmatched: float = 0  # another name has all of the term, or has it as it is written
    within_longer_name: float = 0  # which is also part of the term
    # How a name with the same words differs.
    other_spelling: float = 0  # number, British or American
    other_word_forms: float = 0  # renal for kidney, ischemic for ischemia
    other_order: float = 0
    other_case: float = 0  # where case is part of the name or of the term
    ordinary_word: float = 0  # how common the word is, if it is taken for a symbol or a brand
    short_symbol: float = 0
    # How a name with other words differs. Shares are of the words' informativeness.
    share_missing: float = 0
    share_added: float = 0
    disorder_missing: float = 0  # the name lacks the term's head, which names a disorder
    unknown_word_missing: float = 0
    negation: float = 0  # in only one of the two
    contradiction: float = 0  # another number, hypo for hyper
    string_similarity: float = 0
    vector_cosine: float = 0
    substitute_cosine: float = 0  # of the missing words with the added ones
    # Corrections of spelling.
    edits: float = 0
    share_edited: float = 0  # of the term's letters
    rare_word_meant: float = 0
    known_word_edited: float = 0
    common_word_edited: float = 0
    # The kind of name.
    label: float = 0
    borrowed_name: float = 0
    alias: float = 0
    narrower_name: float = 0
    # The concept.
    name_count: float = 0
    supplementary: float = 0  # where a descriptor is also proposed
    gene_by_other_name: float = 0
    guessed_generality: float = 0
    guessed_chemical: float = 0
    guessed_other_type: float = 0
    # The weights of these are fixed: Bayes's rule, and that the user's own names win.
    log_prior: float = 0
    users_name: float = 0


def gather(proposals: Sequence[Proposal], embed: Embed) -> list[Evidence]:
    """For the proposals of one term. `embed` is called only if some name has other words."""
    found: list[dict[str, float]] = []
    differences: dict[int, Difference] = {}
    terms: dict[Wording, Term] = {}
    for wording, entry in proposals:
        name = words_of(entry.name)
        aspects = of_same_words(wording.words, name, entry)
        if aspects is None:
            if wording not in terms:
                terms[wording] = Term(wording.words)
            differences[len(found)] = difference = Difference.between(terms[wording], name)
            aspects = of_difference(difference, entry)
        found.append(aspects | _of_wording(wording) | _of_entry(entry))
    if len(found) > 1:
        _add_rivalry(found, differences, proposals)
    if loose := {place: d for place, d in differences.items() if d.is_loose}:
        _add_cosines(found, loose, embed)
    for aspects, (_, entry) in zip(found, proposals, strict=True):
        if aspects.keys() & {"lacks_words", "has_other_words", "adds_generic_word", "edits"}:
            aspects |= _of_guess(entry)
        if entry.trust == Trust.USER and _is_users_meaning(aspects):
            aspects["users_name"] = 1
    return [Evidence(**aspects) for aspects in found]


def _of_wording(wording: Wording) -> dict[str, float]:
    aspects = {"log_prior": math.log(wording.prior)}
    if wording.slips:
        aspects["edits"] = sum(slip.edits for slip in wording.slips)
        aspects["share_edited"] = aspects["edits"] / len(joined(wording.words))
        aspects["rare_word_meant"] = 1 - min(commonness(slip.meant) for slip in wording.slips)
        # The other words of a phrase bear a correction out.
        doubt = 1 / len(wording.words) ** 2
        aspects["known_word_edited"] = doubt * any(slip.is_known for slip in wording.slips)
        aspects["common_word_edited"] = doubt * max(commonness(s.typed) for s in wording.slips) ** 2
    return aspects


def _of_entry(entry: Entry) -> dict[str, float]:
    return {
        "label": entry.trust == Trust.LABEL,
        "borrowed_name": entry.trust in (Trust.BORROWED, Trust.BRAND),
        "alias": entry.trust == Trust.ALIAS,
        "narrower_name": entry.trust == Trust.NARROWER,
        "name_count": math.log1p(min(entry.name_count, _MOST_NAMES)),
        "gene_by_other_name": _is_gene_by_other_name(entry),
    }


def _is_gene_by_other_name(entry: Entry) -> bool:
    """Not by its official symbol. MeSH has most genes' full names too, for the proteins."""
    return entry.group == Group.GENE and not (entry.trust == Trust.LABEL and is_symbol(entry.name))


def _of_guess(entry: Entry) -> dict[str, float]:
    return {
        "guessed_generality": entry.generality / 100,
        "guessed_chemical": entry.group == Group.CHEMICAL,
        "guessed_other_type": entry.group >= Group.GENE,
    }


def _is_users_meaning(aspects: dict[str, float]) -> bool:
    is_whole = "same_words" in aspects or "lacks_qualifiers" in aspects
    is_other_word = aspects.get("other_case") and aspects.get("ordinary_word", 0) > 0.7
    return is_whole and not is_other_word and not aspects.get("edits")


def _add_rivalry(
    found: list[dict[str, float]],
    differences: dict[int, Difference],
    proposals: Sequence[Proposal],
) -> None:
    """The evidence that comes from what else was proposed."""
    whole = [aspects for aspects in found if "same_words" in aspects and "edits" not in aspects]
    has_written = any(_is_as_written(a) and not any(map(a.get, _LESSER_NAMES)) for a in whole)
    parts = {place: d.shared for place, d in differences.items() if not d.added}
    names_disorder = any(
        proposals[place].entry.group == Group.DISORDER
        and differences[place].term.head.root in roots - GENERIC_ROOTS
        for place, roots in parts.items()
    )
    has_descriptor = not all(proposal.entry.is_supplementary for proposal in proposals)
    for place, aspects in enumerate(found):
        aspects["supplementary"] = has_descriptor and proposals[place].entry.is_supplementary
        if place in parts:
            aspects["within_longer_name"] = any(parts[place] < other for other in parts.values())
        if place in differences or "edits" in aspects:
            aspects["outmatched"] = bool(whole)
        else:
            aspects["outmatched"] = has_written and not _is_as_written(aspects)
        if names_disorder and place in differences:
            aspects["disorder_missing"] = differences[place].term.head in differences[place].missing


def _is_as_written(aspects: dict[str, float]) -> bool:
    return not any(aspects.get(name) for name in _DEPARTURES)


def _add_cosines(
    found: list[dict[str, float]], differences: dict[int, Difference], embed: Embed
) -> None:
    texts = [
        joined(words)
        for difference in differences.values()
        for words in (difference.term.words, difference.name, difference.missing, difference.added)
    ]
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    vectors = embed(list(rows))[[rows[text] for text in texts]]
    cosines = (vectors[0::2] * vectors[1::2]).sum(axis=1).reshape(-1, 2).tolist()
    for place, (whole, left_over) in zip(differences, cosines, strict=True):
        found[place].update(vector_cosine=whole, substitute_cosine=left_over)
