from hypothesis import given
from hypothesis import strategies as st

from ontosim.concepts.id_index import IdIndex

TEXT = st.text("ab:0é\0", max_size=18)


@given(st.lists(TEXT.filter(bool), min_size=1, max_size=40, unique=True), st.lists(TEXT))
def test_it_never_finds_what_a_dictionary_would_not(ids, others):
    terms = [*ids, *others, *(id_ + "0" for id_ in ids), None, float("nan")]
    for term, number in zip(terms, IdIndex(ids).find(terms), strict=True):
        assert number == -1 or ids[number] == term


def test_it_finds_every_id_of_a_usual_length():
    ids = [f"{prefix}:{n}" for prefix in ("HP", "NCBITaxon") for n in range(0, 90_000, 7)]
    index = IdIndex([*ids, "x" * 40])
    assert index.find(ids).tolist() == list(range(len(ids)))
    assert index.find(["", "HP:1", "hp:7", "x" * 32]).tolist() == [-1] * 4
