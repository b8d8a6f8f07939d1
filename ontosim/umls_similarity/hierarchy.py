"""The graph as UMLS::Similarity sees it, and its measures."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

import networkx as nx

from ontology_store.errors import InputError
from ontology_store.graph.freeze import VIRTUAL_ROOT
from ontology_store.reader import StoredOntology
from ontosim.umls_similarity.files import Filter

MEASURES = ("path", "lch", "wup", "res", "lin", "jcn")
ROOT = "C0000000"
NO_SCORE = -1.0
DEFAULT_CONFIG = {
    "SAB": Filter(True, frozenset(["MSH"])),
    "REL": Filter(True, frozenset(["PAR", "CHD"])),
}
_BOTH_WAYS = {"PAR": ("PAR", "CHD"), "RB": ("RB", "RN"), "mapped_to": ("RB", "RN")}


class Hierarchy:
    """C0000000 is above each source's root, and a parentless concept hangs under its source's."""

    def __init__(self, stored: StoredOntology, config: Mapping[str, Filter] | None) -> None:
        self._stored = stored
        self._keys = {n: row.key for n, row in stored.nodes(range(stored.taxonomy.size)).items()}
        self.graph = nx.DiGraph()  # from child to parent
        if stored.format == "umls":
            self._add_umls(DEFAULT_CONFIG if config is None else config)
        else:
            if config and not config.get("SAB", Filter()).values <= {"MSH"}:
                raise InputError(
                    f"{stored.name} is not UMLS, so it has no such SAB. Run: ontosim build umls"
                )
            parents = stored.taxonomy.parents
            self.graph.add_nodes_from(self._keys.values())
            edges = zip(parents.rows().tolist(), parents.values.tolist(), strict=True)
            self.graph.add_edges_from((self._keys[child], self._keys[up]) for child, up in edges)
            self.graph = self.graph.subgraph(n for n, degree in self.graph.degree if degree).copy()
            self.graph.add_edges_from([(node, ROOT) for node in self._parentless()])
        self.depth: dict[str, int] = {}
        for node in reversed(list(nx.topological_sort(self.graph))):
            self.depth[node] = 1 + max((self.depth[up] for up in self.graph[node]), default=0)

    def _add_umls(self, config: Mapping[str, Filter]) -> None:
        stored = self._stored
        sab, rel, rela = (config.get(key, Filter()) for key in ("SAB", "REL", "RELA"))
        members = defaultdict(list)
        for concept in stored.concepts(range(stored.concept_count)).values():
            for source in concept.sources:
                members[source].append(concept.id)
        edges, dropped = stored.hierarchical_edges(), set(stored.dropped_edges())
        loaded = {
            *members,
            *(
                name
                for edge in edges
                if edge[2] != "mapped_to"
                for name in _BOTH_WAYS.get(edge[2], ())
            ),
        }
        if missing := {name for f in (sab, rel) if f.include for name in f.values} - loaded:
            raise InputError(
                f"The config includes {', '.join(sorted(missing))}, which {stored.name} was built "
                "without. Run 'ontosim build umls' with the same --sab and --rel."
            )
        for child, parent, relation, source, attributes in edges:
            wanted = (
                sab.allows(source) and relation in _BOTH_WAYS and rel.allows(*_BOTH_WAYS[relation])
            )
            if wanted and rela.allows(*attributes.split("|")) and (child, parent) not in dropped:
                self.graph.add_edge(child, parent)
        roots = {
            source: self._root_of(source, cuis)
            for source, cuis in sorted(members.items())
            if sab.allows(source)
        }
        self.graph.add_edges_from(
            (root, ROOT) for root in roots.values() if not self.graph.out_degree(root)
        )
        for source, root in roots.items():
            orphans = [
                cui for cui in members[source] if cui not in self.graph or not self.graph[cui]
            ]
            self.graph.add_edges_from((cui, root) for cui in orphans)
        self.graph.add_edges_from([(node, ROOT) for node in self._parentless()])

    def _root_of(self, source: str, cuis: list[str]) -> str:
        """The concept filed as the source's root, or else the top with the most below it."""
        if filed := self._stored.find_ids([f"V-{source}"]):
            root = self._stored.concept(filed[f"V-{source}"][0]).id
        else:
            own = set(cuis)
            tops = [top for top in self._parentless() if not own.isdisjoint(self.graph.pred[top])]
            root = max(
                tops,
                key=lambda top: len(nx.ancestors(self.graph, top)),
                default=f"{source} {VIRTUAL_ROOT}",
            )
        self.graph.add_node(root)
        return root

    def _parentless(self) -> list[str]:
        return [node for node, parents in self.graph.out_degree if not parents and node != ROOT]

    def nodes_of(self, concept: int) -> list[str]:
        keys = (
            self._keys[node] for node in self._stored.taxonomy.concept_nodes.row(concept).tolist()
        )
        return [key for key in keys if key in self.graph]

    def nodes_by_id(self, values: Mapping[str, float]) -> list[tuple[list[str], float]]:
        found = self._stored.find_ids(values)
        placed = [
            (self.nodes_of(found[id_][0]), value) for id_, value in values.items() if id_ in found
        ]
        if not any(nodes for nodes, _ in placed):
            raise InputError(
                f"No CUI of the IC file is in {self._stored.name}. Check the file and the config."
            )
        return placed

    def above(self, node: str) -> dict[str, int]:
        return nx.single_source_shortest_path_length(self.graph, node)

    def ic_from_probabilities(self, probabilities: Mapping[str, float]) -> dict[str, float]:
        placed = self.nodes_by_id(probabilities)
        return {ROOT: 0.0} | {
            node: -math.log10(p) for nodes, p in placed if p > 0 for node in nodes
        }

    def ic_from_counts(
        self, counts: Mapping[str, float], total: float | None, smooth: bool
    ) -> dict[str, float]:
        totals: dict[str, float] = defaultdict(float, self._below if smooth else {})
        for nodes, count in self.nodes_by_id(counts):
            for ancestor in {up for node in nodes if count for up in self.above(node)}:
                totals[ancestor] += count
        whole = max((total or 0) + smooth * len(self.graph), totals[ROOT])
        return {node: math.log10(whole / count) for node, count in totals.items() if count}

    def intrinsic_ic(self, kind: str) -> dict[str, float]:
        if kind == "seco":
            return {
                node: 1 - math.log(n) / math.log(len(self.graph)) for node, n in self._below.items()
            }
        leaves = Counter(up for node, n in self._below.items() if n == 1 for up in self.above(node))
        return {
            node: math.log10((leaves[ROOT] + 1) / (leaves[node] / len(self.above(node)) + 1))
            for node in self.graph
        }

    @cached_property
    def _below(self) -> Counter[str]:
        return Counter(ancestor for node in self.graph for ancestor in self.above(node))

    @cached_property
    def _greatest_depth_in_edges(self) -> int:
        return max(self.depth.values()) - 1

    def score(self, measure: str, a: str, b: str, ic: Mapping[str, float]) -> float:
        up_a, up_b = self.above(a), self.above(b)
        spans = {node: up_a[node] + up_b[node] for node in up_a.keys() & up_b.keys()}
        edges = min(spans.values())
        if measure == "path":
            return 1 / (edges + 1)
        if measure == "lch":
            return max(math.log(2 * self._greatest_depth_in_edges / (edges + 1)), 0)
        if a == b and measure != "res":
            return 1.0
        if measure == "wup":
            deepest = max(self.depth[node] for node, span in spans.items() if span == edges)
            return 2 * deepest / (2 * deepest + edges + 2)
        shared = max(ic.get(node, 0.0) for node in spans)
        if measure == "res":
            return shared
        if not ic.get(a) or not ic.get(b):
            return NO_SCORE
        distance = ic[a] + ic[b] - 2 * shared
        if measure == "lin":
            return 2 * shared / (ic[a] + ic[b])
        return 1 / distance if distance > 0 else NO_SCORE
