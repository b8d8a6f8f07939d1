"""The named evidence for a proposal. It depends on the term and the name, not on the stage."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from concept_mapper.candidates.proposals import Proposal, Wording
from concept_mapper.index.entries import Entry, Group, Trust
from concept_mapper.text.frequency import commonness, informativeness
from concept_mapper.text.qualifiers import GENERIC_WORDS, optional_words
from concept_mapper.text.word_forms import Word, head, is_symbol, joined, words_of

Embed = Callable[[Sequence[str]], np.ndarray]
_OPTIONAL_WEIGHT = 0.2
_MOST_NAMES = 30
_GENERIC_ROOTS = frozenset(word.root for word in GENERIC_WORDS)
_DEPARTURES = ("other_spelling", "other_word_forms", "other_order", "other_case")
_NEGATIONS = frozenset(["no", "not", "non", "without"])
_OPPOSITE_PREFIXES = [("hyper", "hypo"), ("tachy", "brady"), ("micro", "macro"), ("", "non")]
_OPPOSITE_PREFIXES += [("incr", "decr"), ("high", "low"), ("upper", "lower"), ("left", "right")]
_OPPOSITE_PREFIXES += [(other, prefix) for prefix, other in _OPPOSITE_PREFIXES]


class Evidence(NamedTuple):
    # The kind of match. One of these five is 1.
    same_words: float = 0
    lacks_qualifiers: float = 0  # the name is the term, less words such as "mild" and "left"
    adds_generic_word: float = 0  # such as "disease"
    lacks_words: float = 0
    has_other_words: float = 0
    outmatched: float = 0  # another name has more of the term, or has it as it is written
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
    known_word_edited: float = 0
    common_word_edited: float = 0
    # The kind of name.
    label: float = 0
    borrowed_name: float = 0
    alias: float = 0
    narrower_name: float = 0
    # The concept.
    name_count: float = 0
    supplementary: float = 0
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
    differences: dict[int, _Difference] = {}
    terms: dict[Wording, _Term] = {}
    for wording, entry in proposals:
        name = words_of(entry.name)
        aspects = _of_same_words(wording.words, name, entry)
        if aspects is None:
            if wording not in terms:
                terms[wording] = _Term(wording.words)
            differences[len(found)] = difference = _Difference.between(terms[wording], name)
            aspects = _of_difference(difference, entry)
        found.append(aspects | _of_wording(wording) | _of_entry(entry))
    if len(found) > 1:
        _add_rivalry(found, differences, proposals)
    if loose := {place: d for place, d in differences.items() if d.is_loose}:
        _add_cosines(found, loose, embed)
    for aspects, (_, entry) in zip(found, proposals, strict=True):
        if "same_words" not in aspects or aspects.get("edits"):
            aspects |= _of_guess(entry)
        if entry.trust == Trust.USER and _is_users_meaning(aspects):
            aspects["users_name"] = 1
    return [Evidence(**aspects) for aspects in found]


def _of_wording(wording: Wording) -> dict[str, float]:
    aspects = {"log_prior": math.log(wording.prior)}
    if wording.slips:
        aspects["edits"] = sum(slip.edits for slip in wording.slips)
        aspects["share_edited"] = aspects["edits"] / len(joined(wording.words))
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
        "supplementary": entry.is_supplementary,
        "gene_by_other_name": entry.group == Group.GENE and entry.trust != Trust.LABEL,
    }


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


def _of_same_words(
    term: Sequence[Word], name: Sequence[Word], entry: Entry
) -> dict[str, float] | None:
    aspects: dict[str, float] = {"same_words": 1}
    if "".join([word.folded for word in term]) == "".join([word.folded for word in name]):
        return aspects | _of_case(term, name, entry)
    if "".join([word.normal for word in term]) == "".join([word.normal for word in name]):
        return aspects | {"other_spelling": 1} | _of_case(term, name, entry)
    term, name = [word for word in term if word.root], [word for word in name if word.root]
    if sorted(word.root for word in term) != sorted(word.root for word in name):
        return None
    is_inverted = "," in entry.name  # "Diabetes Mellitus, Type 2"
    aspects["other_order"] = not is_inverted and [w.root for w in term] != [w.root for w in name]
    aspects["other_word_forms"] = {w.normal for w in term} != {w.normal for w in name}
    return aspects | _of_case(term, name, entry)


def _of_case(term: Sequence[Word], name: Sequence[Word], entry: Entry) -> dict[str, float]:
    """Only a single word is at risk: "CAT" is no cat, "cat" no gene, and "emend" no drug."""
    if len(name) > 1 and len(term) > 1 and not is_symbol(entry.name):
        return {}
    written, named = "".join([w.text for w in term]), "".join([w.text for w in name])
    names_symbol = is_symbol(named)
    other_case = written not in (named, named + "s") and (
        names_symbol or (written.isupper() and len(written) < 5)
    )
    aspects: dict[str, float] = {"other_case": other_case}
    aspects["short_symbol"] = names_symbol and len(named) < 4 and named.isalpha()
    is_doubtful_word = not names_symbol and (entry.may_be_brand or entry.trust == Trust.ALIAS)
    if (other_case and names_symbol) or is_doubtful_word:
        aspects["ordinary_word"] = commonness(max((w.folded for w in term), key=len)) ** 2
    return aspects


class _Term:
    """A wording, with what its comparison to each name needs."""

    def __init__(self, words: Sequence[Word]) -> None:
        is_optional = dict(zip(words, optional_words(words), strict=True))
        self.words = [word for word in words if word.root]
        self.roots = {word.root for word in self.words}
        self.needed = {word for word in self.words if not is_optional[word]}
        self.head = head([word for word in words if word in self.needed or not word.root] or words)
        self.weights = {
            word: informativeness(word.folded) * (1 if word in self.needed else _OPTIONAL_WEIGHT)
            for word in self.words
        }
        self.sorted_text = _sorted_text(self.words)


class _Difference(NamedTuple):
    term: _Term
    name: list[Word]
    missing: list[Word]  # from the name
    added: list[Word]  # by the name

    @classmethod
    def between(cls, term: _Term, name: Sequence[Word]) -> "_Difference":
        roots = {word.root for word in name}
        words = [word for word in name if word.root]
        missing = [word for word in term.words if word.root not in roots]
        return cls(term, words, missing, [word for word in words if word.root not in term.roots])

    @property
    def is_loose(self) -> bool:
        """Whether they differ by more than qualifiers and generic words."""
        if not self.term.needed or not self.term.needed.isdisjoint(self.missing):
            return True
        return any(word.root not in _GENERIC_ROOTS for word in self.added)

    @property
    def shared(self) -> frozenset[str]:
        return frozenset([word.root for word in self.name if word.root in self.term.roots])


def _of_difference(difference: _Difference, entry: Entry) -> dict[str, float]:
    term, name, missing, added = difference
    needed = [word for word in missing if word in term.needed]
    aspects: dict[str, float] = {
        "share_missing": _share(missing, term.weights),
        "negation": any(word.folded in _NEGATIONS for word in (*needed, *added)),
        "contradiction": _contradicts(missing, added),
    }
    shared = [word for word in term.words if word not in missing]
    if shared and not added:
        aspects["other_word_forms"] = {w.normal for w in shared} != {w.normal for w in name}
        aspects |= _of_case(shared, name, entry)
    if not difference.is_loose:
        return aspects | {"adds_generic_word" if added else "lacks_qualifiers": 1}
    return aspects | {
        "has_other_words" if added else "lacks_words": 1,
        "share_added": _share(added, {word: informativeness(word.folded) for word in name}),
        "unknown_word_missing": not added and any(term.weights[word] == 1 for word in needed),
        "string_similarity": Indel.normalized_similarity(term.sorted_text, _sorted_text(name)),
    }


def _share(words: Sequence[Word], weights: dict[Word, float]) -> float:
    return sum([weights[word] for word in words]) / sum(weights.values()) if words else 0


def _sorted_text(words: Sequence[Word]) -> str:
    return " ".join(sorted([word.normal for word in words]))


def _contradicts(missing: Sequence[Word], added: Sequence[Word]) -> bool:
    if any(len(word.root) == 1 or word.root[0].isdigit() for word in added):
        return True
    return not _opposites(missing).isdisjoint([word.root for word in added])


def _opposites(words: Sequence[Word]) -> set[str]:
    return {
        other + word.root.removeprefix(prefix)
        for word in words
        for prefix, other in _OPPOSITE_PREFIXES
        if word.root.startswith(prefix)
    }


def _add_rivalry(
    found: list[dict[str, float]],
    differences: dict[int, _Difference],
    proposals: Sequence[Proposal],
) -> None:
    """The evidence that comes from what else was proposed."""
    whole = [aspects for aspects in found if "same_words" in aspects and "edits" not in aspects]
    has_written = any(map(_is_as_written, whole))
    parts = {place: d.shared for place, d in differences.items() if not d.added}
    names_disorder = any(
        proposals[place].entry.group == Group.DISORDER
        and differences[place].term.head.root in roots - _GENERIC_ROOTS
        for place, roots in parts.items()
    )
    for place, aspects in enumerate(found):
        if place in parts:
            aspects["outmatched"] = bool(whole) or any(parts[place] < p for p in parts.values())
        elif place in differences or "edits" in aspects:
            aspects["outmatched"] = bool(whole)
        else:
            aspects["outmatched"] = has_written and not _is_as_written(aspects)
        if names_disorder and place in differences:
            aspects["disorder_missing"] = differences[place].term.head in differences[place].missing


def _is_as_written(aspects: dict[str, float]) -> bool:
    return not any(aspects.get(name) for name in _DEPARTURES)


def _add_cosines(
    found: list[dict[str, float]], differences: dict[int, _Difference], embed: Embed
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
