"""Which matches are worth ranking in running text.

A term is known to name something, so "cat" may be the gene CAT. Most words of a text name nothing.
"""

from collections.abc import Sequence

from concept_mapper.candidates.usual_senses import Sense
from concept_mapper.index.entries import Entry, Group, Trust
from concept_mapper.text.frequency import frequency
from concept_mapper.text.word_forms import LONGEST_SYMBOL, Word, head, is_symbol, words_of
from concept_mapper.text.words import STOP_WORDS

# "cat" and "set" are commoner than this, "myc" and "kras" rarer.
_ORDINARY_WORD_FREQUENCY = 1e-6
_TECHNICAL_WORD_FREQUENCY = 3e-6
_BRAND_FREQUENCY = 1e-5
_MISSPELLING_FREQUENCY = 3e-8
_USUAL_SENSE_PRIOR = 0.8


def is_technical(word: Word) -> bool:
    return frequency(word.folded) < _TECHNICAL_WORD_FREQUENCY


def may_be_misspelt(word: Word) -> bool:
    is_plain = len(word.text) > 6 and word.text.isalpha() and word.text[1:].islower()
    return is_plain and frequency(word.folded) < _MISSPELLING_FREQUENCY


def may_be_mention(words: Sequence[Word]) -> bool:
    written = "".join([word.text for word in words])
    is_function_word = len(words) == 1 and words[0].folded in STOP_WORDS and not written.isupper()
    return len(written) > 1 and any(map(str.isalpha, written)) and not is_function_word


def may_be_abbreviation(words: Sequence[Word], senses: Sequence[Sense], as_listed: bool) -> bool:
    """`as_listed` tells whether it is in the case that the table has."""
    written = "".join([word.text for word in words])
    if as_listed and not written.islower():
        return True
    if senses[0].prior < _USUAL_SENSE_PRIOR or len(written) < 2 + len(words):
        return as_listed and len(written) < 3
    return as_listed or frequency(written.lower()) < _ORDINARY_WORD_FREQUENCY


def may_be_lay_term(words: Sequence[Word], senses: Sequence[Sense]) -> bool:
    if len(words) == 1:
        return senses[0].prior >= _USUAL_SENSE_PRIOR and not is_symbol(words[0].text)
    return bool(words[0].root and words[-1].root)


def may_be_name(words: Sequence[Word], entry: Entry) -> bool:
    """For a name that is spelt as the words are."""
    name = words_of(entry.name)
    written, named = "".join([w.text for w in words]), "".join([w.text for w in name])
    if entry.trust >= Trust.ALIAS and len(named) < 3:
        return False  # C1 and D2 are aliases of genes, and hardly ever mean them
    if _hides_a_cause(entry):
        return False
    is_loose = entry.trust == Trust.NARROWER or (entry.trust == Trust.ALIAS and named.islower())
    if len(words) == 1 and (entry.may_be_brand or is_loose):
        is_proper_name = written.istitle() and frequency(written.lower()) < _BRAND_FREQUENCY
        if not (is_technical(words[0]) or is_proper_name or is_symbol(named)):
            return False
    has_case = len(named) <= LONGEST_SYMBOL and any(is_symbol(word.text) for word in name)
    has_case = has_case or (entry.trust == Trust.ALIAS and len(name) == 1)
    if has_case and written in (named, named + "s") and not words[0].text.istitle():
        return not words[0].text.islower() or _edges_agree(words, name)
    if not _edges_agree(words, name):
        return False
    if has_case:
        return written in (named, named + "s") or _may_ignore_case(words, name)
    return not written.isupper() or len(written) > 3  # CAT is no cat


def may_be_reworded_name(words: Sequence[Word], entry: Entry) -> bool:
    """For a name that has the words' roots."""
    name = words_of(entry.name)
    if (
        entry.trust in (Trust.ALIAS, Trust.BRAND)
        or entry.group == Group.GENE
        or _hides_a_cause(entry)
    ):
        return False
    if len(words) == 1:
        is_disorder = entry.group == Group.DISORDER
        limit = _TECHNICAL_WORD_FREQUENCY if is_disorder else _ORDINARY_WORD_FREQUENCY
        has_symbol = is_symbol(words[0].text) or is_symbol(entry.name)
        return frequency(words[0].folded) < limit and not has_symbol
    if words[0].folded in STOP_WORDS or (words[-1].folded in STOP_WORDS and words[-1].text != "A"):
        return False
    if [word.root for word in words if word.root] == [word.root for word in name if word.root]:
        return all(word.root for word in words) or not all(word.root for word in name)
    has_filler = any(not word.root for word in words)
    if words[0].text.isdigit() or (words[-1].folded.endswith("ed") and not has_filler):
        return False  # "grade 4 thrombocytopenia", "hypotension induced by"
    # "Cancer of the liver" is liver cancer, and "the liver of cancer patients" is not.
    return entry.group == Group.DISORDER and (
        head(words).root == head(name).root or words[0].folded.endswith("ed")
    )


def _hides_a_cause(entry: Entry) -> bool:
    """Where the ontology lacks "heparin-induced thrombocytopenia", two mentions say more."""
    return entry.trust == Trust.NARROWER and "induced" in entry.name


def _edges_agree(words: Sequence[Word], name: Sequence[Word]) -> bool:
    """A function word may be a word of a name ("Down syndrome") but no part ("a trial")."""
    first, last = words[0], words[-1]
    if first.folded in STOP_WORDS and first.folded != name[0].folded:
        return False
    return last.folded not in STOP_WORDS or last.folded == name[-1].folded or last.text.isupper()


def _may_ignore_case(words: Sequence[Word], name: Sequence[Word]) -> bool:
    written, folded = "".join([w.text for w in words]), "".join([w.folded for w in words])
    same_letters = folded == "".join([word.folded for word in name])
    if words[0].folded in STOP_WORDS and words[-1].text.isdigit():  # "and 1" is not AND-1
        return False
    if len(name) > 1 and len(words) == len(name):  # "t cells", "vitamin d", "il 2"
        return len(written) > 2
    if len(written) < 3 or not (same_letters or written[-1] == "s"):
        return False
    if not written.isalpha():  # "Brca1", but not "day 1" or "n 12"
        return len(words) == 1 or (len(words[0].text) > 1 and not words[0].text.islower())
    return frequency(folded) < _ORDINARY_WORD_FREQUENCY and (same_letters or len(written) > 4)
