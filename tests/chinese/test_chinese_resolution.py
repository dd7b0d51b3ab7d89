import json
from pathlib import Path

import pytest

import rcm_rules
from rcm_rules.core.document import Document
from rcm_rules.languages.zh.relations import embedded_knn

EXAMPLES = Path(__file__).parents[2] / "examples"
RULE_CASES = EXAMPLES / "zh-rules.jsonl"


def together(result, antecedent, anaphor):
    """Whether the first mention of the one and the last of the other are in one entity."""
    first = next(m for m in result.mentions if result.words(m) == antecedent)
    last = next(m for m in reversed(result.mentions) if result.words(m) == anaphor)
    return result.chains.entity[first.id] == result.chains.entity[last.id]


@pytest.mark.parametrize(
    ("text", "antecedent", "anaphor", "same"),
    [
        ("董事长王建国昨天辞职。他没有说明原因。", "王建国", "他", True),
        ("董事長王建國昨天辭職。王先生沒有說明原因。", "王建國", "王先生", True),
        ("华源集团昨天发布年报。该公司去年亏损。", "华源集团", "该公司", True),
        ("北京大学今天开学。北大今年招收了四千名新生。", "北京大学", "北大", True),
        ("张伟和李强是同学。他们都住在上海。", "张伟和李强", "他们", True),
        ("张伟的妻子是医生。李强的妻子是教师。", "张伟", "李强", False),
        ("挪威首相昨天抵达北京。挪威前首相今天前往上海。", "挪威首相", "挪威前首相", False),
    ],
)
def test_links(resolve, text, antecedent, anaphor, same):
    assert together(resolve(text), antecedent, anaphor) == same


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("法国总统张建华到了。", ("EMP-ORG/Employ-Executive", "张建华", "法国")),
        ("該公司的一名發言人到了。", ("EMP-ORG/Employ-Staff", "該公司的一名發言人", "該公司")),
        ("他的妻子到了。", ("PER-SOC/Family", "他的妻子", "他")),
        ("上海的居民很高兴。", ("GPE-AFF/Citizen-or-Resident", "上海的居民", "上海")),
        ("一家德国企业宣布裁员。", ("GPE-AFF/Based-In", "一家德国企业", "德国")),
        ("她的手机丢了。", ("ART/User-or-Owner", "她", "她的手机")),
    ],
)
def test_relations(resolve, text, expected):
    result = resolve(text)
    words = {m.id: result.words(m) for m in result.mentions}
    assert expected in [(r.label, words[r.arg1], words[r.arg2]) for r in result.relations]


@pytest.mark.parametrize("rule", [1, 2, 3])
def test_each_rule_corrects_a_decision_and_explain_shows_it(rcm, resolve, rule):
    """The cases lie at several first-pass scores, so that retraining leaves some to correct."""
    first_pass = rcm_rules.load(lang="zh", rescore=False)
    corrected = [
        case
        for case in map(json.loads, RULE_CASES.read_text("utf-8").splitlines())
        if case["rule"] == rule
        and together(first_pass(case["text"]), case["antecedent"], case["anaphor"]) != (rule == 3)
        and together(resolve(case["text"]), case["antecedent"], case["anaphor"]) == (rule == 3)
    ]
    assert corrected
    run = rcm("explain", RULE_CASES, "--lang", "zh", "--document", corrected[0]["id"])
    assert run.status == 0 and f"rule{rule}_" in run.out


def test_the_examples_in_the_pack_hold(rcm):
    assert rcm("test", "--lang", "zh").status == 0


def test_the_papers_taggers_are_shipped(chinese):
    text = "法國總統在北京見到了一位朋友，他很高興。"
    (words,) = chinese.analyser.analyse([Document("d", text, mentions=[])])
    found = {text[slice(*m.head)]: m.kind for m in chinese.front_end().find([words])[0]}
    assert found.items() >= {"北京": "name", "朋友": "nominal", "他": "pronoun"}.items()
    analysed = chinese.analyser.analyse([Document("d", "他的妻子到了。")])
    assert [r.label for r in embedded_knn().tag(analysed, [set()])[0]] == ["PER-SOC/Family"]


@pytest.mark.parametrize(
    ("text", "lang", "hint"),
    [
        ("王建国昨天辞职。他没有说明原因。", "en", "--lang zh"),
        ("田中さんは昨日辞めた。彼は理由を言わなかった。", "en", "--lang ja"),
        ("田中さんは昨日辞めた。彼は理由を言わなかった。", "zh", "--lang ja"),
        ("Ina Voss resigned. She gave no reason.", "zh", "--lang en"),
    ],
)
def test_another_language_is_refused(rcm, tmp_path, text, lang, hint):
    path = tmp_path / "text.txt"
    path.write_text(text, "utf-8")
    run = rcm("resolve", path, "--lang", lang)
    assert run.status == 2 and hint in run.err


@pytest.mark.parametrize("text", ["", " \n", "。", "2024"])
def test_a_text_with_no_mentions(resolve, text):
    assert resolve(text).mentions == []


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_train_mine_and_audit_on_a_chinese_corpus(rcm, tmp_path, monkeypatch, recipe):
    monkeypatch.syspath_prepend(EXAMPLES.parent)
    from rcm_rules.formats.jsonl import to_dict
    from rebuild.zh.corpora import chains

    corpus, model = tmp_path / "corpus.jsonl", tmp_path / "model"
    corpus.write_text("".join(json.dumps(to_dict(r)) + "\n" for r in chains("training")[:8]))
    settings = tmp_path / "recipe.yaml"
    settings.write_text(f"extends: {recipe}\nfolds: 2\ncorrections: 0\n")
    assert rcm("train", corpus, "--lang", "zh", "--recipe", settings, "-o", model).status == 0
    run = rcm("resolve", EXAMPLES / "zh-article.txt", "--model", model)
    assert any(mention.get("antecedent") for mention in json.loads(run.out)["mentions"])
    assert rcm("mine", corpus, "--model", model, "-o", tmp_path / "mined.rcm").status == 0
    assert rcm("check", tmp_path / "mined.rcm", "--lang", "zh").status == 0
    assert "exact_names" in rcm("audit", corpus, "--lang", "zh").out
