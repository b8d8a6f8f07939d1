"""From a chosen file, through its preview, to the download."""

import io
import os
from pathlib import Path

import pytest

from tests import samples
from tests.ontosim.service.page.test_views import expect
from tests.ontosim.tables.test_layout import AS_MEANT, CASES
from tests.ontosim.tables.test_tables import workbook

openpyxl = pytest.importorskip("openpyxl")


def choose(page, path):
    page.click("nav >> text=A file")
    page.set_input_files("#file", path)
    expect(page.locator("#file-name")).to_contain_text(path.name)


def download(page):
    page.click("#file-start")
    with page.expect_download() as started:
        page.click("#files-result:not(.stale) a")
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def test_every_case_is_previewed_as_its_user_means_it(page):
    for name, kind, columns, size in [*AS_MEANT, ("fmt.xlsx", "terms", ["Term 1", "Term 2"], 2)]:
        choose(page, CASES / name)
        expect(page.locator("#file-kind")).to_have_value(kind)
        expect(page.locator("#file-preview th.chosen")).to_have_text(columns)
        expect(page.locator("#file-preview")).to_contain_text(f"{size} rows.")
    name, content = download(page)
    first = openpyxl.load_workbook(io.BytesIO(content)).active["A2"]
    assert (name, first.value, first.number_format) == ("fmt-scores.xlsx", 123, "00000")


def test_a_dropped_file_of_terms_comes_back_with_its_concepts(page):
    page.click("nav >> text=Terms")
    page.select_option("#ontology", "wordnet")  # which has no say over a file
    text = "My pairs\r\nDisease;Comparator;Note\r\nheart attack;stroke;=café\r\nqqq;stroke;-1\r\n"
    script = "bytes => { const d = new DataTransfer(); d.items.add(new File([new Uint8Array(bytes)], 'my.csv')); return d }"
    dropped = page.evaluate_handle(script, list(text.encode("cp1252")))
    page.dispatch_event("#terms-view", "drop", {"dataTransfer": dropped})
    expect(page.locator("#file-ontology")).to_have_value("mesh")
    page.select_option("#file-column-a", "1")
    page.select_option("#file-column-b", "2")
    expected = [
        "Disease;Comparator;Note;path;concept1;concept1_name;concept2;concept2_name",
        f"heart attack;stroke;'=café;{1 / 3};D900009;Myocardial Infarction;D900010;Stroke",
        "qqq;stroke;-1;;;;D900010;Stroke",
    ]
    assert download(page)[1].decode("utf-8-sig").splitlines() == expected
    expect(page.locator("#files-result li")).to_contain_text(["Windows-1252", "line 1 is a title"])
    page.reload()
    expect(page.locator("#file-preview th.chosen")).to_have_text(["Disease", "Comparator"])
    with page.expect_download() as again:
        page.click("#files-result:not(.stale) a")
    assert Path(again.value.path()).read_text("utf-8-sig").splitlines() == expected
    page.select_option("#file-measure", "wup")
    expect(page.locator("#files-result .stale-mark")).to_be_visible()


def test_each_guess_can_be_changed_and_no_message_names_a_flag(page, tmp_path):
    rows = [["disease", "symptom"], ["stroke", "tumor"]]
    choose(page, samples.write(tmp_path / "two.xlsx", workbook([["read me"]], rows)))
    preview = page.locator("#file-preview")
    expect(preview).to_contain_text("has 2 sheets")
    page.select_option("#file-sheet", "Sheet2")
    expect(preview).to_contain_text("may be a header")
    expect(preview).not_to_contain_text("--")
    page.select_option("#file-header", "false")
    expect(preview).to_contain_text("2 rows.")
    page.select_option("#file-kind", "map")
    expect(preview).to_contain_text("not clear which columns")
    page.select_option("#file-column-a", "2")
    name, content = download(page)
    last = [cell.value for cell in openpyxl.load_workbook(io.BytesIO(content)).active[3]]
    assert (name, last[:4]) == ("two-concepts.xlsx", ["stroke", "tumor", "D900014", "Neoplasms"])


def test_an_edited_file_is_scored_as_it_now_is(page, tmp_path):
    path = samples.write(tmp_path / "pairs.tsv", "sentence1\tsentence2\ndog cat\tdog\n")
    choose(page, path)
    page.select_option("#file-method", "jaccard")
    assert download(page)[1].endswith(b"\t0.5\n")
    samples.write(path, "sentence1\tsentence2\ndog\tdog\n")
    os.utime(path, (0, 0))
    page.click("#file-start")
    expect(page.get_by_role("alert")).to_contain_text("pairs.tsv has changed")
    choose(page, path)
    expect(page.locator("#file-preview td")).to_have_text(["dog", "dog"])
    assert download(page)[1].endswith(b"jaccard\ndog\tdog\t1.0\n")


def test_progress_shows_and_cancelling_keeps_the_last_download(page, tmp_path):
    choose(page, samples.write(tmp_path / "one.tsv", "sentence1\tsentence2\ndog\tdog\n"))
    _, content = download(page)
    rows = "".join(f"A dog had {n} strokes.\tA cat had {n}.\n" for n in range(20_000))
    choose(page, samples.write(tmp_path / "many.tsv", rows))
    page.click("#file-start")
    expect(page.locator("#files-status")).to_contain_text("of 20,000 rows")
    page.click("text=Cancel")
    expect(page.locator("#files-status")).to_be_empty()
    with page.expect_download() as again:
        page.click("#files-result.stale a")
    assert Path(again.value.path()).read_bytes() == content
