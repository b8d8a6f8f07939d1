"""Streaming XML that never expands a declared entity and never fetches a DTD."""

from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import EntitiesForbidden
from defusedxml.ElementTree import iterparse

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
    source = _Source(file)
    open_elements: list[Element] = []
    record = None
    for event, element in _events(source):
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
        if element is record:
            yield element
            record = None
        if record is None:
            source.record_bytes = 0
            if open_elements:
                del open_elements[-1][:1]


class _Source:
    """Hands the parser whole blocks, and stops it where one record would fill the memory."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.record_bytes = 0
        self._blocks = file.blocks()

    def read(self, size: int) -> bytes:
        if self.record_bytes > MAX_RECORD_BYTES:
            raise _past_limit(self.file, f"has a record of over {MAX_RECORD_BYTES >> 20} MB")
        block = next(self._blocks, b"")
        self.record_bytes += len(block)
        return block


def _events(source: _Source) -> Iterator[tuple[str, Element]]:
    try:
        yield from iterparse(source, ("start", "end"))
    except InputError:
        raise
    except EntitiesForbidden as error:
        raise InputError(
            f"{source.file.label} declares the XML entity {error.name!r}, and entities are never "
            "expanded. Remove the declaration and its uses."
        ) from error
    except (ParseError, LookupError, ValueError) as error:  # the last two for an unknown encoding
        raise InputError(
            f"{source.file.label} is cut off or is not well-formed XML ({error}). "
            "Get the file again."
        ) from error


def _past_limit(file: File, what: str) -> InputError:
    return InputError(f"{file.label} {what}, which is the limit. Check the file's format.")
