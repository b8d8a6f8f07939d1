"""The table of concept measures. A new one is a file with a Measure, and a row here."""

from collections.abc import Callable
from typing import NamedTuple

from measures import best_ancestor, wang
from measures.kernels import JCN_CAP
from measures.protocol import Measure, MeasureInputs
from ontology_store.errors import unknown_choice


class MeasureRow(NamedTuple):
    summary: str
    # None for `related`, which reads the terms' words too, and so is built in ontosim.concepts.
    build: Callable[[MeasureInputs], Measure] | None
    # In WBSM and UBSM, scaled scores up to this count as 0. Each lets through about what path's
    # does: the same concept, a parent or a child, and a sibling.
    unit_threshold: float = 0
    uses_ic: bool = False
    highest: float | None = 1  # None where it depends on the ontology. The lowest is always 0.

    @property
    def reads_words(self) -> bool:
        return self.build is None


MEASURE_TABLE = {
    "path": MeasureRow(
        "One over the number of concepts on the shortest path between the two.",
        best_ancestor.path,
        unit_threshold=0.3,
    ),
    "rada": MeasureRow(
        "Twice the hierarchy's depth, less the number of concepts on the shortest path.",
        best_ancestor.rada,
        unit_threshold=0.93,
        highest=None,
    ),
    "lch": MeasureRow(
        "The shortest path against the hierarchy's depth, on a log scale.",
        best_ancestor.lch,
        unit_threshold=0.66,
        highest=None,
    ),
    "wup": MeasureRow(
        "How deep the common ancestor lies, against how far the two are from it.",
        best_ancestor.wup,
        unit_threshold=0.8,
    ),
    "res": MeasureRow(
        "The information content of the most specific common ancestor.",
        best_ancestor.res,
        unit_threshold=0.7,
        uses_ic=True,
        highest=None,
    ),
    "lin": MeasureRow(
        "The share of the two concepts' information that their common ancestor holds.",
        best_ancestor.lin,
        unit_threshold=0.8,
        uses_ic=True,
    ),
    "jcn": MeasureRow(
        "One over the information that the two concepts do not share.",
        best_ancestor.jcn,
        unit_threshold=0.85,
        uses_ic=True,
        highest=JCN_CAP,
    ),
    "wang": MeasureRow(
        "The share of the two concepts' ancestors, by is-a and part-of, that they have in common.",
        wang.Wang,
        unit_threshold=0.65,
    ),
    "related": MeasureRow(
        "How related doctors would judge the two terms, from their words and the ontology.", None
    ),
}
# Those that need only a hierarchy, and that the sentence methods can take.
MEASURES = tuple(name for name, row in MEASURE_TABLE.items() if row.build)


def measure_row(name: str) -> MeasureRow:
    if name not in MEASURE_TABLE:
        raise unknown_choice("measure", name, list(MEASURE_TABLE))
    return MEASURE_TABLE[name]


def build_measure(name: str, inputs: MeasureInputs) -> Measure:
    build = measure_row(name).build
    if build is None:
        raise unknown_choice("measure", name, MEASURES)
    return build(inputs)
