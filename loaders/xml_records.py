"""Streaming XML that never expands a declared entity and never fetches a DTD."""

from collections.abc import Collection, Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers import expat

from loaders.files import File
from ontology_store.errors import InputError

MAX_NESTING = 200
MAX_RECORD_BYTES = 100 << 20


def looks_like_xml(file: File) -> bool:
    start = file.opening()
    return start[:1] == b"<" and (start[1:2] in (b"?", b"!") or start[1:2].isalpha())


def records(file: File, tags: Collection[str], opening: Collection[str] = ()) -> Iterator[Element]:
    """Each outermost element with one of `tags`, whole, and then forgotten.

    Elements with one of the `opening` tags come as they open, with their attributes alone.
    """
    parser: Any = XMLPullParser(("start", "end"))
    prolog = _Prolog(file)
    open_elements: list[Element] = []
    record = None
    pending_bytes = 0
    try:
        for block in file.blocks():
            prolog.check(block)
            parser.feed(block)
            pending_bytes += len(block)
            for event, element in parser.read_events():
                if event == "start":
                    open_elements.append(element)
                    if len(open_elements) > MAX_NESTING:
                        raise _past_limit(file, f"nests elements over {MAX_NESTING} deep")
                    if record is None and element.tag in tags:
                        record = element
                    elif element.tag in opening:
                        yield element
                    continue
                open_elements.pop()
                if record is not None and element is record:
                    yield record
                    record = None
                if record is None:
                    pending_bytes = 0
                    if open_elements:
                        del open_elements[-1][:1]
            if pending_bytes > MAX_RECORD_BYTES:
                raise _past_limit(file, f"has a record of over {MAX_RECORD_BYTES >> 20} MB")
        parser.close()
    except (ParseError, expat.ExpatError, LookupError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            f"{file.label} is cut off or is not well-formed XML ({error}). Get the file again."
        ) from error


def _past_limit(file: File, what: str) -> InputError:
    return InputError(f"{file.label} {what}, which is the limit. Check the file's format.")


class _Prolog:
    """Sees each block before the real parser does, until the root element opens."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._over = False
        self._parser = expat.ParserCreate()
        self._parser.EntityDeclHandler = self._refuse
        self._parser.StartElementHandler = self._finish

    def check(self, block: bytes) -> None:
        if not self._over:
            self._parser.Parse(block)

    def _finish(self, *_: object) -> None:
        self._over = True

    def _refuse(self, name: str, *_: object) -> None:
        raise InputError(
            f"{self._file.label}, line {self._parser.CurrentLineNumber}: declares the XML entity "
            f"{name!r}, and entities are never expanded. Remove the declaration and its uses."
        )
