"""The prose of Markdown, HTML and pages: what is read, and where it lies in the original."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcm_rules
from rcm_rules import formats
from rcm_rules.audit import audit
from rcm_rules.core.document import MARKUPS, Document, Record
from rcm_rules.dsl.parser import parse
from rcm_rules.formats.prose import prose_of
from rcm_rules.review import Judgments, review

PLAIN = (
    "Harbour news\n\nZoë Voss runs Orr & Kay. She founded it in May.\n\n"
    "Tomas Wren joined the firm\n\nHe thanked her for the post."
)
MARKDOWN = """\
---
author: Her Majesty
---
# Harbour *news* {#top}
**Zoë Voss** runs [Orr & Kay](https://example.org/it "Her firm"). She founded it in May.[^1]

```python
she = it.next()
```
- Tomas _Wren_ joined the firm ![a photo of him](him.png)
- [x] He thanked her <!-- who is she? --> for the post\\.

[^1]:
"""
HTML = """\
<!DOCTYPE html><html><head><title>Her page</title><style>p { it: 1 }</style>
<script>if (a < b) she("<p>")</script></head><body><nav><a href="/">His home</a></nav>
<h1>Harbour <em>news</em></h1><p><b>Zo&euml;   Voss</b><sup><a href="#n">[1]</a></sup> runs
<a href="/it">Orr &amp; Kay</a>. She founded it in May.<pre>she = it.next()</pre>
<div hidden><div>They</div> left.</div><ul><li>Tomas Wren joined the firm<img alt="him">
<li>He thanked her for the post.</ul></body></html>"""


@pytest.fixture(scope="module")
def resolver():
    return rcm_rules.load()


def prose(text, markup=None):
    return prose_of(Document("d", text, markup=markup))


def chains(result):
    view = prose_of(result.document).inward(result)
    return [[view.words(mention) for mention in chain] for chain in view.clusters(singletons=True)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "markup"), [(MARKDOWN, "markdown"), (HTML, "html")])
def test_only_prose_is_read(text, markup, ending):
    text = text.replace("\n", ending)
    assert prose(text, markup).text == prose(text).text == PLAIN


def test_a_text_has_the_same_chains_however_it_comes(resolver, save):
    files = {"a.md": MARKDOWN, "b.html": HTML, "c.csv": f'n,text\n1,"{PLAIN}"\n', "d.txt": MARKDOWN}
    results = list(resolver.pipe(formats.read([save(*item) for item in files.items()])))
    wanted = chains(resolver(PLAIN))
    assert ["Zoë Voss", "She", "her"] in wanted
    assert [chains(result) for result in results] == [wanted] * len(files)
    assert [result.text for result in results] == [MARKDOWN, HTML, PLAIN, MARKDOWN]
    assert ["Zo&euml;   Voss", "She", "her"] in [
        list(map(results[1].words, chain)) for chain in results[1].clusters()
    ]


@pytest.mark.parametrize("text", [MARKDOWN, HTML])
def test_json_lines_keep_the_markup(resolver, text):
    result = resolver(text)
    stored = json.loads(json.dumps(result.to_dict()))
    assert chains(rcm_rules.Result.from_dict(stored)) == chains(result)
    assert resolver(stored).to_dict()["mentions"] == stored["mentions"]


def test_a_markup_key_of_the_users_own_passes_through(resolver):
    data = {"text": "Ann rows.", "markup": 0.3, "turns": 7}
    assert data.items() <= resolver(data).to_dict().items()


def test_inline_code_is_one_word_and_no_mention(resolver):
    result = resolver("The `it.next()` method is slow. Call `she` on the client.")
    assert {result.words(m) for m in result.mentions} == {"The `it.next()` method", "the client"}
    assert "it.next()" in result.entities[0].name


def test_the_markup_can_be_named(rcm, resolver, save):
    text = "Ann lost <b>her</b> map."
    assert [resolver(text, markup=m).document.tokens.word[2] for m in ("html", "plain")] == [
        "her",
        "<",
    ]
    run = rcm("convert", save("a.csv", f"text\n{text}"), "--markup", "plain", "--to", "e2e")
    assert "<" in json.loads(run.out)["sentences"][0]


def test_explanations_count_the_original(resolver):
    start = HTML.index("She")
    [found] = resolver.explain(HTML, f"{start}-{start + 3}")
    assert found.antecedent.text == "Zoë Voss" and "Kay. [She] founded" in found.context


def test_review_and_audit_read_the_prose_and_judge_the_original(tmp_path):
    rule = parse('rule she: when anaphor.pronoun == "she" then more_likely')
    resolver, records = rcm_rules.load(rules=rule), [Record(Document("d", HTML))]
    judgments = Judgments(tmp_path / "judgments.jsonl")
    session = review(records, judgments, resolver, only=["she"])
    for question in session.questions:
        assert question.document.text == PLAIN
        session.answer(question, "yes")
    saved = Judgments.load(judgments.path)
    assert {HTML[slice(*pair.anaphor)] for pair in saved.answers} == {"She", "her"}
    assert audit(records, resolver, judgments=saved).rules["she"].reliability.value == 1


def test_formats_of_tokens_get_no_tags(rcm, save):
    run = rcm("convert", save("a.html", "<p>Ann <b>rows</b></p>"), "--to", "e2e")
    assert json.loads(run.out)["sentences"] == [["Ann", "rows"]]


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        ("**It** sank.", r"**\*A\_ & \<B>** sank."),
        ("<p><i>It</i> sank.", "<p><i>*A_ &amp; &lt;B&gt;</i> sank."),
        ("It sank.", "*A_ & <B> sank."),
        ("[It](a.html) sank.", None),
        ('<p><a href="a">It</a> sank.', None),
        ("`It` sank.", None),
        ("> It sank.", None),
        ("<blockquote><p>It sank.</blockquote>", None),
        ("<p>I<b>t</b> sank.", None),
    ],
)
def test_an_edit_is_escaped_or_refused(text, edited):
    edit = prose(text).edit(0, 2, "*A_ & <B>")
    assert edited == (edit and text[: edit[0]] + edit[2] + text[edit[1] :])


@pytest.mark.parametrize("markup", ["markdown", "html"])
@given(st.text("a1 *_`[]()<>&;#\\!|~-+.$", min_size=1).filter(lambda t: t == " ".join(t.split())))
def test_what_is_inserted_reads_back_as_itself(markup, words):
    assert prose(prose("x", markup).escape(words) + " sank", markup).text == words + " sank"


PIECES = [
    *(
        "Ann",
        " it",
        "é😀",
        "\ud800",
        " ",
        "\n",
        "\r\n",
        "\n\n",
        "\f",
        "    ",
        "-\n",
        "**",
        "`",
        "> ",
    ),
    *("# ", "- ", "[", "](u)", "|", "&amp;", "&", "<", "<p>", "</p>", "<code>", "</code>", "<br>"),
    *("<sup>", "</sup>", "<q>", "<!--", "<![", "<script>", "<blockquote>", "Ann: I ", "Bo: you "),
    *("[0:01] ", "From: A <a@b>\n", "To: B\n", "On 1, A wrote:\n", "0:01 --> 0:02\n", "<v A>"),
]


@pytest.mark.parametrize("markup", MARKUPS)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_every_character_has_its_place_in_the_original(markup, text):
    found = prose(text, markup)
    starts, ends = list(found.starts), list(found.ends)
    assert len(starts) == len(ends) == len(found.text)
    assert (starts, ends) == (sorted(starts), sorted(ends))
    assert all(0 <= start <= end <= len(text) for start, end in zip(starts, ends, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "It costs 2 * 3 * 4 euros* or so, if a < b and c > d.",
        "    An indented paragraph.\n\n- a dash\n- another\n\n1. One\n2. Two",
        "``Go,'' she said. ``Now.'' He wrote to <ann@example.org> on snake_case_names.",
        "A line that the margin has ended in the middle of a\nsentence stays as it is.",
        "Background: We study eels.\nMethods: Our nets were fine.\nResults: We caught none.",
        "Note: I am away.\n\nWarning: Your mail will wait.",
        "Eel: a long fish.\nPike: a fierce fish.\nCarp: a slow fish.",
        "Mr. Speaker, Members of the House:\n\nI come before you.",
        "Dear Ms. Lee:\n\nI thank you.",
        "Harbour Board Sued: The chair said, “I will fight.”",
        "我说：“你来吧。”\n妈妈问：“我吗？”\n我说：“是你。”",
        "so did you see what happened at the harbour\n\nyes it sank",
        "Default: false\nReturns: what you set.\nDefault: true\nReturns: your value.",
        "Both pre-\nand post-war ships.",
    ],
)
def test_ordinary_text_is_read_as_it_is(text):
    assert prose(text).is_plain


@pytest.mark.parametrize(
    "text",
    [
        "Use a <select> or <script> tag. She ran.",
        "---\nShe ran.\n\nSo did he.\n---\n",
        "---\na: 1\n---\nIntro\n\n---\nFirst: She ran.\n\n---\n",
    ],
)
def test_markdown_hides_no_prose(text):
    assert "She ran." in prose(text, "markdown").text


def test_text_that_only_looks_like_markdown_keeps_its_indented_lines():
    text = "**Ann** rows.\n\n    She won."
    assert (prose(text).text, prose(text, "markdown").text) == (
        "Ann rows.\n\nShe won.",
        "Ann rows.",
    )
    assert prose(text, "plain").text == text


@pytest.mark.parametrize(
    ("pasted", "read"),
    [
        ("Orr Manufac-\nturing grew", "Orr Manufacturing grew"),
        ("Orr Manufac- \r\n  turing grew", "Orr Manufacturing grew"),
        ("ORR MANUFAC-\nTURING", "ORR MANUFACTURING"),
        ("the of\xad\nﬁce of in\xadquiry", "the office of inquiry"),
        ("a Lisbon-\nbased firm", "a Lisbon-based firm"),
        ("Anna Finch-\nHall, 12-\n14", "Anna Finch-Hall, 12-14"),
        ("a well-\nworn coat", "a well-worn coat"),
        ("a sea-\nwall by the sea-wall", "a sea-wall by the sea-wall"),
        ("题\n" + "港口" * 10 + "\r\n" + "港口" * 10 + "\n。", "题\n" + "港口" * 20 + "。"),
        ("the com-\n\n12\n\fpany grew", "the company grew"),
        (
            "She had chaired the harbour board for most of the\n\nPage 3\n\nyear",
            "She had chaired the harbour board for most of the year",
        ),
    ],
)
def test_pasted_pages_are_mended(pasted, read):
    assert prose(pasted).text == read


@pytest.mark.parametrize(
    "text",
    [
        "Fees\nThe board of the harbour met on Mon-\nday and put the new fees before Mayor\n"
        "Voss, who signed them without a word\nof complaint.\nShe left.",
        "Fees\nThe board of the [harbour](https://example.org/harbour/board) met on Monday and\n"
        "put the new fees before **Mayor**\nVoss, who signed them without a word\n"
        "of complaint.\nShe left.",
    ],
)
def test_only_lines_that_ended_early_stay_lines(text):
    assert [line[:8] for line in prose(text).text.split("\n")] == ["Fees", "The boar", "She left"]


def test_a_split_name_is_whole_in_its_entity(resolver):
    result = resolver("She works for Halden Manufac-\nturing. It closed in May.")
    assert "Halden Manufacturing" in [entity.name for entity in result.entities]
    assert "Halden Manufac-\nturing" in map(result.words, result.mentions)
