"""What `best` and `fast` are fitted and measured on: ratings, and choices that need none."""

import csv
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pubtator import Abstract, read_pubtator

import ontosim

Pair = tuple[str, str]
SHORTEST_SYNONYM = 6
RIVAL_CONCLUSIONS = 3


class Rated(NamedTuple):
    pairs: list[Pair]
    ratings: np.ndarray


class Choice(NamedTuple):
    """`text` should score higher with `closer` than with `further`."""

    text: str
    closer: str
    further: str


def read_rated(data: Path, name: str) -> Rated:
    with (data / "sentences" / f"{name}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    pairs = [(row["sentence1"], row["sentence2"]) for row in rows]
    return Rated(pairs, np.array([float(row["score"]) for row in rows]))


def read_abstracts(data: Path, name: str) -> list[Abstract]:
    """With only the mentions that have one id."""
    return [
        a._replace(mentions=[m for m in a.mentions if len(m.ids) == 1 and m.ids[0].isalnum()])
        for a in read_pubtator(data / "linking" / f"{name}.pubtator")
    ]


def conclusion(abstract: Abstract) -> str:
    return re.split(r"(?<=\.) (?=[A-Z])", abstract.text[len(abstract.title) + 1 :])[-1]


def is_unlike(synonym: str, mention: str) -> bool:
    """Spelling gives no clue that the two are one concept."""
    mention = mention.lower()
    overlaps = synonym in mention or mention in synonym or synonym[:4] == mention[:4]
    return synonym.islower() and len(synonym) >= SHORTEST_SYNONYM and not overlaps


def synonyms_and_siblings(abstracts: list[Abstract], mesh: ontosim.Ontology) -> list[Choice]:
    """A title, with one mention replaced by a synonym and by a concept with the same parent.

    Both replacements are gold mentions from the same abstracts.
    """
    spellings = defaultdict(set)
    for mention in (mention for abstract in abstracts for mention in abstract.mentions):
        spellings[mention.ids[0]].add(mention.text)
    graph, parents = mesh.to_networkx(), defaultdict(set)
    for child, parent in graph.edges:
        parents[graph.nodes[child]["id"]].add(parent)

    chance, choices = random.Random(0), []
    for title, _, mentions in abstracts:
        for start, end, text, (id_,) in mentions:
            if end > len(title):
                continue
            synonyms = sorted(name for name in spellings[id_] if is_unlike(name, text))
            siblings = [i for i in sorted(spellings) if i != id_ and parents[i] & parents[id_]]
            if synonyms and siblings:
                sibling = chance.choice(sorted(spellings[chance.choice(siblings)]))
                swaps = (chance.choice(synonyms), sibling)
                choices.append(Choice(title, *(title[:start] + s + title[end:] for s in swaps)))
    return choices


def titles_and_conclusions(abstracts: list[Abstract]) -> list[Choice]:
    """A title, its own conclusion, and that of another abstract on one of its concepts."""
    chance, choices = random.Random(0), []
    concepts = [{mention.ids[0] for mention in abstract.mentions} for abstract in abstracts]
    for abstract, own in zip(abstracts, concepts, strict=True):
        rivals = [
            a for a, ids in zip(abstracts, concepts, strict=True) if a != abstract and own & ids
        ]
        for rival in chance.sample(rivals, min(len(rivals), RIVAL_CONCLUSIONS)):
            choices.append(Choice(abstract.title, conclusion(abstract), conclusion(rival)))
    return choices


def pairs_of(choices: list[Choice]) -> list[Pair]:
    """Each choice's closer pair, then its further one."""
    return [(text, other) for text, *others in choices for other in others]
