"""Citation markers, which say nothing of what a sentence means."""

import re

_AUTHOR_YEAR = r"[A-Z][^()\[\];]{1,80}?[ ,](?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    rf"(?<!\w)\[\s?\d{{1,3}}(?:\s?[,;–-]\s?\d{{1,3}})*+\s?\](?![\w-])"  # [3], [4, 7-9]
    rf"|[(\[]\s?(?>{_AUTHOR_YEAR})(?:[;,] ?(?>{_AUTHOR_YEAR}))*+\s?[)\]]"  # (Li et al., 2006)
)


def without_citations(text: str) -> str:
    """Spaces take their place, so that positions in the text still hold."""
    if "(" not in text and "[" not in text:
        return text
    return _CITATION.sub(lambda found: " " * len(found[0]), text)
