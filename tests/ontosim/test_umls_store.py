"""The main jobs on a store that has UMLS and WordNet, and no starter set."""

import mesh_as_rrf as rrf
import pytest

import ontosim
from tests import samples

STROKE, ASPIRIN = rrf.cui(9), rrf.cui(18)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("umls")
    rrf.write_release([rrf.Descriptor(*row) for row in samples.DESCRIPTORS], folder / "META")
    # Invented names, which only this UMLS can give a meaning.
    with (folder / "META" / "MRCONSO.RRF").open("a", encoding="utf-8") as file:
        file.write(rrf.atom(ASPIRIN, "RXNORM", "BN", "1191", "Zorvexal", "S|PF|Y"))
        file.write(rrf.atom(STROKE, "MSH", "ET", "D900010", "Quillamy", "S|PF|Y"))
    ontosim.build("umls", folder / "META", store=folder / "store", sab="MSH,RXNORM")
    ontosim.build("wordnet", samples.write_wordnet(folder / "dict"), store=folder / "store")
    with ontosim.open(folder / "store") as opened:
        yield opened


@pytest.mark.parametrize("method", ["fast", "best"])
def test_the_default_methods_use_its_synonyms(store, method, request):
    if method == "best":
        request.getfixturevalue("starter_path")  # set only where the encoder may be downloaded
    pairs = [("She takes aspirin.", f"She takes {name}.") for name in ("Zorvexal", "Quillamy")]
    synonym, other = store.scorer(method).score(pairs)
    assert synonym > other + 0.5


def test_names_and_codes_map_to_cuis(store):
    mapped = store.map(["zorvexal 500 mg", "rxnorm:1191", "MESH:D900010"])
    assert [mapping.candidates[0].id for mapping in mapped] == [ASPIRIN, ASPIRIN, STROKE]


def test_the_graph_queries_and_related_take_its_names(store):
    pytest.importorskip("onnxruntime", reason="it has no wheel for Python 3.15")
    umls = store["umls"]
    assert umls.is_a("Quillamy", "Vascular Diseases")
    assert not umls.is_a("RXNORM:1191", "Vascular Diseases")
    near, far = (
        umls.similarity("Quillamy", t, measure="related") for t in ("Hemorrhage", "Retina")
    )
    assert near > far
