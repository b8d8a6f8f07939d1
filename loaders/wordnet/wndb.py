"""WordNet's database files (WNDB). Synsets are named as NLTK names them: dog.n.01."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from loaders.files import File
from loaders.text import at_line, lines
from ontology_store.errors import InputError
from ontology_store.records import AltId, Concept, Edge, Name, Provenance, Rank, Record

LICENCE = "WordNet licence, Princeton University"
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_RELATIONS = {
    "@": "hypernym",
    "@i": "instance_hypernym",
    "!": "antonym",
    "&": "similar_to",
    "#p": "part_of",
    "\\": "pertains_to",
}
_MARKER = re.compile(r"\((a|p|ip)\)$")
_CUT_OFF = "The file is cut off or is not WordNet's: get it again."


class _Synset(NamedTuple):
    words: list[str]
    pointers: list[tuple[str, str]]
    is_satellite: bool
    definition: str


def read(files: Sequence[File], where: str) -> Iterator[Record]:
    synsets: dict[str, _Synset] = {}
    senses: dict[tuple[str, str], list[str]] = {}
    for letter, part in PARTS_OF_SPEECH.items():
        data, index = _named(files, rf"data\.{part}\d?"), _named(files, rf"index\.{part}")
        if bool(data) != bool(index):
            raise InputError(f"{where} needs both data.{part} and index.{part}. Add the other.")
        synsets.update(synset for file in data for synset in _read_data(file, letter))
        senses.update(entry for file in index for entry in _read_index(file, letter))
    if not synsets:
        raise InputError(f"{where} has no WordNet data.noun. Name WordNet's folder, zip or tar.")
    try:
        yield from _records(synsets, senses, _irregular_forms(files, senses))
    except (KeyError, ValueError) as error:
        raise InputError(
            f"{where}: the data and index files disagree on {error}. One is cut off or from "
            "another version: get them again."
        ) from error
    head = _named(files, r"data\.\w+")[0].head().decode(errors="replace")
    version = re.search(r"WordNet (\d[\d.]*) Copyright", head)
    yield Provenance("wordnet", "WordNet", version[1] if version else "unknown", LICENCE)


def _named(files: Sequence[File], pattern: str) -> list[File]:
    found = [file for file in files if re.fullmatch(pattern, file.name)]
    if len({file.name for file in found}) < len(found):
        labels = ", ".join(file.label for file in found[:4])
        raise InputError(f"There is more than one WordNet here ({labels}). Name just one.")
    return found


def _entries(file: File) -> Iterator[tuple[int, str]]:
    # Lines that start with spaces hold the licence.
    return ((n, line) for n, line in lines(file) if line.strip() and not line.startswith("  "))


def _read_data(file: File, letter: str) -> Iterator[tuple[str, _Synset]]:
    for number, line in _entries(file):
        try:
            fields = line[: line.index("|")].split()
            end = 4 + 2 * int(fields[3], 16)
            words = [_MARKER.sub("", word) for word in fields[4:end:2]]
            pointers = [
                (_RELATIONS[fields[i]], f"{fields[i + 1]}-{fields[i + 2].replace('s', 'a')}")
                for i in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
                if fields[i] in _RELATIONS
            ]
            if not words:
                raise ValueError
        except (ValueError, IndexError) as error:
            raise at_line(file, number, f"this is no whole synset. {_CUT_OFF}") from error
        # A gloss is a definition, and then examples in quotes.
        definition = line.partition("|")[2].partition('; "')[0].strip()
        yield f"{fields[0]}-{letter}", _Synset(words, pointers, fields[2] == "s", definition)


def _read_index(file: File, letter: str) -> Iterator[tuple[tuple[str, str], list[str]]]:
    for number, line in _entries(file):
        fields = line.split()
        try:
            offsets = fields[6 + int(fields[3]) :]
            if len(offsets) != int(fields[2]):
                raise ValueError
        except (ValueError, IndexError) as error:
            raise at_line(file, number, f"this is no whole index entry. {_CUT_OFF}") from error
        yield (fields[0], letter), [f"{offset}-{letter}" for offset in offsets]


def _irregular_forms(
    files: Sequence[File], lemmas: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], list[str]]:
    """From the *.exc files, or from LemmInflect's tables where a release has none."""
    forms = defaultdict(list)
    for letter, part in PARTS_OF_SPEECH.items():
        for file in _named(files, rf"{part}\.exc"):
            for _, line in _entries(file):
                form, *bases = line.split()
                for base in bases:
                    forms[base, letter].append(form)
    if forms:
        return forms

    from lemminflect import getAllInflections

    tags = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
    for lemma, letter in lemmas:
        if lemma.isalpha():
            found = {
                form for tag in getAllInflections(lemma, tags[letter]).values() for form in tag
            }
            regular = {lemma + ending for ending in ("", "s", "ed", "ing")}
            forms[lemma, letter] = sorted(found - regular)
    return forms


def _records(
    synsets: dict[str, _Synset],
    senses: dict[tuple[str, str], list[str]],
    irregular: dict[tuple[str, str], list[str]],
) -> Iterator[Record]:
    def sense_id(word: str, offset: str, letter: str = "") -> str:
        sense = senses[word.lower(), offset[-1]].index(offset) + 1
        return f"{word.lower()}.{letter or offset[-1]}.{sense:02}"

    ids = {offset: sense_id(synset.words[0], offset) for offset, synset in synsets.items()}
    for offsets in senses.values():
        if missing := [offset for offset in offsets if offset not in ids]:
            raise KeyError(missing[0])
    for offset, (words, pointers, is_satellite, definition) in synsets.items():
        id_, letter = ids[offset], offset[-1]
        synonyms = [Name(word.replace("_", " ")) for word in words]
        synonyms += [
            Name(form.replace("_", " "), Rank.INFLECTION)
            for word in words
            for form in irregular.get((word.lower(), letter), ())
        ]
        part = PARTS_OF_SPEECH[letter]
        taxonomy = part if letter in "nv" else None
        label, *others = synonyms
        yield Concept(id_, label.text, others, [part], (), taxonomy, definition=definition)
        yield AltId(offset, id_)
        yield from (AltId(sense_id(word, offset), id_) for word in words[1:])
        if is_satellite:
            yield AltId(sense_id(words[0], offset, "s"), id_)
        for relation, target in pointers:
            yield Edge(id_, ids[target], relation, relation.endswith("hypernym"))
