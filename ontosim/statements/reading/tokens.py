"""Text to tokens, and tables that find phrases among them."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_LETTER = r"[^\W\d_½¼¾⅓⅔]"
_DOSE_UNIT = r"(?i:\s?(?:mg|mcg|g|ml|units?)\b)"
_TOKEN = re.compile(
    rf"""
    (?P<dotted>(?:[A-Za-z]\.){{2,5}}(?:[a-z]\b)?)                       # b.i.d.
  | (?P<word>
        [qQxX](?=\d)                                                  # q6h, x3
      | [A-Za-z]{{5,40}}(?=\d[\d.]{{0,9}}{_DOSE_UNIT})                # Metformin500mg
      | [A-Za-z]{{1,5}}[-‐‑]\d{{1,4}}(?![./,-]?\d|{_DOSE_UNIT})[^\W_]*+  # IL-6
      | {_LETTER}(?:[^\W_]|[\u0300-\u036f]|['’](?={_LETTER}))*+
    )
  | (?P<number>
        [1-9]\d{{0,2}}(?:,\d{{3}})++(?!\d)(?:\.\d+)?                  # 1,000
      | [1-9]\d{{0,2}}(?:[^\S\n\t]\d{{3}})?(?:[^\S\n\t]000)++(?!\d)   # 1 200 000
      | \d++(?:[.·]\d++|(?<!\d,\d),\d{{1,2}}(?![\d,])|(?<=\b0),\d++)?
      | (?<![\w.)])\.\d++
    )
  | (?P<hyphen>(?<=[^\W_])[-‐‑](?={_LETTER}))
  | (?P<symbol>\n|\S)
    """,
    re.VERBOSE,
)
_SYMBOLS = str.maketrans("‐‑–—−“”‘’×º˚⁄⩽⩾", "-----\"\"''x°°/≤≥", "\u200b\ufeff\u00ad")
_INSIDE_WORD = re.compile(r"['’]s$|['’.‐‑-]")


class Token(NamedTuple):
    word: str  # in lower case
    text: str  # as it was written
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return self.word[-1].isdecimal() and not self.word[0].isalpha()


def tokenize(text: str) -> list[Token]:
    """A hyphen between words is dropped, as are apostrophes and a possessive s."""
    tokens = []
    for found in _TOKEN.finditer(text):
        if found.lastgroup == "hyphen":
            continue
        written = found[0].replace("\u00b5", "\u03bc")  # the micro sign is a mu
        word = written.lower()
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word.translate(_SYMBOLS)).replace("⁄", "/")
        if found.lastgroup in ("word", "dotted") and not word.isalnum():
            word = _INSIDE_WORD.sub("", word)
        if word:
            tokens.append(Token(word, written, found.start(), found.end()))
    return tokens


class Phrase(NamedTuple, Generic[T]):
    words: list[str]
    capitals: list[tuple[int, str]]  # the words that must be written just so, by place
    values: list[T]


class PhraseTable(Generic[T]):
    """Finds the longest phrase that starts at a token. Words meet in the given normal form."""

    def __init__(self, normal_form: Callable[[str], str] = str) -> None:
        self._normal_form = normal_form
        self._by_first_word: dict[str, list[Phrase[T]]] = {}

    def add(self, phrase: str, value: T) -> None:
        tokens = tokenize(phrase)
        words = [self._normal_form(token.word) for token in tokens]
        capitals = [(i, t.text) for i, t in enumerate(tokens) if t.text != t.text.lower()]
        phrases = self._by_first_word.setdefault(words[0], [])
        for known in phrases:
            if known.words == words and known.capitals == capitals:
                known.values.append(value)
                return
        phrases.append(Phrase(words, capitals, [value]))
        phrases.sort(key=lambda known: (-len(known.words), -len(known.capitals)))

    def may_start(self, word: str) -> bool:
        return self._normal_form(word) in self._by_first_word

    def match(self, tokens: Sequence[Token], place: int) -> tuple[int, Sequence[T]]:
        """How many tokens the phrase has, and its values; 0 where there is none."""
        if place >= len(tokens):
            return 0, ()
        normal = self._normal_form
        for words, capitals, values in self._by_first_word.get(normal(tokens[place].word), ()):
            size = len(words)
            if size > 1 and (
                place + size > len(tokens) or words[1] != normal(tokens[place + 1].word)
            ):
                continue
            if size > 2 and words != [normal(t.word) for t in tokens[place : place + size]]:
                continue
            if not capitals or all(tokens[place + i].text == text for i, text in capitals):
                return size, values
        return 0, ()
