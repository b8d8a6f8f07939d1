"""The definitions of the measures, in plain networkx. Graphs have edges from child to parent."""

import math
from functools import cache

import networkx as nx

JCN_CAP = 1e7


class Reference:
    def __init__(self, graph):
        self.graph = graph = graph.copy()
        roots = [node for node in graph if not graph[node]]
        if len(roots) > 1:
            graph.add_edges_from((root, "virtual") for root in roots)
        self.depth = {}
        for node in reversed(list(nx.topological_sort(graph))):
            self.depth[node] = 1 + max((self.depth[up] for up in graph[node]), default=0)
        self.greatest_depth = max(self.depth.values())
        self.up = cache(lambda node: nx.single_source_shortest_path_length(graph, node))
        self.below = cache(lambda node: {node, *nx.ancestors(graph, node)})

    def seco(self, node):
        return 1 - math.log(len(self.below(node))) / math.log(len(self.graph))

    def sanchez(self, node):
        def leaves(nodes):
            return sum(not self.graph.pred[n] for n in nodes)

        return -math.log(
            (leaves(self.below(node)) / len(self.up(node)) + 1) / (leaves(self.graph) + 1)
        )

    def wang_values(self, node):
        """Edges weigh 0.8, unless they have a `weight`."""
        costs = nx.single_source_dijkstra_path_length(
            self.graph, node, weight=lambda _, __, edge: -math.log(edge.get("weight", 0.8))
        )
        return {up: math.exp(-cost) for up, cost in costs.items() if up != "virtual"}

    def wang(self, a, b):
        x, y = self.wang_values(a), self.wang_values(b)
        return sum(x[c] + y[c] for c in x.keys() & y.keys()) / (sum(x.values()) + sum(y.values()))

    def score(self, measure, a, b, ic=None):
        ic, depth = ic or self.seco, self.depth
        edges = {c: self.up(a)[c] + self.up(b)[c] for c in self.up(a).keys() & self.up(b).keys()}
        length, res = min(edges.values()) + 1, max(map(ic, edges))
        distance = ic(a) + ic(b) - 2 * res
        return {
            "path": 1 / length,
            "rada": 2 * self.greatest_depth - length,
            "lch": -math.log(length / (2 * self.greatest_depth)),
            "wup": max(2 * depth[c] / (2 * depth[c] + edges[c]) for c in edges),
            "res": res,
            "lin": 1 if a == b else 2 * res / (ic(a) + ic(b)),
            "wang": self.wang(a, b),
            "jcn": 1 / distance if distance > 1 / JCN_CAP else JCN_CAP,
        }[measure]
