"""The concepts that texts mention, with their places in the text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ontosim.concepts.linker import Linker, LinkSetup
from ontosim.concepts.mapping import Candidate, candidates_of
from ontosim.support.slices import slices


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    ids: list[str]  # best first
    names: list[str]
    ontologies: list[str]
    match: str  # exact, normalised, abbreviation, lay, broader or approximate
    score: float  # 1, but for an approximate match how alike its spelling is
    confidence: float = 1.0  # the chance that the first id is right
    context: list[str] = field(default_factory=list)  # negated, historical and so on
    confidences: list[float] = field(default_factory=list)  # of each of `ids`


def find_mentions(linker: Linker, texts: Sequence[str], setup: LinkSetup) -> list[list[Mention]]:
    return [mentions for part in slices(texts) for mentions in _find(linker, part, setup)]


def _find(linker: Linker, texts: Sequence[str], setup: LinkSetup) -> list[list[Mention]]:
    from concept_mapper.text.vocabulary import token_spans

    with linker.cache.locked() as cached:
        mapper = linker.mapper(cached, setup)
        tokens = cached.vocabulary.encode(texts)
        found = mapper.find(texts, tokens)
    starts, stops, numbers = (column.tolist() for column in found)
    rankings = {number: mapper.rankings[number] for number in numbers}
    described = candidates_of(mapper.index.ontologies, list(rankings.values()))
    candidates = dict(zip(rankings, described, strict=True))
    bounds = found.starts.searchsorted(tokens.offsets).tolist()
    linked: list[list[Mention]] = [[] for _ in texts]
    for row, text in enumerate(texts):
        spans, first = token_spans(text), int(tokens.offsets[row])
        for i in range(bounds[row], bounds[row + 1]):
            start, end = spans[starts[i] - first][0], spans[stops[i] - first - 1][1]
            matched_name = rankings[numbers[i]][0].entry.name
            linked[row].append(_mention(text, start, end, candidates[numbers[i]], matched_name))
    return linked


def _mention(
    text: str, start: int, end: int, candidates: list[Candidate], matched_name: str
) -> Mention:
    best, score = candidates[0], 1.0
    if best.match == "approximate":
        from rapidfuzz.distance import Indel

        score = round(Indel.normalized_similarity(text[start:end].lower(), matched_name.lower()), 4)
    return Mention(
        start,
        end,
        text[start:end],
        [candidate.id for candidate in candidates],
        [candidate.name for candidate in candidates],
        [candidate.ontology for candidate in candidates],
        best.match,
        score,
        best.confidence,
        confidences=[candidate.confidence for candidate in candidates],
    )
