"""Which header, columns and encoding are taken, and when the user is asked."""

import io
import json
from pathlib import Path

import pytest

import ontosim
from loaders.files import BLOCK_BYTES, File
from loaders.text import lines
from ontosim.tables.columns import list_column, pair_columns, read_sets
from ontosim.tables.reader import Layout, read_table
from ontosim.tables.table import LayoutError

CASES = Path(__file__).parents[2] / "fixtures" / "tables"
TERMS = "heart attack\tstroke\nasthma\tpneumonia\ngout\tobesity\n"
SENTENCES = "He has a bad cough.\tShe has a fever.\nIt was a dry day.\tNo rain fell that day.\n"


def in_memory(content, name="table"):
    content = content if isinstance(content, bytes) else content.encode()
    return File(name, name, len(content), lambda: io.BytesIO(content))


def taken(file, kind, **layout):
    table = read_table(file, Layout(**layout))
    return [table.header[column] for column in pair_columns(table, (), kind)], table


# Each file, what it holds, the columns meant, and its number of rows.
AS_MEANT = [
    ("ids_sent.csv", "sentences", ["Statement 1", "Statement 2"], 5),
    ("ids_terms.csv", "terms", ["Diagnosis 1", "Diagnosis 2"], 2),
    ("src_sent.csv", "sentences", ["Abstract A", "Abstract B"], 5),
    ("sent_own.csv", "sentences", ["Original text", "Rewritten text"], 5),
    ("terms_own.csv", "terms", ["Diagnosis", "Comparator"], 6),
    ("terms_own_notitle.csv", "terms", ["Disease", "Symptom"], 6),
    ("note.xlsx", "terms", ["Term 1", "Term 2"], 3),
]


@pytest.mark.parametrize(("name", "kind", "names", "size"), AS_MEANT)
def test_the_columns_meant_are_taken_and_named(name, kind, names, size):
    if name.endswith(".xlsx"):
        pytest.importorskip("openpyxl", reason="needs the xlsx extra")
    found, table = taken(File.at(CASES / name), kind)
    assert (found, table.size) == (names, size)
    assert f"for the header, {names[0]!r} and {names[1]!r} for the {kind}" in table.notices[-1]


@pytest.mark.parametrize(
    ("first", "body"),
    [
        ("Drug\tIndication", TERMS),
        ("drug_name\tcondition", TERMS),
        ("Befund 1\tBefund 2", TERMS),
        ("Vorher\tNachher", SENTENCES),
        ("Note at admission\tNote at discharge", SENTENCES),
    ],
)
def test_a_header_in_the_users_own_words(first, body):
    assert taken(in_memory(f"{first}\n{body}"), "terms")[0] == first.split("\t")


@pytest.mark.parametrize(
    "first",
    ["hepatitis A\thepatitis B", "BRCA1\tBRCA2", "Fever\tcough", "disease\tasthma", "x y\t"],
)
def test_a_first_pair_is_no_header(first):
    names, table = taken(in_memory(f"{first}\n{TERMS}"), "terms")
    assert (names, table.size) == (["column1", "column2"], 4)
    assert "no header" in table.notices[0]


@pytest.mark.parametrize("first", ["disease\tsymptom", "Links\tRechts", "word\tasthma"])
def test_a_line_that_may_be_a_header_is_asked_about(first):
    file = in_memory(f"{first}\n{TERMS}")
    with pytest.raises(LayoutError, match=r"line 1 .* may be a header.*--no-header"):
        read_table(file, Layout())
    assert [taken(file, "terms", header=said)[1].size for said in (True, False)] == [3, 4]


@pytest.mark.parametrize(
    "content",
    [
        "Values,,\nNr,Diagnosis,Comparator\n1,gout,asthma\n",
        "Study:,Pilot\nDiagnosis,Comparator\ngout,asthma\n",
        "```csv\nDiagnosis,Comparator\ngout,asthma\n```\n",
        "Diagnosis,Comparator,Remarks\ngout,asthma,checked\n",
    ],
)
def test_what_surrounds_a_table_is_passed_over(content):
    names, table = taken(in_memory(content), "terms")
    assert (names, table.size) == (["Diagnosis", "Comparator"], 1)


