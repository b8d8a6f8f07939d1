"""WN-LMF, the XML of Open English WordNet. Ids are opaque, and kept as the file has them."""

from collections import defaultdict
from collections.abc import Iterator

from loaders import xml_records
from loaders.files import File
from loaders.wordnet.wndb import PARTS_OF_SPEECH
from ontology_store.errors import InputError
from ontology_store.records import AltId, Concept, Edge, Provenance, Rank, Record

_HIERARCHICAL = ("hypernym", "instance_hypernym")
_OTHER_RELATIONS = ("antonym", "similar", "holo_part")


def is_lmf(file: File) -> bool:
    return xml_records.looks_like_xml(file) and b"LexicalResource" in file.opening()


def read(file: File) -> Iterator[Record]:
    lexicons, synsets = [], []
    names: dict[str, list[tuple[str, Rank]]] = defaultdict(list)
    try:
        for element in xml_records.records(file, ("LexicalEntry", "Synset"), ("Lexicon",)):
            if element.tag == "Lexicon":
                lexicons.append(dict(element.attrib))
            elif element.tag == "LexicalEntry":
                forms = [(e.attrib["writtenForm"], Rank.SYNONYM) for e in element.iterfind("Lemma")]
                forms += [
                    (e.attrib["writtenForm"], Rank.INFLECTION) for e in element.iterfind("Form")
                ]
                for sense in element.iterfind("Sense"):
                    names[sense.attrib["synset"]] += forms
            else:
                id_ = element.attrib["id"]
                synsets.append((id_, element.get("partOfSpeech", "").replace("s", "a")))
                if element.get("ili", "in") not in ("in", ""):  # "in" is a proposed entry
                    yield AltId(element.attrib["ili"], id_)
                for link in element.iterfind("SynsetRelation"):
                    relation = link.attrib["relType"]
                    if relation in _HIERARCHICAL + _OTHER_RELATIONS:
                        yield Edge(id_, link.attrib["target"], relation, relation in _HIERARCHICAL)
    except KeyError as error:
        raise InputError(
            f"{file.label}: a {element.tag} ({element.get('id')}) lacks the attribute {error}. "
            "Check the file against the WN-LMF schema."
        ) from error
    for id_, letter in synsets:
        part = PARTS_OF_SPEECH.get(letter, letter)
        label = names[id_][0][0] if names[id_] else id_
        taxonomy = part if letter in ("n", "v") else None
        yield Concept(id_, label, names[id_][1:], [part], (), taxonomy)

    def stated(attribute: str) -> str:
        return ", ".join(dict.fromkeys(lexicon.get(attribute, "unknown") for lexicon in lexicons))

    yield Provenance("wordnet", stated("label") or file.name, stated("version"), stated("license"))
