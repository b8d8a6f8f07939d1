"""Sentences, terms and concepts."""

import pytest

from tests import samples

expect = pytest.importorskip("playwright.sync_api", reason="needs the dev extra").expect


def compare_sentences(page, a, b):
    page.fill("#sentence-a", a)
    page.fill("#sentence-b", b)
    page.click("text=Compare sentences")


def compare_terms(page, a, b, ontology=""):
    page.click("nav >> text=Terms")
    page.select_option("#ontology", ontology)
    page.fill("#term-a", a)
    page.fill("#term-b", b)
    page.press("#term-b", "Enter")


def test_sentences_by_keyboard_alone(page, small):
    a, b = (
        "😀 A stroke. Take 5 mg aspirin. <b>x</b>",
        "A heart attack. Take 50 mg aspirin. <b>x</b>",
    )
    for _ in range(5):  # past the four links
        page.keyboard.press("Tab")
    for text in (a, b):
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    score = small.scorer("com", mapper="dictionary").score([(a, b)])[0]
    expect(page.locator(".score strong")).to_have_text(f"{score:.2f}")
    expect(page.locator("mark")).to_have_text(["stroke", "aspirin", "heart attack", "aspirin"])
    for text in ("<b>x</b>", "Conflict (quantity)", "Stroke – Vascular Diseases – Myocardial"):
        expect(page.locator("#sentences-result")).to_contain_text(text)
    for cell in page.locator(".matches td").all():
        box = cell.bounding_box()
        assert box["x"] + box["width"] <= page.viewport_size["width"]


def test_context_shows_and_no_conflict_proves_nothing(page):
    assert page.locator("#method > option").all_inner_texts()[0] == "Ontologies only (com)"
    compare_sentences(page, "She denies a stroke.", "No stroke.")
    expect(page.locator(".context")).to_have_text(["negated", "negated"])
    expect(page.locator("#sentences-result")).to_contain_text("does not prove")


def test_a_text_box_grows_and_a_text_past_the_limit_is_named(page):
    box = page.locator("#sentence-a")
    height = box.bounding_box()["height"]
    box.fill("A dog. " * 40)
    assert box.bounding_box()["height"] > 2 * height
    box.fill("a" * 10_001)
    expect(page.get_by_role("alert")).to_contain_text("Sentence A has 10,001 characters")
    box.fill("a")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_reload_and_back_keep_everything_out_of_the_address(page, server):
    score, stale = page.locator(".score strong"), page.locator("#sentences-result .stale-mark")
    page.select_option("#method", "jaccard")
    compare_sentences(page, "dog cat", "dog")
    expect(score).to_have_text("0.50")
    page.fill("#sentence-b", "cat dog")
    expect(stale).to_be_visible()
    page.reload()
    expect(page.locator("#sentence-b")).to_have_value("cat dog")
    expect(page.locator("#method")).to_have_value("jaccard")
    expect(stale).to_be_visible()
    page.click("text=Compare sentences")
    expect(score).to_have_text("1.00")
    assert page.url == f"{server}/#sentences"
    page.go_back()
    expect(score).to_have_text("0.50")
    expect(page.locator("#sentence-b")).to_have_value("dog")
    expect(stale).to_be_hidden()


def test_a_picked_sense_is_scored_and_its_rival_is_a_click_away(page, small):
    animal, device = (concept.id for concept in small["wordnet"].lookup("mouse"))
    page.click("nav >> text=Terms")
    page.select_option("#ontology", "wordnet")
    page.fill("#term-b", "dog")
    page.fill("#term-a", "mou")
    expect(page.locator("#term-a-suggestions li")).to_contain_text([animal, device])
    for key in ("ArrowDown", "ArrowDown", "Enter", "Enter"):
        page.press("#term-a", key)
    # mouse, device, entity, animal, pet, dog
    expect(page.locator(".score strong")).to_have_text(f"{1 / 6:.4f}")
    expect(page.locator(".taken > p").first).to_contain_text(device)
    page.click(".rivals >> text=mouse")
    expect(page.locator(".score strong")).to_have_text("0.2500")
    expect(page.locator(".taken > p").first).to_contain_text(animal)


def test_concepts_with_no_common_ancestor_are_named(page):
    compare_terms(page, "dog", "walk", "wordnet")
    expect(page.locator("#terms-result")).to_contain_text("no common ancestor")
    expect(page.locator(".taken > p > a")).to_have_text(["dog", "walk"])


def test_each_measure_has_its_range_and_its_own_path(page):
    compare_terms(page, "Myocardial Infarction", "D900023")
    expect(page.locator(".path .node")).to_contain_text(
        ["Vascular Diseases", "Myocardial Infarction", samples.MARKUP]
    )
    expect(page.locator(".measures tbody tr").first).to_contain_text("0.33330 to 1")
    page.click(".measures button:text-is('wup')")
    expect(page.locator(".path figcaption")).to_contain_text("How wup joins")
    expect(page.locator(".score strong")).to_have_text("0.7500")  # root, C, C14: 6 / (6 + 1 + 1)
    page.fill("#term-b", "<b>nothing</b>")
    page.press("#term-b", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("'<b>nothing</b>' is not in mesh")


def test_a_concept_is_explored_by_its_links(page):
    compare_terms(page, "stroke", "heart attack")
    page.click(".taken >> text=Myocardial Infarction")
    title = page.locator("h3.concept")
    expect(title).to_contain_text("Myocardial Infarction")
    expect(page.get_by_role("group", name="Nearest")).to_contain_text("Stroke")
    page.get_by_role("group", name="Parents").get_by_role("link").click()
    expect(title).to_contain_text("Vascular Diseases")
    expect(page.get_by_role("group", name="Children").get_by_role("link")).to_have_count(7)
    page.reload()
    expect(title).to_contain_text("Vascular Diseases")
    page.go_back()
    expect(title).to_contain_text("Myocardial Infarction")
    page.go_back()
    expect(page.locator("#terms-result .score strong")).to_have_text("0.3333")
