"""The MeSH concept for each code of ICD-10-CM: the same one, or else the nearest broader one."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from loaders.icd10cm import Code, spellings
from loaders.starter.borrowed_names import DISEASES, BorrowedNames
from loaders.starter.from_word_lists import ENTRY_TERMS, own_table
from ontology_store.records import CrossReference, Match, Name, Rank

_CONDITIONS = (*DISEASES, "F01.145.126", "F01.470", "F01.700")  # with symptoms of the mind
_TOO_GENERAL = (
    "Acute Disease",
    "Chronic Disease",
    "Disease",
    "Emergencies",
    "Recurrence",
    "Signs and Symptoms",
    "Syndrome",
)
_UNSPECIFIED = re.compile(
    r",? \b(?:(?:site )?not (?:otherwise )?specified|not elsewhere classified|NOS)\b"
)
_FILLER = frozenset(["of", "the", "unspecified", "s"])
# What follows these words qualifies the condition, and may name another one.
_QUALIFIER = re.compile(
    r" (?:with|without|due to|in|following|complicating|associated with|caused by|except|other than"
    r"|not|from|during|affecting|by|at|after|involving|complicated|as|for|to)\b.*"
)
_ALTERNATIVES = re.compile(r"\b(?:and|or)\b(?! unspecified)")
# External causes and reasons for an encounter mention conditions that the patient need not have.
_NOT_DIAGNOSES = tuple("VWXYZ")
_MOST_WORDS = 9
Words = frozenset[str]


class _Target(NamedTuple):
    id: str
    match: Match
    words: int = _MOST_WORDS  # how many words of a title named it


class IcdMapper:
    def __init__(
        self, names: BorrowedNames, nouns: Mapping[str, str], stated: Mapping[str, Sequence[str]]
    ) -> None:
        """`nouns` takes adjectives to nouns; `stated` takes codes to other ontologies' MeSH ids."""
        self._names = names
        self._stated = stated
        self._nouns = {_singular(word): _singular(noun) for word, noun in nouns.items()}
        self._listed = {
            row["code"]: _Target(names.records[row["id"]].id, Match(row["match"]))
            for row in own_table("icd10cm_to_mesh.tsv")
        }
        self._by_words: dict[Words, _Target] = {}
        self._by_nouns: dict[Words, _Target] = {}
        conditions = [r for r in names.all_in(_CONDITIONS) if r.name not in _TOO_GENERAL]
        for record in conditions:
            for text in (record.name, *(name.text for name in record.synonyms)):
                self._index(text, record.id, Match.EXACT)
        for rank in (Rank.SYNONYM, Rank.BORROWED):
            for record in conditions:
                for name in names.borrowed(record.id):
                    if name.rank == rank:
                        self._index(name.text, record.id, _match(name, record.name))

    def cross_references(self, codes: Iterable[Code]) -> Iterator[CrossReference]:
        """Each parent must come before its children."""
        mapped: dict[str | None, _Target] = {}
        for code in codes:
            inherited = mapped.get(code.parent)
            target = self._listed.get(code.id) or self._target(code, inherited)
            if target:
                # A chapter or section is too mixed for its codes to take its concept.
                if "-" not in code.id:
                    mapped[code.id] = target._replace(match=Match.BROADER)
                yield CrossReference(code.id, f"MESH:{target.id}", target.match)

    def _index(self, text: str, mesh_id: str, match: Match) -> None:
        if not (text.isupper() and len(text) <= 5):  # an acronym would pass for a word
            words = _words(text)
            target = _Target(mesh_id, match, len(words))
            self._by_words.setdefault(words, target)
            self._by_nouns.setdefault(self._as_nouns(words), target)

    def _named_by(self, words: Words) -> _Target | None:
        """The words as they are come first: "cutaneous" and "mucocutaneous" are both "skin"."""
        return self._by_words.get(words) or self._by_nouns.get(self._as_nouns(words))

    def _as_nouns(self, words: Words) -> Words:
        """So that "Fracture of femur" meets "Femoral Fractures"."""
        return frozenset(map(self._nouns.get, words, words))

    def _target(self, code: Code, inherited: _Target | None) -> _Target | None:
        if code.has_seventh_character:
            return inherited
        titles = [_UNSPECIFIED.sub("", title) for title in spellings(code.title)]
        named = (self._named_by(_words(title)) for title in reversed(titles))
        candidates = [target for target in named if target]
        if candidates and candidates[0].match == Match.EXACT:
            return candidates[0]
        if not code.id.startswith(_NOT_DIAGNOSES) and "-" not in code.id:
            candidates += self._named_in_part(titles[0])
            stated = set(self._stated.get(code.id, ()))
            if len(stated) == 1 and not code.title.startswith("Other"):
                candidates.append(_Target(stated.pop(), Match.BROADER, 0))
        for candidate in candidates:
            if inherited is None or self._is_nearer(candidate, inherited):
                return candidate._replace(match=Match.BROADER)
        return inherited

    def _is_nearer(self, own: _Target, inherited: _Target) -> bool:
        if self._is_under(own.id, inherited.id):
            return True
        return own.words > inherited.words and not self._is_under(inherited.id, own.id)

    def _named_in_part(self, title: str) -> Iterator[_Target]:
        """The concepts that some of the title's words name, by the most words first."""
        head = _QUALIFIER.sub("", title.lower())
        words = sorted(_words(head))
        if _ALTERNATIVES.search(head) or len(words) > _MOST_WORDS:
            return
        for size in range(len(words), 0, -1):
            subsets = map(frozenset, combinations(words, size))
            found = [target for target in map(self._named_by, subsets) if target]
            yield from sorted(found, key=self._depth, reverse=True)

    def _depth(self, target: _Target) -> int:
        return max(number.count(".") for number in self._names.positions(target.id))

    def _is_under(self, lower: str, upper: str) -> bool:
        above = tuple(f"{number}." for number in self._names.positions(upper))
        return lower == upper or self._names.lies_in(lower, above)


def _words(text: str) -> Words:
    words = re.findall(r"[^\W_]+", text.lower().replace("non-", "non").replace("pre-", "pre"))
    return frozenset(_singular(word) for word in words if word not in _FILLER)


def _match(borrowed: Name, heading: str) -> Match:
    """The entry terms that the starter's table lacks are those of a heading's narrower concepts.

    Another ontology's synonym is taken for narrower too where it has more words than the heading.
    """
    is_longer = len(borrowed.text.split()) > len(heading.split())
    if ENTRY_TERMS in borrowed.sources or is_longer:
        return Match.BROADER
    return Match.EXACT


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    return word.removesuffix("s") if len(word) > 3 else word
