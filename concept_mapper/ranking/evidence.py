"""The named evidence for a proposal. It depends on the term and the name, not on the stage."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from concept_mapper.candidates.proposals import Proposal, Wording
from concept_mapper.index.entries import Entry, Group, Trust
from concept_mapper.ranking.aspects import Evidence
from concept_mapper.ranking.differences import Difference, Term, of_difference
from concept_mapper.ranking.same_words import of_same_words
from concept_mapper.text.frequency import commonness
from concept_mapper.text.qualifiers import GENERIC_ROOTS
from concept_mapper.text.word_forms import is_symbol, joined, words_of

Embed = Callable[[Sequence[str]], np.ndarray]
_MOST_NAMES = 30
_KINDS_OF_NAME: dict[int, str] = {
    Trust.LABEL: "label",
    Trust.BORROWED: "borrowed_name",
    Trust.BRAND: "borrowed_name",
    Trust.ALIAS: "alias",
    Trust.NARROWER: "narrower_name",
}
_GUESSES = frozenset(["lacks_words", "has_other_words", "adds_generic_word", "edits"])
_LESSER_NAMES = frozenset(["borrowed_name", "alias", "narrower_name", "gene_by_other_name"])
_DEPARTURES = ("other_spelling", "other_word_forms", "other_order", "other_case")


def gather(proposals: Sequence[Proposal], embed: Embed) -> list[Evidence]:
    """For the proposals of one term. `embed` is called only if some name has other words."""
    found: list[Evidence] = []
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
        if wording.prior < 1:
            aspects["log_prior"] = math.log(wording.prior)
        if wording.slips:
            aspects |= _of_slips(wording)
        found.append(aspects | _of_entry(entry))
    if len(found) > 1:
        _add_rivalry(found, proposals)
    if differences:
        _add_rivalry_of_parts(found, differences, proposals)
        if loose := {place: d for place, d in differences.items() if d.is_loose}:
            _add_cosines(found, loose, embed)
    for aspects, (_, entry) in zip(found, proposals, strict=True):
        if not _GUESSES.isdisjoint(aspects):
            aspects |= _of_guess(entry)
        if entry.trust == Trust.USER and _is_users_meaning(aspects):
            aspects["users_name"] = 1
    return found


def _of_slips(wording: Wording) -> Evidence:
    slips = wording.slips
    edits = sum(slip.edits for slip in slips)
    # The other words of a phrase bear a correction out.
    doubt = 1 / len(wording.words) ** 2
    return {
        "edits": edits,
        "share_edited": edits / len(joined(wording.words)),
        "rare_word_meant": 1 - min(commonness(slip.meant) for slip in slips),
        "known_word_edited": doubt * any(slip.is_known for slip in slips),
        "common_word_edited": doubt * max(commonness(slip.typed) for slip in slips) ** 2,
    }


def _of_entry(entry: Entry) -> Evidence:
    aspects = {"name_count": math.log1p(min(entry.name_count, _MOST_NAMES))}
    if kind := _KINDS_OF_NAME.get(entry.trust):
        aspects[kind] = 1
    if kind == "borrowed_name" and entry.group == Group.DISORDER:
        aspects["borrowed_for_disorder"] = 1
    # Not by its official symbol. MeSH has most genes' full names too, for the proteins.
    if entry.group == Group.GENE and not (kind == "label" and is_symbol(entry.name)):
        aspects["gene_by_other_name"] = 1
    return aspects


def _of_guess(entry: Entry) -> Evidence:
    return {
        "guessed_generality": entry.generality / 100,
        "guessed_chemical": entry.group == Group.CHEMICAL,
        "guessed_other_type": entry.group >= Group.GENE,
    }


def _is_users_meaning(aspects: Evidence) -> bool:
    is_whole = "same_words" in aspects or "lacks_qualifiers" in aspects
    is_other_word = aspects.get("other_case") and aspects.get("ordinary_word", 0) > 0.7
    return is_whole and not is_other_word and not aspects.get("edits")


def _add_rivalry(found: list[Evidence], proposals: Sequence[Proposal]) -> None:
    """The evidence that comes from what else was proposed."""
    is_whole = ["same_words" in aspects and "edits" not in aspects for aspects in found]
    departs = [any(map(aspects.get, _DEPARTURES)) for aspects in found]
    has_written = any(
        whole and not departed and _LESSER_NAMES.isdisjoint(aspects)
        for aspects, whole, departed in zip(found, is_whole, departs, strict=True)
    )
    has_whole = any(is_whole)
    has_descriptor = any(not e.is_supplementary and e.trust != Trust.NARROWER for _, e in proposals)
    for place, aspects in enumerate(found):
        if has_descriptor and proposals[place].entry.is_supplementary:
            aspects["supplementary"] = 1
        if (has_written and departs[place]) if is_whole[place] else has_whole:
            aspects["outmatched"] = 1


def _add_rivalry_of_parts(
    found: list[Evidence], differences: dict[int, Difference], proposals: Sequence[Proposal]
) -> None:
    parts = {place: d.shared for place, d in differences.items() if not d.added}
    for place, roots in parts.items():
        found[place]["within_longer_name"] = any(roots < other for other in parts.values())
    names_disorder = any(
        proposals[place].entry.group == Group.DISORDER
        and differences[place].term.head.root in roots - GENERIC_ROOTS
        for place, roots in parts.items()
    )
    if names_disorder:
        for place, difference in differences.items():
            found[place]["disorder_missing"] = difference.term.head in difference.missing


def _add_cosines(found: list[Evidence], differences: dict[int, Difference], embed: Embed) -> None:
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
