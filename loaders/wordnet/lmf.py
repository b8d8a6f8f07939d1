"""WN-LMF, the XML of Open English WordNet. Ids are opaque, and kept as the file has them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from loaders import xml_records
from loaders.files import File
from loaders.wordnet.wndb import PARTS_OF_SPEECH
from ontology_store.errors import InputError
from ontology_store.records import AltId, Concept, Edge, Name, Provenance, Rank, Record

_HIERARCHICAL = ("hypernym", "instance_hypernym")
_OTHER_RELATIONS = ("antonym", "similar", "holo_part")


class _Sense(NamedTuple):
    ids: tuple[str | None, str | None]  # its own and its entry's: `members` may list either
    names: list[Name]


class _Synset(NamedTuple):
    id: str
    letter: str
    members: list[str]
    definition: str


def is_lmf(file: File) -> bool:
    return xml_records.looks_like_xml(file) and b"LexicalResource" in file.opening()


def read(file: File) -> Iterator[Record]:
    lexicons, synsets = [], []
    senses: dict[str, list[_Sense]] = defaultdict(list)
    try:
        for element in xml_records.records(file, ("LexicalEntry", "Synset"), ("Lexicon",)):
            if element.tag == "Lexicon":
                lexicons.append(dict(element.attrib))
            elif element.tag == "LexicalEntry":
                names = _forms(element, "Lemma", Rank.SYNONYM)
                names += _forms(element, "Form", Rank.INFLECTION)
                for sense in element.iterfind("Sense"):
                    ids = (sense.get("id"), element.get("id"))
                    senses[sense.attrib["synset"]].append(_Sense(ids, names))
            else:
                synsets.append(_synset(element))
                yield from _links(element)
    except KeyError as error:
        raise InputError(
            f"{file.label}: a {element.tag} ({element.get('id')}) lacks the attribute {error}. "
            "Check the file against the WN-LMF schema."
        ) from error
    for synset in synsets:
        yield _concept(synset, senses[synset.id])

    def stated(attribute: str) -> str:
        return ", ".join(dict.fromkeys(lexicon.get(attribute, "unknown") for lexicon in lexicons))

    yield Provenance("wordnet", stated("label") or file.name, stated("version"), stated("license"))


def _forms(entry: Element, tag: str, rank: Rank) -> list[Name]:
    return [Name(form.attrib["writtenForm"], rank) for form in entry.iterfind(tag)]


def _synset(element: Element) -> _Synset:
    return _Synset(
        element.attrib["id"],
        element.get("partOfSpeech", "").replace("s", "a"),
        element.get("members", "").split(),
        element.findtext("Definition", "").strip(),
    )


def _links(synset: Element) -> Iterator[Record]:
    id_ = synset.attrib["id"]
    if synset.get("ili", "in") not in ("in", ""):  # "in" is a proposed entry
        yield AltId(synset.attrib["ili"], id_)
    for link in synset.iterfind("SynsetRelation"):
        relation = link.attrib["relType"]
        if relation in _HIERARCHICAL + _OTHER_RELATIONS:
            yield Edge(id_, link.attrib["target"], relation, relation in _HIERARCHICAL)


def _concept(synset: _Synset, senses: list[_Sense]) -> Concept:
    """Words go in the order of `members`, and those that it does not list in the file's."""
    places = {member: place for place, member in enumerate(synset.members)}

    def place(sense: _Sense) -> int:
        return next((places[id_] for id_ in sense.ids if id_ in places), len(places))

    names = [name for sense in sorted(senses, key=place) for name in sense.names]
    part = PARTS_OF_SPEECH.get(synset.letter, synset.letter)
    return Concept(
        synset.id,
        names[0].text if names else synset.id,
        names[1:],
        [part],
        taxonomy=part if synset.letter in ("n", "v") else None,
        definition=synset.definition,
    )
