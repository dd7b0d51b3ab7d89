import re

import pytest
from browsers import CHROMIUM, chromium
from harbours import FERRY, line, news, only_own, rules

from rcm_rules import load
from rcm_rules.audit import audit, render
from rcm_rules.formats import jsonl

MARKUP = "</script><script>document.title = 'ran'</script><b>"
RULES = """
words bosses = ["executive", "president"]

# A head of a firm.
test boss = anaphor.lemma in bosses

# Two firms have two chiefs.
#: The miner's own line.
rule rivals:
    when same_relation and not partners_corefer  # as in the paper
    then less_likely
rule a_rule_with_a_name_that_is_far_longer_than_any_phone_is_wide_even_when_it_is_turned:
    when same_relation and same_lemma
    then more_likely
rule one_boss:
    when boss and relation is "EMP-ORG" as arg1
    then more_likely
rule no_she:
    when antecedent.kind == "name" and anaphor.pronoun == "she"
    then never
rule silent:
    when anaphor.head == "<i>yak"
    then never
""" + "".join(
    f"rule near{n}:\n when sentence_distance == {n // 2}\n then {('more', 'less')[n % 2]}_likely\n"
    " weight 0.1\n"
    for n in range(8)
)


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright")
    if not CHROMIUM:
        pytest.skip("needs chromium")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def resolver(tmp_path_factory):
    return load(rules=rules(tmp_path_factory.mktemp("rules"), RULES + FERRY + only_own()))


@pytest.fixture(scope="module")
def result(resolver):
    marked_up = jsonl.from_dict(line(0, "ferry", True, name=MARKUP, first=MARKUP))
    result = audit([*news(0, 15), marked_up], resolver, name=MARKUP, thorough=True)
    result.compare(audit(news(15, 20), resolver))
    return result


@pytest.fixture(scope="module")
def report(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "audit.html"
    path.write_text(render(result, "html"), "utf-8")
    return path


@pytest.fixture(scope="module", params=[1280, 390], ids=["desktop", "phone"])
def tab(browser, request):
    size = {"width": request.param, "height": 800}
    with browser.new_page(viewport=size, has_touch=request.param < 500) as tab:
        yield tab


@pytest.fixture
def page(tab, report):
    tab.goto("about:blank")
    faults, requests = [], []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(report.as_uri())
    yield tab
    assert (faults, requests) == ([], [report.as_uri()])


def on_screen(page, selector):
    return -1 <= page.locator(selector).first.bounding_box()["y"] < page.viewport_size["height"]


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
    assert page.locator("#rules details[id]:visible").count() == 1
    page.click("#rule-rivals > summary")
    page.click("#rule-rivals .firings > summary")
    marks = page.locator("#rule-rivals .right blockquote").first.locator("mark:visible")
    assert set(marks.evaluate_all("marks => marks.map(mark => mark.className)")) == {
        f"{side}{partner}" for side in ("antecedent", "anaphor") for partner in ("", "-partner")
    }


def test_every_break_of_a_never_rule_can_be_read(page, result):
    breaks = result.rules["no_she"].breaks
    assert page.inner_text("#rule-no_she [data-key=breaks]") == str(breaks) and breaks > 3
    page.click("#rule-no_she > summary")
    shown = page.locator("#rule-no_she blockquote.broken:visible")
    assert shown.count() == 3 and shown.first.locator("mark.before").count()
    assert re.search(r"was linked to “.+” \(right\), and now to", shown.first.inner_text())
    page.click("#rule-no_she .broken > .more > summary")
    assert shown.count() == breaks


def test_the_rule_that_does_most_harm_is_a_click_away(page, result):
    worst = max(result.rules.values(), key=lambda measured: measured.breaks - measured.fixes)
    page.click("#harm a")
    assert on_screen(page, f"#rule-{worst.name}[open]")


def test_a_rule_explains_itself_with_no_hover(page):
    assert page.locator("[title]").count() == 0
    row = page.inner_text("#rule-rivals")
    assert "less likely to corefer when they stand in the same relation" in row
    assert re.search(r"\d% \([\d.]+–[\d.]+\) base.\d", row)
    page.click("#rule-rivals > summary")
    page.click("#rule-one_boss > summary")
    rivals, boss = (page.inner_text(f"#rule-{name}") for name in ("rivals", "one_boss"))
    assert "Two firms have two chiefs.\nas in the paper" in rivals and "miner's" not in rivals
    assert "divides the odds of a link by 7.4" in rivals and "of comparable pairs" in rivals
    for words in ("A head of a firm.", "2 words: executive, president", "The lemma of", "from “"):
        assert words in boss


def test_the_grid_is_coloured_against_the_base_rate(page):
    cells = page.locator("#grid td:has(b)").evaluate_all(
        "cells => cells.map(cell => [cell.className, cell.innerText])"
    )
    rates = []
    for standing, text in cells:
        rate, low, high, base = map(float, re.findall(r"[\d.]+", text)[:4])
        assert {"above": base <= low, "below": base >= high}.get(standing, low <= base <= high)
        rates += [rate] * (standing == "unclear")
    assert max(rates) > 50 and "EMP-ORG/Employ-Executive" in page.inner_text("#grid")


def test_the_plot_puts_the_point_at_the_reliability(page):
    rule = page.locator("#rule-rivals")
    plot, point = (rule.locator(part).first.bounding_box() for part in (".plot", ".point"))
    value = float(rule.locator("[data-key=reliability]").get_attribute("data-value"))
    middle = point["x"] + point["width"] / 2
    assert (middle - plot["x"]) / plot["width"] == pytest.approx(value, abs=0.01)
    assert rule.locator(".base").count() == 2  # one for each corpus
    assert "no evidence" in page.inner_text("#rule-silent")


def test_all_conflicts_are_a_click_away_and_say_who_is_right(page, result):
    assert on_screen(page, "nav a[href='#conflicts']")
    page.click("nav a[href='#conflicts']")
    assert on_screen(page, "#conflict-0")
    largest, words = result.conflicts[0], page.inner_text("#conflict-0")
    assert "“against” is more often right" in words and f"on {largest.against_right:,}" in words
    page.click("#conflicts .rest > summary")
    assert page.locator("#conflicts details[id]:visible").count() == len(result.conflicts) > 10


def test_a_conflicts_link_works_a_second_time_and_under_a_filter(page, result):
    rule = f"#rule-{result.conflicts[0].rule_for}"
    page.click("#conflict-0 > summary")
    for _ in range(2):
        page.click(f"#conflict-0 a[href='{rule}']")
        assert on_screen(page, f"{rule}[open]")
        page.click(f"{rule} > summary")
        page.fill("input", "silent")


def test_with_one_rule_chosen_no_link_is_dead(tab, resolver):
    tab.set_content(render(audit(news(0, 3), resolver, only=["rivals"], thorough=True), "html"))
    targets = set(tab.eval_on_selector_all("a", "links => links.map(link => link.hash)"))
    assert "#conflict-0" in targets and "near" in tab.inner_text("#conflicts")
    assert all(tab.locator(target).count() for target in targets - {"#top"})


def test_corpus_text_stays_text(page):
    page.click("#rule-ferry > summary")
    page.click("#rule-ferry .firings > summary")
    assert MARKUP in page.inner_text("#rule-ferry")
    assert page.title() == f"Rule audit: {MARKUP}"
    assert page.locator("script").count() == 1


def test_nothing_overflows_at_any_width(page):
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    usual = page.viewport_size
    for width in (int(usual["width"] * 0.8), usual["width"]):
        page.set_viewport_size(usual | {"width": width})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
