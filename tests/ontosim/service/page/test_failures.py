"""A server that is locked, slow, hanging, stopped, or behind a failing proxy."""

import signal

import pytest

from tests.conftest import serving
from tests.ontosim.service.page.test_views import compare_sentences, expect

PROXY_PAGE = {"content_type": "text/html", "body": "<html><b>Bad Gateway</b></html>"}


def test_a_token_then_a_hanging_then_a_stopped_server(blank):
    page, alert = blank, blank.get_by_role("alert")
    page.clock.install()
    with serving("--token", "grün£", "--method", "qgram") as (address, process):
        page.goto(address)
        page.fill("#token", "wrong")
        page.press("#token", "Enter")
        expect(alert).to_contain_text("That token is wrong")
        page.fill("#token", "grün£")
        page.press("#token", "Enter")
        expect(page.locator("#method")).to_have_value("qgram")
        expect(alert).to_have_count(0)

        process.send_signal(signal.SIGSTOP)
        try:
            compare_sentences(page, "dog", "dog")
            page.clock.fast_forward(10_000)
            expect(page.locator("#sentences-status")).to_contain_text("slower than usual")
            page.clock.fast_forward(60_000)
            expect(alert).to_contain_text("has not answered for 60 seconds")
        finally:
            process.send_signal(signal.SIGCONT)
        page.click("text=Try again")
        expect(page.locator(".score strong")).to_have_text("1.00")
        expect(alert).to_have_count(0)
    page.click("text=Compare sentences")
    expect(alert).to_contain_text("cannot be reached")


@pytest.mark.parametrize("status", [200, 502])
def test_a_failed_first_load_is_tried_again(blank, server, status):
    blank.route("**/v1/info", lambda route: route.fulfill(status=status, **PROXY_PAGE), times=1)
    blank.goto(server)
    expect(blank.get_by_role("alert")).to_contain_text("a proxy in front of it")
    blank.click("text=Try again")
    expect(blank.locator("#method")).to_have_value("com")
    expect(blank.get_by_role("alert")).to_have_count(0)


def test_a_slow_answer_never_replaces_a_later_one(page):
    held = []
    page.route("**/v1/sentences", lambda route: held.append(route), times=1)
    page.select_option("#method", "jaccard")
    with page.expect_request("**/v1/sentences"):
        compare_sentences(page, "dog", "cat")
    with page.expect_event("requestfailed"):  # the first is given up, which frees the server
        compare_sentences(page, "dog", "dog")
    expect(page.locator(".score strong")).to_have_text("1.00")
    assert len(held) == 1
