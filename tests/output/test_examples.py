"""The example corpus is fully labelled, as its README says."""

from pathlib import Path

from rcm_rules import formats

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_corpus_is_as_described():
    records = list(formats.read(EXAMPLES / "news.jsonl"))
    mentions = [mention for record in records for mention in record.document.mentions]
    relations = sum(len(record.document.relations) for record in records)
    readme = (EXAMPLES / "README.md").read_text("utf-8")
    assert f"{len(records)} news items" in readme
    assert f"{len(mentions)} mentions and {relations} relations" in readme
    assert all(mention.head and mention.kind and mention.type for mention in mentions)
    assert sum(len(record.chains.entity) for record in records) == len(mentions)


def test_the_held_out_corpus_shares_no_sentence_with_the_other():
    mined, held_out = (
        {part for r in formats.read(EXAMPLES / name) for part in r.document.text.split(". ")}
        for name in ("news.jsonl", "news-held-out.jsonl")
    )
    assert len(held_out) > 100 and not mined & held_out
