import tracemalloc

import numpy as np

from tests import samples

IDS = [row[0] for row in samples.DESCRIPTORS]


def test_the_rows_are_the_matrix_but_are_never_all_held(small):
    mesh = small["mesh"]
    terms = mesh.resolve([*IDS, "nothing"] * 400, allow_unknown=True)
    expected = mesh.matrix(terms[:25], terms, "lin")
    tracemalloc.start()
    for position, row in enumerate(mesh.matrix_rows(terms, terms, "lin")):
        if position % 97 == 0:
            assert np.array_equal(row, expected[position % 25], equal_nan=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert position == len(terms) - 1 and peak < 8 * len(terms) ** 2 / 10


def test_streamed_json_is_one_object_with_null_for_no_score(run, tmp_path):
    file = samples.write(tmp_path / "terms.txt", "stroke\nD900099\nNaN stroke x\n")
    printed = run.json("matrix", "--file", file, "--in", "mesh", "--exact")
    assert printed["unknown"] == printed["terms"][1:] == ["D900099", "NaN stroke x"]
    assert printed["scores"] == [[1, None, None], [None] * 3, [None] * 3]
