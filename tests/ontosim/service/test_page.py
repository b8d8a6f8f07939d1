import shutil
from pathlib import Path

import pytest

from tests import samples
from tests.conftest import serving

playwright = pytest.importorskip("playwright.sync_api", reason="needs the dev extra")
expect = playwright.expect


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        expect.set_options(timeout=60_000)
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server):
    page, problems = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("pageerror", problems.append)
    page.on(
        "request", lambda r: r.url.startswith((server, "blob:", "data:")) or problems.append(r.url)
    )
    page.goto(server)
    expect(page.locator("#method")).to_have_value("com")
    yield page
    assert not problems
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.title() == "ontosim" and not page.locator("main img, main b").count()
    page.close()


def test_sentences_by_keyboard_alone(page, small):
    a, b = "😀 A stroke after 5 mg aspirin <b>x</b>", "A heart attack after 50 mg aspirin <b>x</b>"
    for _ in range(4):  # past the three links
        page.keyboard.press("Tab")
    for text in (a, b):
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    score = small.scorer("com", mapper="dictionary").score([(a, b)])[0]
    expect(page.locator(".score strong")).to_have_text(f"{score:.2f}")
    expect(page.locator("mark")).to_have_text(["stroke", "aspirin", "heart attack", "aspirin"])
    for text in (
        "<b>x</b>",
        "Conflict (quantity): “5 mg” against “50 mg”",
        "Stroke – Vascular Diseases – Myocardial",
    ):
        expect(page.locator("#sentences-result")).to_contain_text(text)


def test_terms_with_completion_and_markup_in_a_label(page):
    page.fill("#term-a", "myoc")
    expect(page.locator("#names-a option")).to_have_attribute("value", "Myocardial Infarction")
    page.fill("#term-a", "Myocardial Infarction")
    page.fill("#term-b", "D900023")
    page.press("#term-b", "Enter")
    expect(page.locator(".path .node")).to_contain_text(
        ["Vascular Diseases", "Myocardial Infarction", samples.MARKUP]
    )
    expect(page.locator("#terms-result tbody tr")).to_contain_text(
        ["path0.3333", "rada", "lch", "wup", "res", "lin", "jcn"]
    )
    page.fill("#term-b", "<b>nothing</b>")
    page.press("#term-b", "Enter")
    expect(page.locator("#terms-result .warning")).to_contain_text(
        "'<b>nothing</b>' is not in mesh"
    )


def test_a_dropped_file_is_scored_and_downloaded(page):
    page.select_option("#file-method", "jaccard")
    content = list("My pairs\r\nSentence 1;Sentence 2\r\n=café dog;dog\r\n".encode("cp1252"))
    script = "bytes => { const d = new DataTransfer(); d.items.add(new File([new Uint8Array(bytes)], 'my.csv')); return d }"
    page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(script, content)})
    with page.expect_download() as download:
        page.click("#file-result a")
    assert (
        Path(download.value.path()).read_text("utf-8-sig")
        == "Sentence 1,Sentence 2,jaccard\n'=café dog,dog,0.5\n"
    )
    expect(page.locator("#file-result li")).to_contain_text(["Windows-1252", "line 1 is a title"])


def test_the_page_asks_for_the_token(browser):
    with serving("--token", "secret", "--method", "qgram") as (server, _):
        page = browser.new_page()
        page.goto(server)
        page.fill("#token", "secret")
        page.press("#token", "Enter")
        expect(page.locator("#method")).to_have_value("qgram")
