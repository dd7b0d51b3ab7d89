"""Scoring, the audit, the miner and explanations, across documents."""

import json

import pytest

from rcm_rules.formats.jsonl import from_dict
from rcm_rules.scoring import score_across

FIRMS = [
    start + end
    for start in ("Or", "Hal", "Tes", "Nor", "Kes", "Wen")
    for end in ("rin", "dovia", "sumak", "trelix", "bauer")
]


def labelled(id, *entities, listed=None):
    mentions = [{"start": 2 * n, "end": 2 * n + 1, "entity": e} for n, e in enumerate(entities)]
    line = {"id": id, "text": "x " * len(entities), "mentions": mentions}
    if listed:
        line["entities"] = [{"id": e, "name": "x", "global_id": its} for e, its in listed.items()]
    return from_dict(line)


@pytest.fixture
def corpus(tmp_path):
    """Each name is a firm's and a ship's, and the first pass joins the two."""
    lines = [
        {"id": f"{firm}{n}", "text": f"{firm} Group {verb}.", "mentions": [mention]}
        for firm in FIRMS
        for n, (verb, type) in enumerate(
            zip(("grew", "fell", "hired", "sank", "sailed"), "OOOVV", strict=True)
        )
        for mention in [
            {
                "start": 0,
                "end": len(firm) + 6,
                "type": {"O": "ORG", "V": "VEH"}[type],
                "entity": firm + type,
            }
        ]
    ]
    (path := tmp_path / "key.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return path


def test_scores_by_hand():
    key = [labelled("a", "p", "q"), labelled("b", "p", "p")]
    apart = [
        labelled("a", "e0", "e1", listed={"e0": None, "e1": None}),
        labelled("b", "e0", "e0", listed={"e0": None}),
    ]
    linked = [
        labelled("a", "e0", "e1", listed={"e0": "g", "e1": "h"}),
        labelled("b", "e1", "e1", listed={"e1": "g"}),
    ]
    assert score_across(key, key).conll == score_across(key, linked).conll == 1
    scores = score_across(key, apart)
    assert scores.muc[:2] == (1 / 2, 1)
    assert scores.bcub.recall == pytest.approx((1 / 3 + 1 + 4 / 3) / 4)
    assert scores.blanc.precision == pytest.approx((1 + 3 / 5) / 2)


def test_mined_rules_raise_the_score_and_are_audited(rcm, corpus, tmp_path):
    def conll(*options):
        rcm("link", corpus, "-o", tmp_path / "out.jsonl", *options)
        return json.loads(rcm("score", corpus, tmp_path / "out.jsonl", "--across", "--json").out)[
            "conll"
        ]

    mined = tmp_path / "mined.rcm"
    assert rcm("mine", corpus, "--across", "-o", mined).status == 0
    assert conll() < conll("--rules", mined) == 1
    report = json.loads(
        rcm("audit", corpus, "--across", "--rules", mined, "--to", "json", "--leave-out").out
    )
    assert report["documents"] == 150 and report["scores"]["rescored"]["conll"] == 1
    assert rcm("audit", corpus, "--across", "--rules", mined, "-o", tmp_path / "a.html").status == 0
    assert "was mined across documents" in rcm("mine", corpus, "-o", mined).err


def test_explain_names_the_other_document_and_the_grounds(rcm, news):
    status, out, _ = rcm("explain", news, "--across", "-m", "Ina Voss", "-a", "Ina Voss")
    assert status == 0 and "a#e0" in out and "linked: the same full name" in out
