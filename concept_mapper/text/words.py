"""Tokens, stop words, and the normal form under which spellings of one word meet."""

import re
import unicodedata

import snowballstemmer

# A word keeps its decimal point and its accents. A bracket that follows a space is a token with
# that space, to tell "infarction (MI)" from "poly(ADP-ribose)".
_WORD = r"[\w\u0300-\u036f]++(?:[.,](?<=\d.)\d\w*+)*+"
WORD = re.compile(_WORD)
TOKEN = re.compile(rf"{_WORD}|['’]s\b|\s\(|\S")
JOINERS = frozenset(["-", "‐", "‑", "–", "/", "'", "’", "′", "'s", "’s", "+", "(", ")"])

# Closed word classes only: articles, pronouns, auxiliaries, prepositions, conjunctions and the
# commonest adverbs of degree and place.
_FUNCTION_WORDS = """
a an the this that these those each every either neither both all any some such no other another
own same few more most much many several
i me my myself we us our ours ourselves you your yours yourself he him his himself she her hers
herself it its itself they them their theirs themselves who whom whose which what
am is are was were be been being have has had having do does did doing done
can cannot could may might must shall should will would ought
about above across after against along among amongst around as at before behind below between
beyond by down during for from in into of off on onto out over per since through throughout to
toward towards under until up upon via with within without
and or nor but yet so if then than because although though while whereas whether when where why how
also however thus therefore hence moreover furthermore not only just very too here there again once
s t
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())

_GREEK = {
    code: unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
# Latin letters that, in biomedical text, nearly always stand for Greek ones.
_LOOK_ALIKES = str.maketrans("ßɣɑɛẟĸ", "βγαεδκ")
_IRREGULAR = {
    "mice": "mouse",
    "lice": "louse",
    "feet": "foot",
    "teeth": "tooth",
    "men": "man",
    "women": "woman",
    "children": "child",
    "ii": "2",
    "iii": "3",
}
_BRITISH = re.compile(
    r"[ao]e(?=..)|(?<=...)our|(?<=.[tb])re$|(?<=...[iy])s(?=e|at|ing)|sulph|leuco"
)
_AMERICAN = {
    "ae": "e",
    "oe": "e",
    "our": "or",
    "re": "er",
    "s": "z",
    "sulph": "sulf",
    "leuco": "leuko",
}


def words(text: str) -> list[str]:
    """Lower case, without punctuation."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return WORD.findall(text.lower())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def is_word(token: str) -> bool:
    return token[0].isalnum() or len(token) > 2


def fold(token: str) -> str:
    """Lower case, without accents, and with Greek letters spelt out."""
    if token.isascii():
        return token.lower()
    letters = unicodedata.normalize("NFKD", token.translate(_LOOK_ALIKES)).lower().translate(_GREEK)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def normal_form(token: str) -> str:
    """Folded, singular and American. It need not be a word, only the same for every variant."""
    word = fold(token)
    word = _IRREGULAR.get(word, word)
    if len(word) < 4 or word[-1].isdigit():
        return word
    return _american(_singular(word))


def stem(word: str) -> str:
    """Snowball's stem of the American spelling."""
    folded = fold(word)
    if not folded.isalpha():
        return folded
    # A stemmer keeps state, so threads may not share one; making one costs next to nothing.
    stemmer = snowballstemmer.stemmer("english")
    return stemmer.stemWord(_american(folded) if len(word) > 3 else folded)


def _american(word: str) -> str:
    return _BRITISH.sub(_respelt, word)


def _respelt(found: re.Match[str]) -> str:
    return _AMERICAN[found[0]]


def _singular(word: str) -> str:
    if word.endswith("itides"):
        return word[:-3] + "s"
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word[-1] == "s" and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if word.endswith(("che", "she", "xe", "sse", "use", "ae")):  # headaches, viruses, larvae
        return word[:-1]
    if len(word) > 6 and word.endswith("sis"):  # metastasis, metastases
        return word[:-2] + "e"
    if len(word) > 6 and word.endswith("um"):  # bacterium, bacteria
        return word[:-2] + "a"
    if len(word) > 5 and word.endswith("i"):  # emboli, embolus
        return word[:-1] + "us"
    return word
