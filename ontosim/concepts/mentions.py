"""The concepts that texts mention, with their places in the text."""

from collections.abc import Sequence
from dataclasses import dataclass

from ontosim.concepts.linker import Linker, LinkSetup


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    ids: list[str]  # best first
    names: list[str]
    ontologies: list[str]
    match: str  # exact, normalised, broader, abbreviation or approximate
    score: float


def find_mentions(linker: Linker, texts: Sequence[str], setup: LinkSetup) -> list[list[Mention]]:
    from concept_mapper.text.vocabulary import token_spans

    with linker.cache.locked() as cached:
        mapper = linker.mapper(cached, setup)
        tokens = cached.vocabulary.encode(texts)
        found = mapper.find(texts, tokens)
    readings = [mapper.readings[number] for number in found.readings]
    ontologies = mapper.index.ontologies
    concepts = [
        ontology.concepts({e.concept for r in readings for e in r.entries if e.ontology == i})
        for i, ontology in enumerate(ontologies)
    ]
    bounds = found.starts.searchsorted(tokens.offsets)
    linked: list[list[Mention]] = [[] for _ in texts]
    for row, text in enumerate(texts):
        spans, first = token_spans(text), tokens.offsets[row]
        for i in range(bounds[row], bounds[row + 1]):
            start, end = spans[found.starts[i] - first][0], spans[found.stops[i] - first - 1][1]
            entries, how, score = readings[i]
            rows = [concepts[entry.ontology][entry.concept] for entry in entries]
            ids, names = [row.id for row in rows], [row.name for row in rows]
            homes = [ontologies[entry.ontology].name for entry in entries]
            linked[row].append(Mention(start, end, text[start:end], ids, names, homes, how, score))
    return linked
