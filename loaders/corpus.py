"""Paragraphs from plain text, PubMed XML or PMC XML."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from loaders import xml_records
from loaders.files import Progress, find, no_progress
from loaders.text import lines
from ontology_store.errors import InputError

_PUBMED = ("ArticleTitle", "AbstractText")
_PMC = ("article-title", "p")
# Whole elements, so that the titles of cited papers and the cells of tables stay out.
_PASSED_OVER = ("ref-list", "table-wrap", "permissions")


def paragraphs(paths: Sequence[Path], progress: Progress = no_progress) -> Iterator[str]:
    """Plain text has one paragraph or sentence on each line."""
    for path in paths:
        empty = True
        for file in find([path], progress):
            if xml_records.looks_like_xml(file):
                elements = xml_records.records(file, _PUBMED + _PMC + _PASSED_OVER)
                texts = ("".join(e.itertext()) for e in elements if e.tag not in _PASSED_OVER)
            else:
                texts = (line for _, line in lines(file))
            for text in texts:
                if text := text.strip():
                    empty = False
                    yield text
        if empty:
            raise InputError(f"{path} holds no text. Name a text file, or PubMed or PMC XML.")
