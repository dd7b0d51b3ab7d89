"""Rewriting leaves all but the prose as it was."""

import pytest

CASES = [
    (None, "**Nora Quist** designs bridges. She lives here.", "bridges. Nora Quist lives here."),
    (None, "[Nora Quist](https://example.org) rows. She won.", "rows. Nora Quist won."),
    (None, "# Crew\n\nNora Quist rows. *She* won.", "rows. *Nora Quist* won."),
    (None, "Nora Quist has a queue. She calls `she.run(it)`.", "Quist calls `she.run(it)`."),
    (
        None,
        "Nora Quist rows. She wrote:\n\n```\nshe = it\n```\n",
        "Quist wrote:\n\n```\nshe = it\n```\n",
    ),
    (None, "Nora Quist rows. See [her boat](her.html).", "See [her boat](her.html)."),
    (
        None,
        "Hugo Brandt had a fine year.\n\n> I billed Ben Roe. He has not paid.",
        "He has not paid.",
    ),
    (None, "Halden Manufac-\nturing raised its prices.", "raised Halden Manufacturing's prices."),
    (None, "Last spring the club elected Mary\nSmith, and she won.", "and Mary Smith won."),
    (
        "html",
        "<p>Brandt &amp; Sons raised its prices.</p>",
        "raised Brandt &amp; Sons' prices.</p>",
    ),
    ("html", '<p>Nora Quist rows.</p><p title="she">She won.', '<p title="she">Nora Quist won.'),
    ("html", "<p>Nora Quist rows.<script>she.go()</script>", "<script>she.go()</script>"),
    ("markdown", r"Susan\_Pell is a rower. She won.", r"rower. Susan_Pell won."),
]


@pytest.mark.parametrize(("markup", "text", "ending"), CASES)
def test_only_prose_changes(resolver, markup, text, ending):
    done, edits = resolver({"text": text, "markup": markup}).rewritten(min_score=0.3)
    assert done.endswith(ending)
    for edit in reversed(edits):
        text = text[: edit.start] + edit.text + text[edit.end :]
    assert text == done


def test_a_note_is_no_link(resolver):
    text = resolver("# Crew\n\n**Mary Smith** is tall. She (our cox) won.").resolved_text(
        annotate=True
    )
    assert text.endswith(r"She \[Mary Smith\] (our cox) won.")
