"""Flags, configs and files, on a graph that gives the values of the program's own tests."""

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


def score(lines):
    (line,) = lines
    return line.partition("<>")[0]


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
        rrf.atom(SKULL, "OMIM", "PT", "1", "cranium", "S|PF|Y"),
        rrf.atom(SKULL, "MSH", "ET", "D1", "skull_cap", "S|PF|Y"),
        rrf.atom(rrf.OMIM_ROOT, "SRC", "RHT", "V-OMIM", "OMIM"),
        rrf.atom(rrf.OMIM_HEADING, "OMIM", "HT", "2", "heading"),
        rrf.atom(rrf.OMIM_FINDING, "OMIM", "PT", "3", "finding"),
    ]
    edges = [
        rrf.link(CUIS[low], CUIS[up], attribute="inverse_isa" * (low != "connective"))
        for names in CHAINS
        for up, low in pairwise(names)
    ]
    samples.write(tmp_path / "MRCONSO.RRF", "".join(names))
    edges += [
        rrf.link(HAND, SKULL, relation="RB"),
        rrf.link(CUIS["anatomy"], CUIS["limbs"], relation="RB"),  # with PAR, it closes a cycle
        rrf.link(rrf.OMIM_FINDING, rrf.OMIM_HEADING, "OMIM"),
    ]
    samples.write(tmp_path / "MRREL.RRF", "".join(edges))
    files = tmp_path / "MRCONSO.RRF", tmp_path / "MRREL.RRF"
    ontosim.build("umls", *files, store=tmp_path / "store", sab=["MSH", "OMIM"], rel=["PAR", "RB"])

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


def test_each_pair_of_senses_gets_its_own_score(perl):
    assert perl("HAND", "skull", "--allsenses", "--precision", 2) == [
        f"0.11<>HAND({HAND})<>skull({SKULL})",
        f"-1.00<>HAND({CUIS['palm']})<>skull({SKULL})",  # palm is on no edge
    ]


def test_a_name_counts_only_as_written_in_the_sources_of_the_config(perl):
    for name in ("cranium", "skull cap", "MeSH"):
        assert perl(name, SKULL) == [f"-1.0000<>{name}<>{SKULL}"]
    assert perl("cranium", SKULL, config="SAB :: include MSH, OMIM") == [
        f"1.0000<>cranium({SKULL})<>skull({SKULL})"
    ]


def test_sources_meet_at_the_root_of_umls(perl):
    # finding, heading, OMIM, C0000000, MeSH, descriptors
    for sources in ("UMLS_ALL", "MSH, OMIM"):
        assert score(perl("finding", "descriptors", config=f"SAB :: include {sources}")) == "0.1667"
    assert score(perl("finding", "descriptors", config="SAB :: exclude OMIM")) == "-1.0000"


def test_the_config_chooses_edges(perl, run, tmp_path):
    assert score(perl(HAND, SKULL, config="REL :: include PAR, CHD, RB, RN")) == "0.5000"
    assert score(perl(HAND, SKULL, config="REL :: exclude RB, RN")) == "0.1111"
    # connective loses its parent, and hangs under MeSH.
    isa = "RELA :: include isa, inverse_isa"
    assert score(perl("tissues", "connective", config=isa)) == "0.1667"
    refusals = {
        "SAB :: include FMA": "built without",
        "REL :: include RO": "makes no hierarchy",
        "RELA :: include part_of": "chooses no link",
    }
    for line, message in refusals.items():
        config = samples.write(tmp_path / "other", line)
        arguments = "a", "b", "--config", config, "--store", tmp_path / "store"
        assert message in run.fails("umls-similarity", *arguments)


@pytest.mark.parametrize("relations", ["RB, RN", "PAR, CHD, RB, RN"])
def test_an_edge_that_the_store_dropped_from_a_cycle_still_counts(perl, relations):
    assert score(perl("anatomy", "limbs", config=f"REL :: include {relations}")) == "0.5000"


def test_the_deepest_leaf_is_at_no_distance_from_itself_in_nam(perl):
    arguments = "--measure", "nam", "level 20", "level 20"
    assert score(perl(*arguments)) == "-1.0000"
    assert score(perl(*arguments, "--original")) == "0.0000"


def test_flags_are_read_as_perl_reads_them(perl):
    expected = [f"0.50<>{HAND}(hand)<>{SKULL}(skull)"]
    assert perl("-measure", "wup", "-prec=2", HAND, SKULL) == expected
    assert perl("--Meas=wup", HAND, "--pr", 2, SKULL) == expected
    ignored = "-debug", "--verbose", "--info", "-debugpath", "log", "-user", "me", "-pass", "-x"
    assert perl(*ignored, "-me", "wup", "-precision", 2, HAND, SKULL) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-m", "wup"], "--measure or --matrix"),
        (["--measure", "lesk", "--stoplist", "words"], "--measure related"),
        (["--measure", "vector"], "--measure related"),
        (["--measure", "closeness"], "Choose from: path"),
        (["--smooth"], "--smooth goes with --icfrequency"),
    ],
)
def test_refusals_name_the_fix(run, arguments, message):
    assert message in run.fails("umls-similarity", *arguments, "hand", "skull")


def test_the_missing_default_ic_file_is_named(run):
    arguments = "umls-similarity", "--measure", "lin", "stroke", "hypotension"
    default, seco = run(*arguments), run(*arguments, "--intrinsic", "seco")
    assert default.stdout == seco.stdout
    assert "default IC file" in default.stderr and not seco.stderr


def test_a_bad_line_stops_the_run_before_any_score(run, tmp_path):
    infile = samples.write(tmp_path / "pairs", "stroke<>face\nstroke,face\n")
    assert "line 2: expected term<>term" in run.fails("umls-similarity", "--infile", infile)


def test_without_umls_mesh_is_scored_over_its_tree(run, small):
    expected = small["mesh"].similarity("stroke", "hypotension", measure="path")
    printed = run("umls-similarity", "--infile", "-", input="MESH:D900009<>hypotension\n").stdout
    assert printed == f"{expected:.4f}<>MESH:D900009(D900009)<>hypotension(D900011)\n"


def test_a_sources_code_stands_for_its_cui(perl):
    code = f"D9{SKULL[-5:]}"
    assert perl("hand", code) == [f"0.1111<>hand({HAND})<>{code}({SKULL})"]
