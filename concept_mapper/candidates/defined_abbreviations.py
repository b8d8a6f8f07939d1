"""Abbreviations that a text defines, by scispaCy's detector (Schwartz and Hearst, 2003)."""

import re

import spacy
from scispacy.abbreviation import AbbreviationDetector

_BRACKETED = re.compile(r"(?<=\s)\(\s?([^\W\d][^()\s,;]{1,11}(?: \w{1,3})?)\s?[),;]")
_LOOK_BACK = 150


class Abbreviations:
    def __init__(self) -> None:
        self._nlp = spacy.blank("en")
        self._detector = AbbreviationDetector(self._nlp)
        # spaCy warns of a matcher with no pattern, which is what text with no definition leaves.
        self._detector.global_matcher.add("never", [[{"LENGTH": 0}]])

    def defined_in(self, text: str) -> dict[str, str]:
        """Short forms and their long forms.

        The detector pairs every "(" with every later ")", so it gets one bracket at a time.
        """
        definitions: dict[str, str] = {}
        for found in _BRACKETED.finditer(text):
            short = found[1]
            if short.islower() and short.isalpha():
                continue
            before = text[max(found.start() - _LOOK_BACK, 0) : found.start()]
            before = re.split(r"[()]|[.;:] ", before)[-1].encode(errors="replace").decode()
            if short not in definitions and short.isprintable():
                for span in self._detector(self._nlp(f"{before}({short})"))._.abbreviations:
                    definitions[short] = span._.long_form.text
        return definitions
