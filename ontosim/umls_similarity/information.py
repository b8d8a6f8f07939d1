"""Its information content (IC), worked out for each node when it is first asked for."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from ontology_store.errors import InputError
from ontosim.umls_similarity.hierarchy import Hierarchy
from ontosim.umls_similarity.vocabularies import Vocabulary


class Information(NamedTuple):
    content: Callable[[int], float]
    frequency: Callable[[int], float] | None = None  # only counts give one


def from_counts(vocabulary: Vocabulary, counts: Mapping[str, float], smooth: bool) -> Information:
    """The total takes in every count, even of concepts outside the hierarchy."""
    hierarchy = vocabulary.hierarchy
    propagated: dict[int, float] = defaultdict(float)
    for id_, nodes in _placed(vocabulary, counts).items():
        if counts[id_]:
            for ancestor in {above for node in nodes for above in hierarchy.ancestors(node)}:
                propagated[ancestor] += counts[id_]
    total = sum(counts.values()) + (hierarchy.size if smooth else 0)

    @cache
    def frequency(node: int) -> float:
        return propagated[node] + (1 + len(hierarchy.descendants(node)) if smooth else 0)

    def content(node: int) -> float:
        return -math.log10(frequency(node) / total) if frequency(node) else 0.0

    return Information(content, frequency)


def from_probabilities(vocabulary: Vocabulary, probabilities: Mapping[str, float]) -> Information:
    values = {
        node: -math.log10(probabilities[id_])
        for id_, nodes in _placed(vocabulary, probabilities).items()
        for node in nodes
        if probabilities[id_]
    }
    return Information(lambda node: values.get(node, 0.0))


def seco(hierarchy: Hierarchy) -> Information:
    """The program counts children where Seco et al. (2004) count descendants."""

    def content(node: int) -> float:
        return 1 - math.log(hierarchy.child_count(node) + 1) / math.log(hierarchy.size)

    return Information(content)


def sanchez(hierarchy: Hierarchy) -> Information:
    """Sanchez et al. (2011), in bits. A leaf is not among its own leaves."""

    @cache
    def content(node: int) -> float:
        leaves = len(hierarchy.descendants(node) & hierarchy.leaves)
        ancestors = len(hierarchy.ancestors(node))
        return -math.log2((leaves / ancestors + 1) / (len(hierarchy.leaves) + 1))

    return Information(content)


INTRINSIC = {"seco": seco, "sanchez": sanchez}


def _placed(vocabulary: Vocabulary, values: Mapping[str, float]) -> dict[str, list[int]]:
    if placed := vocabulary.nodes(values):
        return placed
    raise InputError("No CUI of the IC file is in the hierarchy. Check the file and the config.")
