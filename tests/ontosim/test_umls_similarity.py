"""Against the values that UMLS::Similarity 1.45's own tests expect for hand and skull."""

import math
from itertools import chain, pairwise

import mesh_as_rrf as rrf
import pytest

import ontosim
from tests import samples

CHAINS = [
    ["MeSH", "descriptors", "topical", "anatomy", "body regions", "limbs", "upper limbs", "hand"],
    ["anatomy", "musculoskeletal", "skeleton", "bones", "skull"],
    ["anatomy", "tissues", "connective", "bones"],
    ["MeSH", *(f"level {n}" for n in range(2, 21))],  # 20 edges below C0000000
]
CUIS = {
    name: rrf.cui(n) for n, name in enumerate(dict.fromkeys([*chain(*CHAINS), "orphan", "palm"]))
}
PROBABILITIES = {
    "anatomy": 0.116646778042959,
    "hand": 0.0113365155131265,
    "skull": "2.98329355608592e-3",
}
HAND, SKULL = CUIS["hand"], CUIS["skull"]


@pytest.fixture
def perl(run, tmp_path):
    names = [
        rrf.atom(cui, "MSH", "MH", f"D9{cui[-5:]}", name)
        for name, cui in CUIS.items()
        if name != "MeSH"
    ]
    names += [
        rrf.atom(CUIS["MeSH"], "SRC", "RHT", "V-MSH", "MeSH"),
        rrf.atom(CUIS["palm"], "MSH", "ET", "D1", "hand", "S|PF|Y"),
    ]
    edges = [
        rrf.link(CUIS[low], CUIS[up], attribute="inverse_isa" * (low != "connective"))
        for names in CHAINS
        for up, low in pairwise(names)
    ]
    samples.write(tmp_path / "MRCONSO.RRF", "".join(names))
    samples.write(tmp_path / "MRREL.RRF", "".join([*edges, rrf.link(HAND, SKULL, relation="RB")]))
    files = tmp_path / "MRCONSO.RRF", tmp_path / "MRREL.RRF"
    ontosim.build("umls", *files, store=tmp_path / "store", sab=["MSH"], rel=["PAR", "RB"])

    def call(*arguments, **contents):
        flags = [
            part
            for flag, text in contents.items()
            for part in (f"--{flag}", samples.write(tmp_path / flag, text))
        ]
        return run(
            "umls-similarity", *arguments, *flags, "--store", tmp_path / "store"
        ).stdout.splitlines()

    return call


@pytest.mark.parametrize(
    ("measure", "value"),
    [
        ("path", "0.1111"),
        ("lch", "1.4917"),
        ("wup", "0.5000"),
        ("res", "0.9331"),
        ("lin", "0.4174"),
        ("jcn", "0.3839"),
    ],
)
def test_hand_and_skull(perl, measure, value):
    config = "SAB :: include MSH\r\nREL :: include PAR, CHD\r\n"
    propagation = (
        "SMOOTH: 0\n"
        + config
        + "".join(f"{CUIS[name]}<>{p}\n" for name, p in PROBABILITIES.items())
    )
    printed = perl("--measure", measure, HAND, SKULL, config=config, icpropagation=propagation)
    assert printed == [f"{value}<>{HAND}(hand)<>{SKULL}(skull)"]


def test_infile_senses_and_unknown_terms(perl):
    assert perl("--username", "me", infile="limbs<>skull\nlimbs<>qqq\n") == [
        f"0.1429<>limbs({CUIS['limbs']})<>skull({SKULL})",
        "-1.0000<>limbs<>qqq",
    ]
    # palm has no parent, so it hangs under MeSH.
    assert perl("hand", "orphan", "--allsenses", "--precision", 2) == [
        f"0.33<>hand({CUIS['palm']})<>orphan({CUIS['orphan']})",
        f"0.11<>hand({HAND})<>orphan({CUIS['orphan']})",
    ]
    assert perl("--matrix", infile="bones\nskull\n") == [
        "\tbones\tskull",
        "bones\t1.0000\t0.5000",
        "skull\t0.5000\t1.0000",
    ]


def test_the_config_chooses_edges(perl, run, tmp_path):
    assert perl(HAND, SKULL, config="REL :: include PAR, CHD, RB, RN")[0][:6] == "0.5000"
    assert (
        perl("tissues", "connective", config="RELA :: include isa, inverse_isa")[0][:6] == "0.1667"
    )
    assert perl(HAND, SKULL, config="REL :: exclude RB, RN")[0][:6] == "0.1111"
    config = samples.write(tmp_path / "other", "SAB :: include FMA")
    assert "includes FMA" in run.fails(
        "umls-similarity", "a", "b", "--config", config, "--store", tmp_path / "store"
    )


def test_ic_from_frequencies_and_from_the_hierarchy(perl):
    counts = f"SAB :: include MSH\nN :: 100\n{HAND}<>4\n{SKULL}<>6\n"
    nodes = len(CUIS) + 1  # 11 of them are anatomy or lie under it
    assert perl("--measure", "res", HAND, SKULL, icfrequency=counts)[0][:6] == "1.0000"
    smoothed = perl("--measure", "res", "--smooth", HAND, SKULL, icfrequency=counts)[0][:6]
    assert smoothed == f"{-math.log10((10 + 11) / (100 + nodes)):.4f}"
    assert (
        perl("--measure", "res", "--intrinsic", "seco", HAND, SKULL)[0][:6]
        == f"{1 - math.log(11) / math.log(nodes):.4f}"
    )
    assert perl("--measure", "lin", HAND, "orphan", icfrequency=counts)[0][:7] == "-1.0000"
