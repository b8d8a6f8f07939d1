"""ICD-10-CM's tabular list, the XML file that the US government publishes each year."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from loaders import xml_records
from loaders.files import File, Progress, find, no_progress
from ontology_store.errors import InputError
from ontology_store.records import AltId, Concept, Edge, Name, NameKind, Provenance, Rank, Record

LICENCE = "Public domain; by the US National Center for Health Statistics"
_RANGE = re.compile(r"(.+?)\s*\((\w{3}-\w{3})\)")
# The list says so in a note alone: in these, the patient died, so there is no later encounter.
_NO_LATER_ENCOUNTER = re.compile(r"S06\...[78][DS]")


class Code(NamedTuple):
    """A chapter, a section or a diagnosis."""

    id: str
    title: str
    parent: str | None
    chapter: str
    inclusion_terms: Sequence[str] = ()
    has_seventh_character: bool = False


class Tabular(NamedTuple):
    version: str
    codes: list[Code]  # each parent before its children


def load(paths: Sequence[Path], progress: Progress = no_progress) -> Iterator[Record]:
    files = [file for file in find(paths, progress) if b"<ICD10CM.tabular" in file.opening()]
    if len(files) != 1:
        raise InputError(
            f"{', '.join(map(str, paths))} holds {len(files)} tabular lists of ICD-10-CM. "
            "Name one file such as icd10cm-tabular-2026.xml, or choose another format."
        )
    tabular = read(files[0])
    yield from records(tabular.codes)
    yield Provenance("icd10cm", files[0].name, tabular.version, LICENCE)


def read(file: File) -> Tabular:
    version = "unknown"
    codes: list[Code] = []
    for element in xml_records.records(file, ("version", "chapter")):
        if element.tag == "version":
            version = (element.text or version).strip()
        else:
            codes += _chapter(element)
    return Tabular(version, codes)


def records(codes: Sequence[Code]) -> Iterator[Record]:
    """A code's chapter serves as its semantic type."""
    for code in codes:
        yield Concept(code.id, code.title, _synonyms(code), [code.chapter])
        if code.parent:
            yield Edge(code.id, code.parent)
        if "." in code.id:
            yield AltId(code.id.replace(".", ""), code.id)


def spellings(text: str) -> list[str]:
    """Without the words in parentheses, which are optional, and with them."""
    if "(" not in text and "[" not in text:
        return [text]
    without = re.sub(r"\s*(\([^()]*\)|\[[^\[\]]*\])", "", text)
    with_all = re.sub(r"[()]", "", re.sub(r"\s*\[[^\[\]]*\]", "", text))
    return list(dict.fromkeys(" ".join(form.split()) for form in (without, with_all)))


def _synonyms(code: Code) -> list[Name]:
    if code.has_seventh_character:
        return []
    names = [Name(text) for text in spellings(code.title) if text != code.title]
    for term in code.inclusion_terms:
        text = spellings(term)[0]
        if text.endswith(" NOS"):  # not otherwise specified: the plain term is coded here
            names.append(Name(text.removesuffix(" NOS")))
        else:
            names.append(Name(text, Rank.ALIAS, NameKind.NARROWER))
    return names


def _chapter(element: Element) -> Iterator[Code]:
    description = _text(element, "desc")
    named = _RANGE.fullmatch(description)
    title, id_ = named.groups() if named else (description, _text(element, "name"))
    chapter = Code(id_, title, None, title)
    yield chapter
    for section in element.iterfind("section"):
        parent, diagnoses = chapter, section.findall("diag")
        # A section of one category has that category's id. One with none only heads others.
        if diagnoses and "-" in section.get("id", "") and section.get("id") != chapter.id:
            heading = _text(section, "desc").rpartition(" (")[0] or _text(section, "desc")
            parent = Code(section.attrib["id"], heading, chapter.id, chapter.title)
            yield parent
        for diagnosis in diagnoses:
            yield from _diagnosis(diagnosis, parent, {})


def _diagnosis(element: Element, parent: Code, extensions: Mapping[str, str]) -> Iterator[Code]:
    """`extensions` are the seventh characters that the nearest ancestor defines."""
    terms = [" ".join((note.text or "").split()) for note in element.iterfind("inclusionTerm/note")]
    code = Code(_text(element, "name"), _text(element, "desc"), parent.id, parent.chapter, terms)
    yield code
    if defined := element.findall("sevenChrDef/extension"):
        extensions = {entry.get("char", ""): (entry.text or "").strip() for entry in defined}
    children = element.findall("diag")
    for child in children:
        yield from _diagnosis(child, code, extensions)
    if not children:
        padded = (code.id if "." in code.id else f"{code.id}.").ljust(7, "X")
        for character, meaning in extensions.items():
            if not _NO_LATER_ENCOUNTER.fullmatch(padded + character):
                title = f"{code.title}, {meaning}"
                yield Code(padded + character, title, code.id, code.chapter, (), True)


def _text(element: Element, tag: str) -> str:
    return " ".join(element.findtext(tag, "").split())
