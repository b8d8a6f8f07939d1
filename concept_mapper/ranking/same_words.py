"""The evidence for a name that has just a term's words."""

from collections.abc import Sequence

from concept_mapper.index.entries import Entry, Trust
from concept_mapper.ranking.aspects import Evidence
from concept_mapper.text.frequency import commonness
from concept_mapper.text.word_forms import Word, is_symbol


def of_same_words(term: Sequence[Word], name: Sequence[Word], entry: Entry) -> Evidence | None:
    aspects: Evidence = {"same_words": 1}
    if "".join([word.folded for word in term]) == "".join([word.folded for word in name]):
        return aspects | of_case(term, name, entry)
    if "".join([word.normal for word in term]) == "".join([word.normal for word in name]):
        return aspects | {"other_spelling": 1} | of_case(term, name, entry)
    term, name = [word for word in term if word.root], [word for word in name if word.root]
    if sorted(word.root for word in term) != sorted(word.root for word in name):
        return None
    is_inverted = "," in entry.name  # "Diabetes Mellitus, Type 2"
    aspects["other_order"] = not is_inverted and [w.root for w in term] != [w.root for w in name]
    aspects["other_word_forms"] = {w.normal for w in term} != {w.normal for w in name}
    return aspects | of_case(term, name, entry)


def of_case(term: Sequence[Word], name: Sequence[Word], entry: Entry) -> Evidence:
    """Only a single word is at risk: "CAT" is no cat, "cat" no gene, and "emend" no drug."""
    if len(name) > 1 and len(term) > 1 and not is_symbol(entry.name):
        return {}
    written, named = "".join([w.text for w in term]), "".join([w.text for w in name])
    names_symbol = is_symbol(named)
    other_case = written not in (named, named + "s") and (
        names_symbol or (written.isupper() and len(written) < 5)
    )
    aspects: Evidence = {"other_case": other_case}
    aspects["short_symbol"] = names_symbol and len(named) < 4 and named.isalpha()
    is_doubtful_word = not names_symbol and (entry.may_be_brand or entry.trust == Trust.ALIAS)
    if (other_case and names_symbol) or is_doubtful_word:
        aspects["ordinary_word"] = commonness(max((w.folded for w in term), key=len)) ** 2
    return aspects
