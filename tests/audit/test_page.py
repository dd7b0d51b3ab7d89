import pytest
from browsers import CHROMIUM, chromium
from harbours import FERRY, NO_CORRECTIONS, line, news, rules

from rcm_rules import load
from rcm_rules.audit import audit, render
from rcm_rules.formats import jsonl

MARKUP = "</script><script>document.title = 'ran'</script><b>"
RULES = """
rule rivals:
    when same_relation and not partners_corefer
    then less_likely
rule a_rule_with_a_name_that_is_far_longer_than_any_phone_is_wide_even_when_it_is_turned:
    when same_relation and same_lemma
    then more_likely
rule silent:
    when anaphor.head == "<i>yak"
    then never
"""


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright")
    if not CHROMIUM:
        pytest.skip("needs chromium")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    resolver = load(rules=rules(folder, RULES + FERRY + NO_CORRECTIONS))
    marked_up = jsonl.from_dict(line(0, "ferry", True, name=MARKUP, first=MARKUP))
    result = audit([*news(0, 15), marked_up], resolver, name=MARKUP)
    result.compare(audit(news(15, 30), resolver))
    (folder / "audit.html").write_text(render(result, "html"), "utf-8")
    return folder / "audit.html"


@pytest.fixture
def page(browser, report):
    with browser.new_page() as page:
        faults, requests = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        yield page
        assert (faults, requests) == ([], [report.as_uri()])


def test_rules_sort_both_ways_with_no_evidence_last(page):
    for descending in (True, False):
        page.click(".head [data-key=reliability]")
        cells = page.locator("summary [data-key=reliability]")
        values = cells.evaluate_all("cells => cells.map(cell => cell.dataset.value ?? null)")
        known = sorted((value for value in values if value), key=float, reverse=descending)
        assert len(set(known)) > 2 and None in values
        assert values == known + [None] * values.count(None)


def test_a_filtered_rule_opens_on_its_four_mentions(page):
    page.fill("input", "rivals")
    assert page.locator("#rules details:visible").count() == 1
    page.click("#rule-rivals summary")
    marks = page.locator("#rule-rivals .right blockquote").first.locator("mark:visible")
    assert set(marks.evaluate_all("marks => marks.map(mark => mark.title)")) == {
        f"{side}{partner}" for side in ("antecedent", "anaphor") for partner in ("", ".partner")
    }


def test_the_plot_puts_the_point_at_the_reliability(page):
    rule = page.locator("#rule-rivals")
    plot, point = (rule.locator(part).first.bounding_box() for part in (".plot", ".point"))
    value = float(rule.locator("[data-key=reliability]").get_attribute("data-value"))
    middle = point["x"] + point["width"] / 2
    assert (middle - plot["x"]) / plot["width"] == pytest.approx(value, abs=0.01)
    assert rule.locator(".base").count() == 2  # one for each corpus
    assert "no evidence" in page.inner_text("#rule-silent")


def test_a_conflict_leads_to_its_rule_and_the_grid_names_relations(page):
    page.locator("#conflicts a[href='#rule-rivals']").first.click()
    page.wait_for_selector("#rule-rivals[open]")
    assert "EMP-ORG/Employ-Executive" in page.inner_text("#grid")


def test_corpus_text_stays_text(page):
    page.click("#rule-ferry summary")
    assert MARKUP in page.inner_text("#rule-ferry")
    assert page.title() == f"Rule audit: {MARKUP}"
    assert page.locator("script").count() == 1


def test_nothing_overflows_at_any_width(page):
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    for width in (320, 700, 1000, 1400):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
