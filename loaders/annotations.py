"""Named sets of concepts: HPO's disease annotations (HPOA), GO's (GAF), and phenopackets."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from loaders.files import File
from loaders.text import at_line, lines
from ontology_store.errors import InputError
from ontology_store.records import AnnotationSet

_HPOA_COLUMNS = {
    "database_id": 0,
    "disease_name": 1,
    "qualifier": 2,
    "hpo_id": 3,
    "frequency": 7,
    "aspect": 10,
}
_HPOA_ASPECTS = ("P", "I", "C", "M", "H")
_HPOA_ROW = re.compile(rb"^(OMIM|ORPHA|DECIPHER):\d+\t[^\t]*\t(NOT)?\tHP:\d+\t", re.MULTILINE)
_GAF_START = re.compile(rb'^"?!gaf-version|^([^\t\n]*\t){4}GO:\d+\t([^\t\n]*\t){3}[PFC]\t', re.M)
_JSON_OBJECT = re.compile(rb"(\[\s*)?\{")
_PHENOPACKET_KEY = re.compile(rb'"(phenotypic_?[fF]eatures|phenopacket_?[sS]chema_?[vV]ersion)"')
_NOT_SPACE = re.compile(r"\S")
_NO_CASES = re.compile(r"0+/\d+|0+(\.0*)?%|HP:0040285")  # the last is HPO's "Excluded"
_NO_DATA = "ND"  # GO's evidence code for a gene of which nothing is known


@dataclass
class _Set:
    name: str
    members: dict[str, None] = field(default_factory=dict)
    excluded: dict[str, None] = field(default_factory=dict)

    def add(self, term: str, is_absent: bool) -> None:
        (self.excluded if is_absent else self.members)[term] = None


def annotation_format(file: File) -> str | None:
    """One of "HPOA", "GAF" and "phenopacket", by the content; None for anything else."""
    opening = file.opening().replace(b"\r", b"\n")
    if _HPOA_ROW.search(opening) or all(name.encode() in opening for name in _HPOA_COLUMNS):
        return "HPOA"
    if _GAF_START.search(opening):
        return "GAF"
    if _JSON_OBJECT.match(opening):
        start = next(file.blocks(quiet=True)).replace(b"\0", b"")
        return "phenopacket" if _PHENOPACKET_KEY.search(start) else None
    return None


def read_annotations(file: File, format: str) -> list[AnnotationSet]:
    """A term that one row asserts and another denies is a member: some cases have it."""
    read = {"HPOA": _read_hpoa, "GAF": _read_gaf, "phenopacket": _read_phenopackets}[format]
    return [
        AnnotationSet(
            id_, one.name, [*one.members], (), [t for t in one.excluded if t not in one.members]
        )
        for id_, one in read(file).items()
    ]


def _read_hpoa(file: File) -> dict[str, _Set]:
    """Phenotypes only: not inheritance, onset or the other aspects."""
    sets: dict[str, _Set] = {}
    columns = list(_HPOA_COLUMNS.values())
    for number, cells in _rows(file, "HPOA", comment="#", width=11):
        if _HPOA_COLUMNS.keys() <= set(cells):
            columns = [cells.index(name) for name in _HPOA_COLUMNS]
            continue
        disease, name, qualifier, term, frequency, aspect = (
            cells[column] if column < len(cells) else "" for column in columns
        )
        if aspect not in _HPOA_ASPECTS:
            raise at_line(file, number, f"{aspect!r:.40} is no aspect of HPOA. Check the columns.")
        if aspect == "P":
            is_absent = qualifier.upper() == "NOT" or bool(_NO_CASES.fullmatch(frequency))
            sets.setdefault(disease, _Set(name)).add(term, is_absent)
    return sets


def _read_gaf(file: File) -> dict[str, _Set]:
    sets: dict[str, _Set] = {}
    for _, cells in _rows(file, "GAF", comment="!", width=9):
        _, gene, symbol, qualifiers, term, _, evidence = cells[:7]
        if evidence != _NO_DATA:
            sets.setdefault(gene, _Set(symbol)).add(term, "NOT" in qualifiers.upper().split("|"))
    return sets


def _rows(file: File, format: str, comment: str, width: int) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines(file):
        if not line.strip() or line.lstrip('" ').startswith(comment):
            continue
        # A spreadsheet puts quotes around cells that hold a comma.
        cells = [cell.strip().strip('"') for cell in line.split("\t")]
        if len(cells) < width:
            problem = f"too few columns for {format}, which has tabs between them"
            raise at_line(file, number, f"{problem}. Use the file as it was published.")
        yield number, cells


def phenopacket_terms(value: Any) -> list[str]:
    """The features that are present, of one phenopacket that is already parsed."""
    sets = list(_phenopackets(value, "This").values())
    if len(sets) != 1:
        raise InputError(f"This holds {len(sets)} phenopackets. Give one at a time.")
    return list(sets[0].members)


def _read_phenopackets(file: File) -> dict[str, _Set]:
    return _phenopackets(_json_values(file), file.label)


def _phenopackets(value: Any, label: str) -> dict[str, _Set]:
    """One, a list of them, a cohort's members or a family's proband."""
    sets: dict[str, _Set] = {}
    try:
        for packet in _packets(value):
            subject = packet.get("subject", {}).get("id", "")
            id_ = str(packet.get("id") or subject or len(sets) + 1)
            if id_ in sets:
                raise InputError(f"{label} has two phenopackets {id_!r}. Give each its own id.")
            sets[id_] = _Set(str(subject))
            for feature in packet.get("phenotypicFeatures", packet.get("phenotypic_features", ())):
                # Version 1 of the schema says "negated".
                is_absent = feature.get("excluded") is True or feature.get("negated") is True
                sets[id_].add(feature["type"]["id"].strip(), is_absent)
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"{label} is no phenopacket: each of phenotypicFeatures needs a type with an id. "
            "Check it against the schema."
        ) from error
    return sets


def _json_values(file: File) -> list[Any]:
    """One, or several one after another, as in JSON Lines."""
    text, decoder = "".join(line for _, line in lines(file)), json.JSONDecoder()
    values, end = [], 0
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise at_line(file, error.lineno, f"not JSON ({error.msg}). Correct it.") from error
        except RecursionError as error:
            raise InputError(f"{file.label} is nested too deeply. Check the file.") from error
        values.append(value)
    return values


def _packets(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _packets(item)
    elif "members" in value or "proband" in value:
        yield from _packets(value.get("members") or value["proband"])
    else:
        yield value
