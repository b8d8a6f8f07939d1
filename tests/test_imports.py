import graphlib

import pytest

PACKAGES = ("ontosim", "ontology_store", "loaders", "measures", "concept_mapper")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count too."""
    grimp = pytest.importorskip("grimp", reason="needs the dev extra")
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "ontosim.store" in imports["ontosim.api"]
    graphlib.TopologicalSorter(imports).prepare()
