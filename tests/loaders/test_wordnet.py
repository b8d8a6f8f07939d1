import gzip
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from benchmark_concepts import nltk_wordnet

import ontosim
from tests import samples
from tests.conftest import COMMAND

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.3.dtd">
<LexicalResource><Lexicon id="x" label="Tiny WordNet" version="2025" license="CC0">
<LexicalEntry id="e1"><Lemma writtenForm="animal" partOfSpeech="n"/><Sense id="s1" synset="x-1"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="goose" partOfSpeech="n"/><Form writtenForm="geese"/>
<Sense id="s2" synset="x-2"/></LexicalEntry>
<LexicalEntry id="e3"><Lemma writtenForm="Rex" partOfSpeech="n"/><Sense id="s3" synset="x-3"/></LexicalEntry>
<LexicalEntry id="e4"><Lemma writtenForm="huge" partOfSpeech="s"/><Sense id="s4" synset="x-4"/></LexicalEntry>
<Synset id="x-1" ili="i1" partOfSpeech="n"><SynsetRelation relType="hyponym" target="x-2"/></Synset>
<Synset id="x-2" ili="in" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-1"/></Synset>
<Synset id="x-3" partOfSpeech="n"><SynsetRelation relType="instance_hypernym" target="x-1"/></Synset>
<Synset id="x-4" partOfSpeech="s"/>
</Lexicon></LexicalResource>"""


def senses(wordnet, word):
    return [concept.id for concept in wordnet.resolve([word]).concepts(0)]


def test_words_resolve_to_their_lemmas_senses(small):
    wordnet = small["wordnet"]
    assert senses(wordnet, "mice") == ["mouse.n.01", "mouse.n.02"]
    assert senses(wordnet, "Hounds") == senses(wordnet, "hound.n.01") == ["dog.n.01"]
    assert senses(wordnet, "shown") == senses(wordnet, "showing") == ["show.v.01"]
    assert not wordnet.resolve(["doged"], allow_unknown=True).known[0]  # a verb's ending on a noun


def test_irregular_forms_resolve_where_there_are_no_exception_files(built, tmp_path):
    folder = samples.write_wordnet(tmp_path / "dict")
    for path in folder.glob("*.exc"):
        path.unlink()
    wordnet = built("wordnet", folder)
    assert (senses(wordnet, "mice")[0], senses(wordnet, "shown")) == ("mouse.n.01", ["show.v.01"])


def test_nltk_data_is_found(tmp_path, monkeypatch):
    shutil.make_archive(
        tmp_path / "corpora" / "wordnet", "zip", samples.write_wordnet(tmp_path / "dict")
    )
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    subprocess.run([*COMMAND, "build", "wordnet", "--store", tmp_path / "store"], check=True)
    assert ontosim.open(tmp_path / "store")["wordnet"].similarity("dog", "cat") == 1 / 3


@pytest.mark.parametrize(("cut", "message"), [(15, r"data.noun, line 10"), (None, "disagree")])
def test_a_cut_off_file_is_named(built, tmp_path, cut, message):
    nouns = samples.write_wordnet(tmp_path / "dict") / "data.noun"
    text = nouns.read_text()
    nouns.write_text(text[:-cut] if cut else text[: text.index("00000008")])
    with pytest.raises(ontosim.InputError, match=message):
        built("wordnet", nouns.parent)


@pytest.mark.parametrize("format", ["tar", "gztar", "xztar"])
def test_a_tar_archive(built, stored, tmp_path, format):
    folder = samples.write_wordnet(tmp_path / "dict")
    archive = Path(shutil.make_archive(tmp_path / "WNdb", format, tmp_path, "dict"))
    assert stored("wordnet", archive).describe() == stored("wordnet", folder).describe()
    with pytest.raises(ontosim.InputError, match="input0"):
        built("wordnet", archive.read_bytes()[:300])


def test_glosses_are_definitions_without_their_examples(stored, tmp_path):
    nouns = samples.write_wordnet(tmp_path / "dict") / "data.noun"
    nouns.write_text(nouns.read_text().replace("a gloss", 'a thing; a being; "an example"'))
    assert stored("wordnet", nouns.parent).definitions([0]) == {0: "a thing; a being"}


@pytest.mark.parametrize("members", ["e3 e2", "s3 s2"])
def test_wn_lmf_in_a_tar_is_named_by_its_first_member(built, tmp_path, members):
    text = LMF.replace('synset="x-3"', 'synset="x-2"')
    text = text.replace('<Synset id="x-2"', f'<Synset id="x-2" members="{members}"')
    (tmp_path / "omw").mkdir()
    samples.write(tmp_path / "omw" / "omw-en.xml", text)
    samples.write(tmp_path / "omw" / "LICENSE", "CC0")
    archive = Path(shutil.make_archive(tmp_path / "omw", "xztar", tmp_path, "omw"))
    assert built("wordnet", archive).lookup("geese")[0].name == "Rex"


def test_wn_lmf(built):
    wordnet = built("wordnet", gzip.compress(LMF.encode()))
    assert (wordnet.source, wordnet.version, wordnet.licence) == ("Tiny WordNet", "2025", "CC0")
    assert wordnet.pairs(["geese", "i1", "huge"], ["Rex", "animals", "goose"]).tolist() == [
        1 / 3,
        1,
        0,
    ]


def test_real_wordnet_equals_nltk(built, data, tmp_path, run):
    from nltk.corpus.reader import WordNetICCorpusReader

    theirs, store = nltk_wordnet(data, tmp_path), tmp_path / "built.sqlite"
    built("wordnet", data / "wordnet" / "wordnet.zip")
    run("ic", "brown", data / "wordnet" / "ic-brown.dat.gz", "--in", "built", "--store", store)
    ours = ontosim.open(store)["built"]
    packed = (data / "wordnet" / "ic-brown.dat.gz").read_bytes()
    samples.write(tmp_path / "ic-brown.dat", gzip.decompress(packed))
    brown = WordNetICCorpusReader(str(tmp_path), r".*\.dat").ic("ic-brown.dat")

    nouns, chance = list(theirs.all_synsets("n")), random.Random(0)
    counted = [synset for synset in nouns if brown["n"][synset.offset()] > 0]
    for measure, pool in (("path", nouns), ("res", counted), ("lin", counted), ("jcn", counted)):
        pairs = [chance.sample(pool, 2) for _ in range(2000)]
        extra = () if measure == "path" else (brown,)
        expected = [getattr(a, f"{measure}_similarity")(b, *extra) for a, b in pairs]
        names = ([synset.name() for synset in side] for side in zip(*pairs, strict=True))
        assert ours.pairs(*names, measure, ic="brown") == pytest.approx(expected, abs=1e-9)
    zeros = [synset.name() for synset in nouns if brown["n"][synset.offset()] == 0][:300]
    assert ours.matrix(zeros, zeros, "lin", ic="brown").max() == 1
    assert ours.matrix(zeros, zeros, "jcn", ic="brown").min() > 0
    assert ours.resolve([synset.name() for synset in theirs.all_synsets("v")]).known.all()

    samples.write(tmp_path / "cut.dat", gzip.decompress(packed).partition(b"\n5000")[0])
    assert "cut off" in run.fails(
        "ic", "cut", tmp_path / "cut.dat", "--in", "built", "--store", store
    )
