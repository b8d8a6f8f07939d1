"""Whatever is done to a file, a parser that we wrote either reads it or refuses it clearly."""

import contextlib
import gzip
import io
import json
import zipfile

import mesh_as_rrf as rrf
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontosim
from loaders import corpus
from loaders.files import File
from loaders.wordnet import ic_file
from ontosim.tables.columns import read_rated, read_sets
from ontosim.tables.reader import Layout, read_table
from ontosim.umls_similarity.files import read_config, read_counts
from tests import samples
from tests.loaders.test_mesh import ASCII, TREES
from tests.loaders.test_obo import GRAPH, UNTIDY
from tests.loaders.test_wordnet import LMF

NOISE = st.sampled_from(
    [b"", b"\n", b'"', b"|", b"\t", b"<", b"\\", b"{", b":", b" ", b"\0", b"\xff", b"9", b","]
)
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 7, 10**6]), NOISE), min_size=1, max_size=3
)


def damaged(content, edits):
    content = content if isinstance(content, bytes) else content.encode()
    for share, removed, inserted in edits:
        at = int(len(content) * share)
        content = content[:at] + inserted + content[at + removed :]
    return content


@contextlib.contextmanager
def read_or_refused():
    try:
        yield
    except ontosim.OntosimError as error:
        assert "\n" not in str(error)


def zipped(text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.obo", text)
    return packed.getvalue()


ONTOLOGIES = {
    "xml": ("mesh", samples.mesh_xml()),
    "ascii": ("mesh", ASCII),
    "mtrees": ("mesh", TREES),
    "obo": ("obo", UNTIDY),
    "json": ("obo", json.dumps({"graphs": [GRAPH]})),
    "gzip": ("obo", gzip.compress(UNTIDY.encode(), mtime=0)),
    "zip": ("obo", zipped(UNTIDY)),
    "lmf": ("wordnet", LMF),
}


@pytest.mark.parametrize("name", ONTOLOGIES)
@given(edits=EDITS)
def test_ontology_files(built, name, edits):
    format, content = ONTOLOGIES[name]
    with read_or_refused():
        assert len(built(format, damaged(content, edits)).to_networkx())


@pytest.mark.parametrize(
    "name", ["MRCONSO.RRF", "MRREL.RRF", "MRSAB.RRF", "data.noun", "index.verb", "verb.exc"]
)
@given(edits=EDITS)
def test_files_of_a_folder(built, tmp_path_factory, name, edits):
    folder, is_umls = tmp_path_factory.mktemp("release") / "files", name.endswith("RRF")
    if is_umls:
        rrf.write_release([rrf.Descriptor(*row) for row in samples.DESCRIPTORS], folder)
    else:
        samples.write_wordnet(folder)
    samples.write(folder / name, damaged((folder / name).read_bytes(), edits))
    with read_or_refused():
        assert len(built("umls" if is_umls else "wordnet", folder).to_networkx())


def rated(path):
    return read_rated(read_table(File.at(path), Layout()), (), None, None).pairs


OTHERS = {
    "csv": (rated, 'term1,term2,score\n"a, b",c,"1,5"\nd,"e ""f""",2\n'),
    "tsv": (rated, 'title\nterm1\tterm2\tscore\n"a" b\tc\t1.5\nd\te\t2\n'),
    "jsonl": (rated, '{"term1": "a", "term2": "b", "score": 1}\n' * 3),
    "sets": (
        lambda path: read_sets(read_table(File.at(path), Layout(), "sets"), ()),
        "p1\ta;b\np2\tc\td\n",
    ),
    "ic": (lambda path: ic_file.read(File.at(path)), "wnver::x\n1740n 19 ROOT\n1930n 8.5\n"),
    "corpus": (
        lambda path: list(corpus.paragraphs([path])),
        "<article><p>Some <i>text</i>.</p></article>",
    ),
    "config": (read_config, "SAB :: include MSH\nREL :: include PAR, CHD\n"),
    "counts": (read_counts, "SAB :: include MSH\nN :: 12\nC9000001<>3\nC9000002<>9\n"),
}


@pytest.mark.parametrize("name", OTHERS)
@given(edits=EDITS)
def test_other_files(tmp_path, name, edits):
    read, content = OTHERS[name]
    assert read(samples.write(tmp_path / "input", content))
    with read_or_refused():
        read(samples.write(tmp_path / "input", damaged(content, edits)))
