"""A real browser, at the size of a phone, on a real server."""

import shutil

import pytest

WIDTH = 360


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the dev extra")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        playwright.expect.set_options(timeout=60_000)
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def blank(browser):
    """A tab with nothing loaded. No test may raise in it, overflow it, or turn text into markup."""
    page, problems = browser.new_page(viewport={"width": WIDTH, "height": 700}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: problems.append(error))
    own = ("http://127.0.0.1:", "blob:", "data:")
    page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
    yield page
    assert not problems
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH
    assert page.title() == "ontosim" and not page.locator("main img, main b").count()
    page.close()


@pytest.fixture
def page(blank, server):
    blank.goto(server)
    blank.locator("#sentence-a").wait_for()
    return blank
