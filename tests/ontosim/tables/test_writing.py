"""A user's cells come back as they were, and no output destroys an input."""

import datetime
import io
import json
import os
import shutil

import pytest

import ontosim
from ontosim.support.outputs import check_output
from ontosim.tables.reader import Layout, open_table
from ontosim.tables.writer import write_as_given, write_extended, write_table
from tests import samples
from tests.ontosim.tables.test_layout import CASES

openpyxl = pytest.importorskip("openpyxl")


def extended(source, output, added=("id",), shape="pairs"):
    with open_table(source, Layout(), shape) as table:
        rows = ([*cells, *[0.5] * len(added)] for _, cells in table.rows())
        write_extended(output, table, added, rows)
    return output


def sheet_cells(path):
    rows = openpyxl.load_workbook(path).active.iter_rows(min_row=2)
    return [[(cell.value, cell.number_format) for cell in row] for row in rows]


def test_a_workbook_keeps_its_values_and_formats(tmp_path):
    written = extended(CASES / "fmt.xlsx", tmp_path / "out.xlsx")
    assert [row[:-1] for row in sheet_cells(written)] == sheet_cells(CASES / "fmt.xlsx")
    assert sheet_cells(written)[0][5][0] == datetime.datetime(2026, 1, 2)
    assert openpyxl.load_workbook(written).active["H3"].data_type == "s"


def test_a_workbook_as_text_keeps_zeros_and_signs(tmp_path):
    text = extended(CASES / "fmt.xlsx", tmp_path / "out.csv").read_text("utf-8-sig")
    assert (
        text.splitlines()[2] == "00045,fever,cough,0.5,false,2026-01-02 03:04:00,-1.5e-07,'=1+1,0.5"
    )


def test_a_remark_with_no_heading_is_kept(tmp_path):
    text = extended(CASES / "note.xlsx", tmp_path / "out.tsv").read_text()
    assert text.splitlines()[2] == "fever\tcough\tcheck this\t0.5"


def test_json_values_keep_their_types_and_new_columns_take_free_names(tmp_path):
    row = {"ID": 7, "term1": "a", "term2": "007", "seen": None, "tags": ["x"], "ok": True}
    source = samples.write(tmp_path / "in.jsonl", json.dumps(row))
    assert json.loads(extended(source, tmp_path / "out.jsonl").read_text()) == {**row, "id_2": 0.5}


def test_columns_of_numbers_in_text_become_numbers_where_nothing_is_lost(tmp_path):
    text = "term1,term2,n,zip,sctid\na,b,-1.50,02134,900000000000207008\nc,d,3,90210,1\n"
    written = extended(samples.write(tmp_path / "in.csv", text), tmp_path / "out.xlsx")
    first, second = sheet_cells(written)
    assert [value for value, _ in first[2:5]] == [-1.5, "02134", "900000000000207008"]
    assert (first[2][1], second[2][0], second[3][0]) == ("0.00", 3, "90210")


def test_lines_come_back_as_lines(tmp_path):
    source = samples.write(tmp_path / "in.txt", '"Fever", then\tcough\nRash\n')
    assert extended(source, tmp_path / "out.txt", (), "list").read_text() == source.read_text()


def test_a_download_keeps_its_delimiter_and_decimal_comma(tmp_path):
    source = samples.write(tmp_path / "in.csv", "term1;term2;n\n=a;b;-1,5\n")
    with open_table(source, Layout()) as table:
        rows = ([*cells, 0.25] for _, cells in table.rows())
        assert write_as_given(stream := io.BytesIO(), table, ["path"], rows) == ".csv"
    assert stream.getvalue().decode("utf-8-sig").splitlines()[1] == "'=a;b;-1,5;0,25"


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_known_by_any_link_or_folder(tmp_path, link):
    (folder := tmp_path / "corpus").mkdir()
    link(source := samples.write(folder / "in.tsv", "a"), other := tmp_path / "other.tsv")
    for output, given in [(other, source), (source, other), (other, folder)]:
        with pytest.raises(ontosim.InputError, match="would destroy"):
            check_output(output, [tmp_path / "absent", given])
    check_output(shutil.copy(source, tmp_path / "copy.tsv"), [source, folder])


def test_no_table_is_written_over_any_store(tmp_path):
    path = samples.write(tmp_path / "old.sqlite", b"SQLite format 3\0")
    with pytest.raises(ontosim.InputError, match="is a store"):
        write_table(path, ["a"], [])


@pytest.mark.parametrize(
    "command",
    [
        ["sentences", "--method", "jaccard", "--file"],
        ["concepts", "--file"],
        ["dedupe", "--method", "jaccard"],
        ["search", "--method", "jaccard", "fever"],
        ["link", "--file"],
        ["map", "--file"],
        ["index"],
        ["matrix", "--file"],
        ["sets", "--file"],
    ],
    ids=lambda command: command[0],
)
def test_no_command_writes_over_its_input_or_the_store(run, tmp_path, small_path, command):
    source = samples.write(tmp_path / "in.tsv", "eye\tface\n")
    store = shutil.copy(small_path, tmp_path / "store.sqlite")
    for victim in (source, store):
        before, link = victim.read_bytes(), tmp_path / f"{victim.stem}-link.tsv"
        link.symlink_to(victim)
        assert "would destroy" in run.fails(*command, source, "--store", store, "--output", link)
        assert victim.read_bytes() == before
