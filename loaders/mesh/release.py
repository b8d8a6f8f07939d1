"""NLM's MeSH files: descriptor and supplementary XML, the ASCII files, and mtrees."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from loaders import xml_records
from loaders.files import File, Progress, find, no_progress
from loaders.mesh.tree import LICENCE, MeshRecord, lay_out
from loaders.text import at_line, lines
from ontology_store.errors import InputError
from ontology_store.records import Name, NameKind, Provenance, Record

log = logging.getLogger("ontosim")

_ID = re.compile(r"[CD](\d{6}|\d{9})")
_TREE_NUMBER = re.compile(r"[A-Z]\d\d(\.\d{3})*")
_KINDS_BY_LEXICAL_TAG = {
    "ABB": NameKind.ABBREVIATION,
    "ACR": NameKind.ABBREVIATION,
    "TRD": NameKind.BRAND,
}
_Reader = Callable[[File], Iterator[MeshRecord]]


def load(paths: Sequence[Path], progress: Progress = no_progress) -> Iterator[Record]:
    readers = {}
    for path in paths:
        files = find([path], progress)
        known = {file: reader for file in files if (reader := _reader_for(file))}
        if not known:
            raise InputError(
                f"{path} is not MeSH descriptor or supplementary XML, an ASCII file or mtrees. "
                "Name a file such as desc2025.xml, or choose another format."
            )
        for file in files:
            if file not in known:
                log.warning("Passing over %s: it holds no descriptors.", file.label)
        readers.update(known)
    yield from lay_out(record for file, read in readers.items() for record in read(file))
    names = ", ".join(file.name for file in readers)
    years = sorted(set(re.findall(r"(?:19|20)\d\d", names)))
    yield Provenance("mesh", names, ", ".join(years) or "unknown", LICENCE)


def _reader_for(file: File) -> _Reader | None:
    head = file.opening()
    if xml_records.looks_like_xml(file):
        return _read_xml if re.search(rb"(Descriptor|Supplemental)Record", head) else None
    if head.startswith(b"*NEWRECORD"):
        return None if b"RECTYPE = Q" in head else _read_ascii
    return _read_trees if re.match(rb"[^\r\n]+;[A-Z]\d\d", head) else None


def _checked(record: MeshRecord, place: str) -> MeshRecord:
    if not _ID.fullmatch(record.id) or not record.name:
        raise InputError(
            f"{place}: a record lacks a whole id or its name ({record.id!r}, {record.name!r}). "
            "The file is cut off or altered: get it again."
        )
    for number in record.tree_numbers:
        if not _TREE_NUMBER.fullmatch(number):
            raise InputError(f"{place}: {number!r} of {record.id} is no tree number. Correct it.")
    return record


def _read_xml(file: File) -> Iterator[MeshRecord]:
    elements = xml_records.records(file, ("DescriptorRecord", "SupplementalRecord"))
    for count, element in enumerate(elements, 1):
        # Direct children only: the same tags recur inside cross-references.
        kind = "Descriptor" if element.tag == "DescriptorRecord" else "SupplementalRecord"
        referred = "DescriptorReferredTo/DescriptorUI"
        targets = _texts(element, f"HeadingMappedToList/HeadingMappedTo/{referred}")
        terms = element.iterfind("ConceptList/Concept/TermList/Term")
        notes = _texts(element, "ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote")
        record = MeshRecord(
            "".join(_texts(element, f"{kind}UI")),
            "".join(_texts(element, f"{kind}Name/String")),
            [
                _name("".join(_texts(term, "String")), [term.get("LexicalTag", "")])
                for term in terms
            ],
            _texts(element, "TreeNumberList/TreeNumber"),
            [target.lstrip("*") for target in targets],
            _texts(element, "ConceptList/Concept/SemanticTypeList/SemanticType/SemanticTypeUI"),
            " ".join(notes or _texts(element, "Note")),
            _texts(element, f"PharmacologicalActionList/PharmacologicalAction/{referred}"),
        )
        yield _checked(record, f"{file.label}, record {count}")


def _texts(element: Element, path: str) -> list[str]:
    return [(found.text or "").strip() for found in element.iterfind(path)]


def _name(text: str, tags: Sequence[str]) -> Name:
    kinds = (_KINDS_BY_LEXICAL_TAG[tag] for tag in tags if tag in _KINDS_BY_LEXICAL_TAG)
    return Name(text, kind=next(kinds, None))


def _ascii_fields(file: File) -> Iterator[tuple[int, dict[str, list[str]]]]:
    start, fields = 0, defaultdict[str, list[str]](list)
    for number, line in lines(file):
        key, equals, value = line.partition("=")
        if line.strip() == "*NEWRECORD":
            if start:
                yield start, fields
            start, fields = number, defaultdict(list)
        elif equals:
            fields[key.strip()].append(value.strip())
        elif line.strip() and not line.endswith("\n"):
            raise at_line(file, number, "the file is cut off. Get it again.")
    yield start, fields


def _read_ascii(file: File) -> Iterator[MeshRecord]:
    for start, fields in _ascii_fields(file):
        terms = [term.split("|") for key in ("PRINT ENTRY", "ENTRY", "SY") for term in fields[key]]
        record = MeshRecord(
            "".join(fields["UI"]),
            "".join(fields["MH"] or fields["NM"]),
            [_name(text, tags) for text, *tags in terms],
            fields["MN"],
            # Here a descriptor goes by its name, and may carry a star and a qualifier.
            [heading.lstrip("*").partition("/")[0] for heading in fields["HM"]],
            fields["ST"],
            " ".join(fields["MS"] or fields["NO"]),
            fields["PA"],
        )
        yield _checked(record, f"{file.label}, line {start}")


def _read_trees(file: File) -> Iterator[MeshRecord]:
    """mtrees has no ids, so a heading's first tree number serves as its id."""
    positions = defaultdict(list)
    for number, line in lines(file):
        name, _, tree_number = (part.strip() for part in line.rpartition(";"))
        if name and _TREE_NUMBER.fullmatch(tree_number):
            positions[name].append(tree_number)
        elif line.strip():
            raise at_line(file, number, "expected Name;TreeNumber. If it is cut off, get it again.")
    for name, tree_numbers in positions.items():
        yield MeshRecord(tree_numbers[0], name, tree_numbers=tree_numbers)
