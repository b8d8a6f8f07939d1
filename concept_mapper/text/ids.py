"""The ways in which people write ids and ICD-10 codes."""

import re
from collections.abc import Iterator

_PREFIXED = re.compile(r"\w+:(\S+)")
_OBO_ID = re.compile(r"(?:.*/obo/)?([A-Za-z]+)[_:](\d+)")
# Ids of these sources are stored bare.
_BARE_ID = re.compile(r"(?:mesh|msh|umls|umls_cui|cui|wn|wordnet):(.+)", re.IGNORECASE)
_COMPOUND_CODE = re.compile(r"[A-Z]{2}-\d{3,}")  # a maker's code for a drug: MK-801
ID_SHAPED = re.compile(r"[A-Za-z]\w*:\S*\d\S*|[A-Za-z_]+_\S*\d+|[A-Za-z]\d{6,}|\S+\.[nvars]\.\d+")
ICD_CODE = re.compile(
    r"(?P<prefix>ICD[-_ ]?10(?:[-_ ]?CM)?[: ]\s?)?"
    r"(?P<category>[A-Z]\d[\dA-Z])(?:(?P<dot>\.)?(?P<rest>[\dA-Z]{1,4}))?\.?",
    re.IGNORECASE,
)


def id_spellings(term: str) -> Iterator[str]:
    term = term.strip()
    yield term
    if bare := _BARE_ID.fullmatch(term):
        term = bare[1]
    elif (prefixed := _PREFIXED.fullmatch(term)) and ":" in prefixed[1]:  # HPO:HP:0001250
        term = prefixed[1]
    if obo := _OBO_ID.fullmatch(term):
        term = f"{obo[1]}:{obo[2]}"
    if ID_SHAPED.fullmatch(term):
        yield from (term, term.upper(), term.lower())
    if code := ICD_CODE.fullmatch(term):
        yield dotted(code)
        if looks_like_icd_code(term):
            yield f"ICD10CM:{dotted(code)}"


def looks_like_code(term: str) -> bool:
    """A code is never taken for a name that only looks like it."""
    shaped = ID_SHAPED.fullmatch(term.strip()) or _COMPOUND_CODE.fullmatch(term.strip())
    return shaped is not None or looks_like_icd_code(term)


def looks_like_icd_code(term: str) -> bool:
    code = ICD_CODE.fullmatch(term.strip())
    return code is not None and bool(code["prefix"] or code["dot"])


def dotted(code: re.Match[str]) -> str:
    return ".".join(filter(None, (code["category"], code["rest"]))).upper()
