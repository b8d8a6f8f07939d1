"""OBO flat files, 1.2 and 1.4.

fastobo refuses a whole file over one untidy clause, so this reads the few tags that matter and
passes over the rest. The tests check it against fastobo.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from loaders.files import File, Progress, find, no_progress
from loaders.obo import graphs_json
from loaders.obo.terms import Term, records, synonym_rank
from loaders.text import at_line, lines
from ontology_store.errors import InputError
from ontology_store.records import Provenance, Record

log = logging.getLogger("ontosim")

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_BEFORE_COMMENT = re.compile(r"(?:[^!\\]|\\.)*+")
_QUALIFIERS = re.compile(r'\s\{[^{}=]++=(?:"(?:[^"\\]|\\.)*+"|[^{}"])*+\}\s*(?:!.*)?$')
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_SYNONYM_TAGS = ("synonym", "exact_synonym", "broad_synonym", "narrow_synonym", "related_synonym")
_LICENCE = re.compile(r'\S*license"?\s+"?([^"\s]+)')


def load(paths: Sequence[Path], progress: Progress = no_progress) -> Iterator[Record]:
    """Terms with one id merge, within a file and across files."""
    terms: dict[str, Term] = defaultdict(Term)
    files = find(paths, progress)
    headers = []
    for file in files:
        is_json = file.opening().startswith(b"{")
        headers.append((graphs_json.read if is_json else _read_flat)(file, terms))
    if not terms:
        raise InputError(
            f"{', '.join(map(str, paths))} holds no OBO terms. Name an .obo or OBO Graphs .json "
            "file, or choose another format."
        )
    yield from records(terms)
    versions, licences = (", ".join(dict.fromkeys(facts)) for facts in zip(*headers, strict=True))
    yield Provenance("obo", ", ".join(file.name for file in files), versions, licences)


def _read_flat(file: File, terms: dict[str, Term]) -> tuple[str, str]:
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
        if tag == "id" or (tag == "is_a" and _first_word(value) not in terms):
            raise at_line(file, number, "the file is cut off. Get it again.")
        log.warning("%s does not end in a line end, so it may be cut off.", file.label)
    return version, licence


def _add_term(
    file: File, start: int, clauses: list[tuple[int, str, str]], terms: dict[str, Term]
) -> None:
    ids = [_first_word(value) for _, tag, value in clauses if tag == "id"]
    if len(ids) != 1 or not ids[0]:
        raise at_line(file, start, "a [Term] needs exactly one id. Correct it, or get it again.")
    term = terms[ids[0]]
    lists = {
        "is_a": term.parents,
        "alt_id": term.alt_ids,
        "replaced_by": term.replaced_by,
        "xref": term.xrefs,
        "namespace": term.namespaces,
    }
    for number, tag, value in clauses:
        if tag in lists:
            if word := _first_word(value):
                lists[tag].append(word)
        elif tag == "name":
            term.name = _plain(value)
        elif tag == "is_obsolete":
            term.obsolete = _first_word(value).lower() == "true"
        elif tag == "relationship" and len(words := _plain(value).split()) >= 2:
            term.relations.append((words[0], words[1]))
        elif tag in _SYNONYM_TAGS:
            if not (quoted := _QUOTED.match(value)):
                raise at_line(file, number, "a synonym needs both its quotes. Correct the line.")
            term.synonyms.append((_unescaped(quoted[1]), synonym_rank(tag + quoted[2])))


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
