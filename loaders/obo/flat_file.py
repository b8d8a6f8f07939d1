"""OBO flat files, 1.2 and 1.4.

fastobo refuses a whole file over one untidy clause, so this reads the few tags that matter and
passes over the rest. The tests check it against fastobo.
"""

import logging
import re
from collections import defaultdict

from loaders.files import File
from loaders.obo.terms import IS_A, Term, compact, synonym, term_for, xref
from loaders.text import at_line, lines

log = logging.getLogger("ontosim")

# A synonym's text, scope and type.
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)\s*([^\s\[{!]*)')
_BEFORE_COMMENT = re.compile(r"(?:[^!\\]|\\.)*+")
_QUALIFIERS = re.compile(r'\s\{([^{}=]++=(?:"(?:[^"\\]|\\.)*+"|[^{}"])*+)\}\s*(?:!.*)?$')
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_SYNONYM_TAGS = ("synonym", "exact_synonym", "broad_synonym", "narrow_synonym", "related_synonym")
_LICENCE = re.compile(r'\S*license"?\s+"?([^"\s]+)')


def read(file: File, terms: defaultdict[str, Term]) -> tuple[str, str]:
    """Adds to `terms`, and returns the version and licence."""
    version, licence = "unknown", "not stated"
    stanza, start = "", 0
    clauses: list[tuple[int, str, str]] = []
    number, line = 0, "\n"
    for number, line in lines(file):
        text = line.strip()
        tag, colon, value = text.partition(":")
        if text.startswith("[") and "]" in text:
            if stanza == "Term":
                _add_term(file, start, clauses, terms)
            stanza, start, clauses = text[1 : text.index("]")].strip(), number, []
        elif not text or text.startswith("!"):
            continue
        elif not colon:
            fix = "The file is cut off or is not OBO: get it again, or choose another format."
            raise at_line(file, number, f"expected 'tag: value'. {fix}")
        elif stanza:
            clauses.append((number, tag.strip(), value.strip()))
        elif tag == "data-version":
            version = _plain(value)
        elif tag == "property_value" and (stated := _LICENCE.match(value.strip())):
            licence = stated[1]
    if stanza == "Term":
        _add_term(file, start, clauses, terms)
    if stanza == "Term" and not line.endswith("\n") and line.strip():
        _, tag, value = clauses[-1]
        if tag == "id" or (tag == "is_a" and compact(_first_word(value)) not in terms):
            raise at_line(file, number, "the file is cut off. Get it again.")
        log.warning("%s does not end in a line end, so it may be cut off.", file.label)
    return version, licence


def _add_term(
    file: File, start: int, clauses: list[tuple[int, str, str]], terms: defaultdict[str, Term]
) -> None:
    ids = [_first_word(value) for _, tag, value in clauses if tag == "id"]
    if len(ids) != 1 or not ids[0]:
        raise at_line(file, start, "a [Term] needs exactly one id. Correct it, or get it again.")
    term = term_for(ids[0], terms)
    lists = {
        IS_A: term.parents,
        "alt_id": term.alt_ids,
        "replaced_by": term.replaced_by,
        "namespace": term.namespaces,
    }
    for number, tag, value in clauses:
        if "gci_" in _qualifiers(value):
            continue  # it holds only under a condition, such as in one species
        if tag in lists:
            if word := _first_word(value):
                lists[tag].append(word)
        elif tag == "xref":
            term.xrefs.append(xref(_first_word(value), _qualifiers(value)))
        elif tag == "name":
            term.name = _plain(value)
        elif tag == "def" and (quoted := _QUOTED.match(value)):
            term.definition = _unescaped(quoted[1])
        elif tag == "is_obsolete":
            term.obsolete = _first_word(value).lower() == "true"
        elif tag == "relationship" and len(words := _plain(value).split()) >= 2:
            term.relations.append((compact(words[0]), words[1]))
        elif tag in _SYNONYM_TAGS:
            if not (quoted := _QUOTED.match(value)):
                raise at_line(file, number, "a synonym needs both its quotes. Correct the line.")
            term.synonyms.append(synonym(_unescaped(quoted[1]), tag + quoted[2], quoted[3]))


def _qualifiers(value: str) -> str:
    found = _QUALIFIERS.search(value) if "{" in value else None
    return found[1] if found else ""


def _first_word(value: str) -> str:
    return next(iter(_plain(value).split()), "").partition("{")[0]


def _plain(value: str) -> str:
    """A value less its trailing qualifiers and comment."""
    if "{" in value:
        value = _QUALIFIERS.sub("", value)
    if "\\" not in value:
        return value.partition("!")[0].strip()
    kept = _BEFORE_COMMENT.match(value)
    return _unescaped(kept[0].strip() if kept else "")


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
