import csv
import gzip
import io
import json

import pytest

import ontosim
from loaders.files import File
from ontosim.tables.columns import read_list, read_rated
from ontosim.tables.numbers import parse_numbers
from ontosim.tables.reader import Layout, read_table
from tests import samples

HEADER = ["sentence1", "sentence2", "score"]
ROWS = [
    ['"Naïve" cells, they said; no more.', "NA", "3.5"],
    ["None", 'A 5" cut, at café prices', "1"],
    ["=1+1 is two", "-ve cells were seen", "0.25"],
]


def delimited(rows=(HEADER, *ROWS), **dialect):
    csv.writer(text := io.StringIO(), **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def bare(rows, delimiter="\t"):
    return "".join(delimiter.join(row) + "\n" for row in rows)


def workbook(*sheets):
    book = pytest.importorskip("openpyxl").Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(packed := io.BytesIO())
    return packed.getvalue()


TSV = bare([HEADER, *ROWS])
SAVED = {
    "bare tsv": TSV,
    "spreadsheet tsv": delimited(delimiter="\t"),
    "csv": delimited(),
    "all quoted": delimited(quoting=csv.QUOTE_ALL),
    "semicolons": delimited(
        [HEADER, *([a, b, s.replace(".", ",")] for a, b, s in ROWS)], delimiter=";"
    ),
    "declared": "sep=;\n" + delimited(delimiter=";"),
    "angles": bare(ROWS, "<>"),
    "json lines": "".join(
        json.dumps({"score": float(s), "sentence1": a, "sentence2": b}) + "\n" for a, b, s in ROWS
    ),
    "gzip": gzip.compress(TSV.encode()),
    "bom": TSV.encode("utf-8-sig"),
    "utf-16": TSV.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": TSV.encode("utf-16-le"),
    "windows-1252": TSV.encode("cp1252"),
    "old mac": TSV.replace("\n", "\r").rstrip(),
    "header spelling": bare([[" Sentence 1", "SENTENCE_2 ", "Gold Score"], *ROWS]),
    "unknown header": bare([["before", "after", "judged"], *ROWS]),
    "no header": bare(ROWS),
    "no header, csv": delimited(ROWS),
    "title": delimited([["Ratings, round 2", "", ""], ["", "", ""], HEADER, *ROWS]),
    "empty rows": bare([HEADER, ROWS[0], ["", "", ""], [], *ROWS[1:], []]),
    "other columns": delimited(
        [
            ["id", "score", "sentence_B", "sentence_A", ""],
            *([n, s, b, a, ""] for n, (a, b, s) in enumerate(ROWS)),
        ]
    ),
}


def read(tmp_path, content, name="table", rating=None, **layout):
    table = read_table(File.at(samples.write(tmp_path / name, content)), Layout(**layout))
    pairs, ratings, _ = read_rated(table, layout.get("columns", ()), rating, "sentences")
    return [[*pair, rating] for pair, rating in zip(pairs, ratings.tolist(), strict=True)]


EXPECTED = [[a, b, float(score)] for a, b, score in ROWS]


@pytest.mark.parametrize("name", SAVED)
def test_every_ordinary_file_reads_as_the_clean_one(tmp_path, name):
    assert read(tmp_path, SAVED[name]) == EXPECTED


def test_xlsx(tmp_path):
    assert read(tmp_path, workbook([["A title"], [], HEADER, *EXPECTED])) == EXPECTED
    two = workbook([["notes"]], [HEADER, *EXPECTED])
    with pytest.raises(ontosim.InputError, match="--sheet"):
        read(tmp_path, two)
    assert read(tmp_path, two, sheet="Sheet2") == EXPECTED


def test_a_bare_quote_never_swallows_rows_and_a_quoted_cell_may_span_lines(tmp_path):
    rows = [['"opens here', "b", "1"], ["c", "d", "2"], ['closes here"', "f", "3"]]
    assert [row[0] for row in read(tmp_path, bare([HEADER, *rows]))] == [row[0] for row in rows]
    assert read(tmp_path, delimited([HEADER, ["two\nlines", "b", "1"]], delimiter="\t")) == [
        ["two\nlines", "b", 1]
    ]


def test_columns_by_name_or_number(tmp_path):
    text = "one two\tb c\td e\t1\t2\n"
    with pytest.raises(ontosim.InputError, match="--columns"):
        read(tmp_path, text)
    assert read(tmp_path, text, columns=["3", "1"], rating="5") == [["d e", "one two", 2]]
    assert read(tmp_path, TSV, columns=["Sentence 2", "sentence1"])[0][0] == "NA"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence1,sentence2,score\na,b,1\nc, with a comma,d,2\n", "line 3: 4 cells"),
        ('sentence1,sentence2,score\n"a,b,1\nc,d,2\n', "line 2: a quote is left open"),
        (
            "sentence1\tsentence2\tscore\na\tb\t1,234\n",
            "line 2: 1,234 may be a decimal or thousands",
        ),
        ("sentence1\tsentence2\tscore\na\tb\thigh\n", "line 2: 'high' is not a number"),
        ("sentence1\tsentence2\tr1\tr2\na\tb\t1\t2\n", "--rating"),
        (
            "sentence1\tsentence2\tscore\né\tb\t1\n".encode() + b"\xe9\tb\t2\n",
            "line 3: not valid utf-8",
        ),
        ('{"sentence1": "a"}\n{"sentence1": \n', "line 2: not valid JSON"),
        ("just one column\n", "one column"),
        ("\n\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary data"),
    ],
    ids=range(10),
)
def test_an_ambiguous_or_broken_file_gets_its_cause(tmp_path, content, message):
    with pytest.raises(ontosim.InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("thousands", ["1.200", "1,200", "1 200"])
def test_counts_are_whole_numbers(thousands):
    assert parse_numbers([(1, thousands), (2, "15")], "counts", whole=True).tolist() == [1200, 15]


def test_rows_that_are_left_out_are_reported(tmp_path):
    path = samples.write(tmp_path / "table", "A title\n" + TSV + "\nx\ty\tNA\n")
    table = read_table(File.at(path), Layout())
    assert len(read_rated(table, (), None, None).pairs) == 3
    for notice in ("line 1 is a title", "empty rows passed over: 1", "the first on line 7"):
        assert notice in " ".join(table.notices)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Fever, then cough\nRash, mild\n"),
        ("a.csv", 'id,text\n1,"Fever, then cough"\n2,"Rash, mild"\n'),
        ("a.csv", '"Fever, then cough"\n"Rash, mild"\n'),
        ("a.txt", "id\tsentence\n1\tFever, then cough\n2\tRash, mild\n"),
        ("a.jsonl", '{"text": "Fever, then cough"}\n{"text": "Rash, mild"}\n'),
    ],
)
def test_lists_of_texts_keep_their_commas(tmp_path, name, content):
    table = read_table(File.at(samples.write(tmp_path / name, content)), Layout(), "list")
    assert [text for _, text in read_list(table, ())] == ["Fever, then cough", "Rash, mild"]