def test_a_numbered_list_is_no_list_of_pairs():
    with pytest.raises(LayoutError, match="--columns"):
        taken(in_memory("Nr,Diagnosis\n1,gout\n"), "terms")


def test_columns_that_may_be_either_are_asked_about():
    file = in_memory("Source,Target,Disease,Symptom\npubmed,trial,asthma,cough\n")
    with pytest.raises(LayoutError, match="--columns"):
        taken(file, "terms")


def test_ids_of_concepts_are_terms_and_other_ids_are_not():
    header = "ID 1,Diagnosis 1,ID 2,Diagnosis 2\n"
    assert taken(in_memory(header + "D001249,a,HP:0001250,b\n"), "terms")[0] == ["ID 1", "ID 2"]
    assert taken(in_memory(header + "P0001,a,P0002,b\n"), "terms")[0][0] == "Diagnosis 1"


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", "Diagnosis\nasthma\ngout\n", ["asthma", "gout"]),
        ("input", "MRN\tProblem\nA17\tasthma\n", ["asthma"]),
        ("a.csv", "gout\nno\nasthma\n", ["gout", "no", "asthma"]),
        ("a.txt", "disease\nasthma\n", ["disease", "asthma"]),
        (
            "a.csv",
            "MRN,Date,Problem\nA17,2026-01-02,asthma\nB2,2026-01-03,gout\n",
            ["asthma", "gout"],
        ),
        ("a.csv", "Ward 3;\nCode;Diagnosis\nX1;asthma\nX2;gout\n", ["asthma", "gout"]),
    ],
)
def test_the_column_of_a_list(name, content, texts):
    table = read_table(in_memory(content, name), Layout(), "list")
    column = list_column(table, ())
    assert [cells[column] for _, cells in table.rows()] == texts


@pytest.mark.parametrize(
    "content",
    ["p1,f;g\np2,c;d;e\n", "p1;f;g\np2;c;d;e\n", "p1, f, g\np2, c, d, e\n", "p1;f|g\np2;c|d|e"],
)
def test_the_delimiter_of_sets(content):
    table = read_table(in_memory(content), Layout(), "sets")
    assert read_sets(table, ()) == {"p1": ["f", "g"], "p2": ["c", "d", "e"]}


def test_two_delimiters_that_fit_alike_are_asked_about():
    with pytest.raises(LayoutError, match="--delimiter"):
        read_table(in_memory("a,b;c\nd,e;f\n"), Layout())
    table = read_table(in_memory("a, b;c;1,5\nd, e;f;2,5\n"), Layout())
    assert table.sample[0] == ["a, b", "c", "1,5"]


@pytest.mark.parametrize("text", ["x\t½\t€\n", "a<–>b°C\n", "=1+1\t@x\t-2\n", "“x”\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_short_and_odd_text_in_every_encoding(text, encoding):
    assert list(lines(in_memory(text.encode(encoding)))) == [(1, text)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("place", [BLOCK_BYTES - 1, 2 * BLOCK_BYTES + 5])
def test_the_only_accent_may_lie_across_blocks_or_at_the_end(encoding, place):
    text = "a" * place + "é.\n"
    assert list(lines(in_memory(text.encode(encoding)))) == [(1, text)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("term1,term2" + ",c" * 3000 + "\n" + "a,b\n" * 5000, "under 1 in 50 is filled"),
        ("".join(json.dumps({f"k{n}": "a"}) + "\n" for n in range(3000)), "under 1 in 50"),
        ("".join(json.dumps({f"k{n}": "a"}) + "\n" for n in range(17000)), "over 16,384 keys"),
        ("a\t" * 17000, "over 16,384 columns"),
    ],
    ids=["ragged", "new keys", "many keys", "wide"],
)
def test_a_small_file_never_becomes_a_vast_table(content, message):
    with pytest.raises(ontosim.InputError, match=message):
        read_table(in_memory(content), Layout())


def test_one_large_set_does_not_pad_the_others():
    table = read_table(in_memory("p\t" + "a\t" * 3000 + "\n" + "q\tb\n" * 5000), Layout(), "sets")
    assert sum(len(cells) for _, cells in table.rows()) == 3001 + 2 * 5000
