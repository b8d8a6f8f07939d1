"""Against the rules of tests/fixtures/umls_similarity/README.md, applied by listing every path."""

import random
from itertools import product
from math import log, log2, log10

import mesh_as_rrf as rrf
import networkx as nx
import pytest

import ontosim
from tests import samples

TOP, SOURCE_ROOT, OUTSIDE = "C0000000", "C8000000", "C8000001"


class Rules:
    def __init__(self, edges, counts):
        graph = self.graph = nx.DiGraph(edges)
        self.hung = [node for node in graph if not graph[node]]
        graph.add_edges_from([(SOURCE_ROOT, TOP), *((node, SOURCE_ROOT) for node in self.hung)])
        self.ways = {node: list(nx.all_simple_paths(graph, node, TOP)) for node in graph}
        self.above = {node: set().union(*ways) for node, ways in self.ways.items()}
        self.counts = counts

    def below(self, node):
        return [other for other in self.graph if node in self.above[other]]

    def frequency(self, node):
        return sum(self.counts.get(other, 0) for other in self.below(node))

    def ic(self, node, kind):
        if kind == "seco":
            return 1 - log(len(self.graph.pred[node]) + 1) / log(len(self.graph))
        if kind == "sanchez":
            leaves = {other for other in self.graph if not self.graph.pred[other]}
            own = len(leaves.intersection(self.below(node)) - {node})
            return -log2((own / len(self.above[node]) + 1) / (len(leaves) + 1))
        frequency = self.frequency(node)
        return frequency and -log10(frequency / sum(self.counts.values()))

    def scores(self, a, b, kind):
        """Of two different concepts inside the graph."""
        turns = [
            (up.index(node) + 1, down.index(node) + 1, node)
            for up, down in product(self.ways[a], self.ways[b])
            for node in set(up) & set(down)
        ]
        length = min(up + down - 1 for up, down, _ in turns)
        turns = [turn for turn in turns if turn[0] + turn[1] - 1 == length]
        depths = {node: list(map(len, self.ways[node])) for *_, node in turns}
        up, down, deepest = min(turns, key=lambda turn: (-max(depths[turn[2]]), turn[2]))
        k, j = max(depths[deepest]), min(map(min, depths.values()))
        nam_j = 1 if depths.keys() & {SOURCE_ROOT, *self.hung} else j
        depth = nx.dag_longest_path_length(self.graph)
        overlap = len(self.above[a] & self.above[b]) / len(self.above[a] | self.above[b])
        walks = dict(nx.shortest_path_length(self.graph.to_undirected()))
        walk = 2 + min(walks[p][y] for x, y in ((a, b), (b, a)) for p in self.graph[x])
        subsumer = max(depths, key=lambda node: self.ic(node, kind))
        x, y, shared = (self.ic(node, kind) for node in (a, b, subsumer))
        scores = {
            "path": 1 / length,
            "upath": 1 / walk,
            "lch": -log(length / (2 * depth)),
            "wup": 2 * k / (2 * k + length + 1),
            "pks": j / (j + length + 1),
            "zhong": (2**-up + 2**-down) / 2,
            "nam": 1 / log2(length * (depth - nam_j) + 2),
            "cmatch": overlap,
            "batet": 1 - overlap,
            "sanchez": -log2(1 - overlap),
            "res": shared or -1,
            **dict.fromkeys(["lin", "faith", "jcn"], -1),
        }
        if x and y and shared:
            scores |= {"lin": 2 * shared / (x + y), "faith": shared / (x + y - shared)}
            if x + y > 2 * shared:
                scores["jcn"] = 1 / (x + y - 2 * shared)
            elif kind == "counts":
                scores["jcn"] = 1 / -log(1 - 0.01 / self.frequency(subsumer))
        return scores


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(["counts", "seco", "sanchez"] * 2)))
def test_every_measure(run, tmp_path, seed, kind):
    chance = random.Random(seed)
    cuis = [rrf.cui(n) for n in chance.sample(range(99), 16)]
    edges = [
        (cuis[n], parent)
        for n in range(2, len(cuis))
        for parent in chance.sample(cuis[max(n - 6, 0) : n], chance.choice([1, 1, 2]))
    ]
    counts = {cui: chance.choice([0, 0, 3, 10]) for cui in cuis} | {OUTSIDE: 7}
    names = [rrf.atom(cui, "MSH", "MH", f"D{cui[1:]}", f"the {cui}") for cui in counts]
    files = {
        "MRCONSO.RRF": names,
        "MRREL.RRF": [rrf.link(*edge) for edge in edges],
        "MRSAB.RRF": [rrf.source_row("MSH", "MSH2099", "Y", SOURCE_ROOT)],
        "counts": [f"{cui}<>{count}\n" for cui, count in counts.items()],
    }
    rules = Rules(edges, counts)
    pairs = [chance.sample(sorted(set(rules.graph) - {TOP}), 2) for _ in range(60)]
    files["pairs"] = [f"{a}<>{b}\n" for a, b in pairs]
    for name, rows in files.items():
        samples.write(tmp_path / name, "".join(rows))
    ontosim.build("umls", tmp_path, store=tmp_path / "store", sab="MSH")

    ic = ["--icfrequency", tmp_path / "counts"] if kind == "counts" else ["--intrinsic", kind]
    flags = *ic, "--infile", tmp_path / "pairs", "--store", tmp_path / "store", "--precision", 9
    expected = [rules.scores(a, b, kind) for a, b in pairs]
    for measure in expected[0]:
        lines = run("umls-similarity", "--measure", measure, *flags).stdout.splitlines()
        printed = [float(line.partition("<>")[0]) for line in lines]
        assert printed == pytest.approx([scores[measure] for scores in expected]), measure