def test_link_answers_every_line(run):
    printed = run(
        "link",
        "--file",
        "-",
        "--json",
        "--mapper",
        "dictionary",
        input="\nA stroke, once\n\nnothing\n",
    )
    mentions = [json.loads(line)["mentions"] for line in printed.stdout.splitlines()]
    assert [[(m["start"], m["end"], m["text"], m["ids"]) for m in own] for own in mentions] == [
        [],
        [(2, 8, "stroke", ["D900010"])],
        [],
        [],
    ]


@pytest.mark.parametrize("source", ["bare tsv", "csv"])
@pytest.mark.parametrize("ending", ["tsv", "jsonl", "xlsx"])
def test_what_we_write_reads_back_whole(run, tmp_path, source, ending):
    if ending == "xlsx":
        pytest.importorskip("openpyxl")
    output = tmp_path / f"scores.{ending}"
    run("sentences", "--file", "-", "--method", "jaccard", "--output", output, input=SAVED[source])
    assert read(tmp_path, output.read_bytes()) == EXPECTED


def test_text_never_becomes_a_formula(run, tmp_path):
    text = "a\tb\tn\n=1+1\t@SUM(A1)\t-2\n+x\t-y\t3\n"
    run(
        "sentences",
        "--file",
        "-",
        "--method",
        "jaccard",
        "--output",
        tmp_path / "s.csv",
        input=text,
    )
    assert (tmp_path / "s.csv").read_text("utf-8-sig").splitlines()[1:] == [
        "'=1+1,'@SUM(A1),-2,0.0",
        "'+x,'-y,3,0.0",
    ]
    openpyxl = pytest.importorskip("openpyxl")
    run(
        "sentences",
        "--file",
        "-",
        "--method",
        "jaccard",
        "--output",
        tmp_path / "s.xlsx",
        input=text,
    )
    cells = openpyxl.load_workbook(tmp_path / "s.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("=1+1", "s"),
        ("@SUM(A1)", "s"),
        (-2, "n"),
        (0, "n"),
    ]


def test_published_files_read_as_they_are(data, tmp_path):
    folder = data / "sentences"
    published = (folder / "SICK_trial_as_published.txt").read_bytes()
    rows = [line.split("\t") for line in published.decode("utf-8-sig").splitlines()[1:]]
    assert read(tmp_path, published) == [[a, b, float(score)] for _, a, b, score, _ in rows]
    for path in [*folder.glob("*.tsv"), *(data / "terms").glob("*.tsv")]:
        header, *rows = (line.split("\t") for line in path.read_text().rstrip("\n").split("\n"))
        if header[2:3] != ["score"]:
            continue
        assert read(tmp_path, path.read_bytes()) == [
            [a, b, float(score)] for a, b, score, *_ in rows
        ]
