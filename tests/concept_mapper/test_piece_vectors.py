"""The table of word-piece vectors: its splitting, its four bits a value, and what ships."""

import numpy as np
import pytest

from concept_mapper.text.piece_vectors import PieceVectors
from concept_mapper.text.word_pieces import WordPieces, plain_words
from ontology_store.errors import OntosimError

PIECES = ["hepato", "carcinoma", "##s", "bcl", "2", "p53", "beta", "car", "##t"]


@pytest.fixture(scope="module")
def shipped():
    return PieceVectors.load()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hepatocarcinomas", "hepato carcinoma ##s"),
        ("BCL2 Bcl-2", "bcl 2 bcl 2"),
        ("p53, β", "p53 beta"),
        ("cart carcar", "car ##t car"),  # a short word continues no other
        ("肝 ...", ""),
    ],
)
def test_words_split_into_their_longest_pieces(text, expected):
    numbers = [n for word in plain_words(text) for n in WordPieces(PIECES).split(word)]
    assert [PIECES[n] for n in numbers] == expected.split()


def test_a_saved_table_gives_nearly_the_sums_of_its_rows(tmp_path):
    pieces = [f"w{n}" for n in range(200)]
    chance = np.random.default_rng(0)
    table = chance.normal(size=(200, 64)) * np.linspace(3, 1, 64) * chance.uniform(0.1, 2, (200, 1))
    PieceVectors.from_table(pieces, table).save(path := tmp_path / "table")
    found = PieceVectors.load(path).sums(["w3 w7 w3", "w100", "?"])
    for row, expected in zip(found, [2 * table[3] + table[7], table[100]], strict=False):
        assert np.linalg.norm(row - expected) < 0.15 * np.linalg.norm(expected)
    assert not found[2].any()
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(OntosimError, match="Reinstall"):
        PieceVectors.load(path)


def test_a_vector_does_not_depend_on_the_other_texts(shipped):
    texts = ["renal failure", "", "metformin 500 mg " * 400, "liver failure", "\ud800"]
    alone = np.concatenate([shipped.embed([text]) for text in texts])
    assert np.array_equal(shipped.embed(texts), alone)
    assert np.linalg.norm(alone, axis=1) == pytest.approx([1, 0, 1, 1, 0], abs=1e-6)
    assert shipped.embed([]).shape == (0, shipped.dimensions)


@pytest.mark.parametrize(
    ("term", "synonym", "lookalike"),
    [
        ("kidney failure", "renal insufficiency", "heart failure"),
        ("Tylenol", "acetaminophen", "atenolol"),
        ("high blood pressure", "hypertension", "high blood sugar"),
    ],
)
def test_the_shipped_table_puts_meaning_before_spelling(shipped, term, synonym, lookalike):
    vectors = shipped.embed([term, synonym, lookalike])
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]
