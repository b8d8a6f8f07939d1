"""Abstracts with gold mentions, in PubTator's format."""

from pathlib import Path
from typing import NamedTuple


class Gold(NamedTuple):
    start: int
    end: int
    text: str
    ids: list[str]


class Abstract(NamedTuple):
    title: str
    text: str
    mentions: list[Gold]


def read_pubtator(path: Path) -> list[Abstract]:
    abstracts = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        title, body, *rows = block.strip("\n").split("\n")
        title, body = title.split("|", 2)[2], body.split("|", 2)[2]
        fields = [row.split("\t") for row in rows]
        mentions = [
            Gold(int(f[1]), int(f[2]), f[3], f[5].strip().replace("+", "|").split("|"))
            for f in fields
            if len(f) > 5
        ]
        abstracts.append(Abstract(title, f"{title} {body}", mentions))
    return abstracts


def is_short_acronym(text: str) -> bool:
    return len(text) <= 5 and text.isupper()


def distinct_mentions(abstracts: list[Abstract]) -> dict[str, set[str]]:
    """Each text with the ids that it first has. Short acronyms mean nothing out of context."""
    ids: dict[str, set[str]] = {}
    for abstract in abstracts:
        for gold in abstract.mentions:
            if not is_short_acronym(gold.text):
                ids.setdefault(gold.text, set(gold.ids))
    return ids
