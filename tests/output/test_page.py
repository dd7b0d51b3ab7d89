"""The page of resolved text, in a real browser."""

import pytest
from browsers import CHROMIUM, chromium
from output.marked import resolved

from rcm_rules import output
from rcm_rules.core.document import Link, Reason

FILLER = "Nothing else happened on that day or the next. " * 12
TEXT = f"[Olle]1 met [Ben]2. [He]1 ran and [he]2 fell. {FILLER}"
TEXT += "[The <aunt> of [his]2]3 saw [him]2. [She]3 left."


def story(id):
    record = resolved(TEXT + FILLER)
    record.document.id = id
    reason = (Reason("one_runner", "more_likely", 1.5),)
    record.chains.links = {"m2": Link("m0", 0.9, 0.9), "m3": Link("m1", 0.5, 0.8, reason)}
    record.chains.links["m6"] = Link("m3", 0.7, 0.7)
    record.chains.merges["m6"] = [Link("m4", because=("same owner",))]
    return record


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright")
    if not CHROMIUM:
        pytest.skip("needs chromium")
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, tmp_path):
    faults, pages = [], []

    def opened(*ids, **device):
        output.write(map(story, ids), tmp_path / "page.html", "html")
        pages.append(page := browser.new_page(**device))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield opened
    for page in pages:
        page.close()
    assert faults == []


def marked(page, name):
    return page.locator(f".rcm-text .{name}").evaluate_all("all => all.map(n => n.dataset.m)")


def test_the_keyboard_reaches_mentions_chains_and_antecedents(visit):
    page = visit("story")
    moves = [("Tab", "m0"), ("ArrowRight", "m1"), ("ArrowDown", "m3"), ("ArrowDown", "m4")]
    moves += [("ArrowDown", "m6"), ("Enter", "m3"), ("ArrowLeft", "m2"), ("ArrowUp", "m0")]
    for key, mention in moves:
        page.keyboard.press(key)
        assert marked(page, "rcm-here") == [mention]
        assert page.evaluate("document.activeElement.dataset.m") == mention
    page.keyboard.press("Escape")
    assert marked(page, "rcm-here") == []


def test_the_very_antecedent_is_marked_and_quoted(visit):
    page = visit("story")
    page.click(".rcm-text [data-m=m6]")
    assert marked(page, "rcm-antecedent") == ["m3", "m4"]
    assert "same owner" in page.inner_text(".rcm-panel")  # a join beside its one link
    assert "He ran and he fell" in page.inner_text(".rcm-panel blockquote")
    page.click(".rcm-panel .rcm-to")
    assert marked(page, "rcm-antecedent") == ["m1"]
    assert "one_runner" in page.inner_text(".rcm-panel")


def test_a_tap_holds_that_mention_above_the_panel(visit):
    page = visit("story", viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    mention = page.locator(".rcm-text [data-m=m6]")
    mention.evaluate("node => scrollBy(0, node.getBoundingClientRect().bottom - 690)")
    box = mention.bounding_box()
    page.touchscreen.tap(box["x"] + 5, box["y"] + box["height"] / 2)
    assert marked(page, "rcm-here") == ["m6"]
    box, panel = mention.bounding_box(), page.locator(".rcm-panel").bounding_box()
    assert 0 < box["y"] < box["y"] + box["height"] < panel["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.tap(".rcm-close")
    assert not page.is_visible(".rcm-panel")


def test_the_contents_lead_to_each_document_and_back(visit):
    page = visit("first", "<b>second", "third", "fourth", viewport={"width": 900, "height": 400})
    assert page.title() == "Entities in 4 documents"
    page.click("nav a:text('<b>second')")
    assert page.inner_text(":target h2") == "<b>second"
    assert 0 <= page.locator(":target h2").bounding_box()["y"] < 50
    page.click(":target .rcm-up")
    assert 0 <= page.locator("nav h1").bounding_box()["y"] < 50


def test_the_numbers_of_nested_mentions_stand_apart(visit):
    page = visit("story")
    style = "node => ['content', 'marginLeft'].map(k => getComputedStyle(node, '::after')[k])"
    numbers = [page.locator(f".rcm-text [data-m={id}]").evaluate(style) for id in ("m4", "m5")]
    assert [number for number, _ in numbers] == ['"2"', '"3"']
    assert all(float(gap.removesuffix("px")) > 2 for _, gap in numbers)
