import copy
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules.core.document import Document, Mention, Tokens
from rcm_rules.core.errors import RcmError
from rcm_rules.languages.zh import words
from rcm_rules.languages.zh.vocabulary import is_transliterated
from rcm_rules.languages.zh.words import fold, segment
from rcm_rules.tables.mentions import in_text_order


def analysed(chinese, text, **given):
    return chinese.analyser.analyse([Document("d", text, **given)])[0]


def described(chinese, text):
    document = analysed(chinese, text)
    return {row.text: row for row in chinese.describe(document, in_text_order(document))}


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "rjieba", None)
    words._libraries.cache_clear()
    with pytest.raises(RcmError, match=r"rcm-rules\[zh\]"):
        fold("他")


def test_folding_keeps_every_offset():
    assert fold("臺灣的ＡＢＣ１２，𠮷約翰‧史密斯\ud800") == "台湾的ABC12，𠮷约翰·史密斯\ufffd"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("他说：“好。”她走了！", ["他说：“好。”", "她走了！"]),
        ("增长3.5%.他很高兴.她不信", ["增长3.5%.他很高兴.", "她不信"]),
        ("标题\r\n正文开始", ["标题", "正文开始"]),
        ("长" * 35 + "\n句子。", ["长" * 35 + "句子。"]),
    ],
)
def test_sentences(text, expected):
    tokens = segment(text, fold(text))
    found = [""] * (tokens.sentence[-1] + 1)
    for word, sentence in zip(tokens.word, tokens.sentence, strict=True):
        found[sentence] += word
    assert found == expected


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        ("董事长张建华昨天在上海表示满意。", "张建华", "PER"),
        ("董事长张建华昨天在上海表示满意。", "上海", "GPE"),
        ("董事長張建華昨天在臺北表示滿意。", "張建華", "PER"),
        ("他毕业于南京大学。", "南京大学", "ORG"),
        ("轮船沿着长江航行，进入太平洋。", "太平洋", "LOC"),
        ("英国作家约翰·史密斯昨天获奖。", "约翰·史密斯", "PER"),
        ("他们见到了王女士。", "王", "PER"),
    ],
)
def test_names_have_types(chinese, text, name, label):
    mentions = analysed(chinese, text).mentions
    assert (name, label) in [(text[slice(*m.head)], m.type) for m in mentions if m.kind == "name"]


@pytest.mark.parametrize(
    ("text", "mention", "expected"),
    [
        ("工人们走了。", "工人们", {"number": "plural", "category": "person"}),
        ("三名工人走了。", "三名工人", {"number": "plural", "determiner": "indefinite"}),
        ("這位醫生走了。", "這位醫生", {"number": "singular", "determiner": "demonstrative"}),
        ("这些学生走了。", "这些学生", {"number": "plural"}),
        ("工人走了。", "工人", {"number": "unknown", "role": "subject"}),
        ("该校发表了声明。", "该校", {"determiner": "definite", "lemma": "学校"}),
        ("她們走了。", "她們", {"pronoun": "她们", "gender": "female", "number": "plural"}),
        ("我见到了其父。", "其父", {"determiner": "possessive", "gender": "male"}),
        ("我见到了王女士。", "王女士", {"gender": "female", "head": "王", "role": "object"}),
        ("他买了一本书。", "一本书", {"head": "书"}),
        ("他的妻子是医生。", "医生", {"role": "predicate"}),
        ("他的妻子是医生。", "他", {"role": "possessor"}),
        ("北京大学开学了。北大很热闹。", "北京大学", {"initials": "北大"}),
        ("北京大学开学了。他住在北京。", "北京大学", {"initials": ""}),
    ],
)
def test_attributes(chinese, text, mention, expected):
    row = described(chinese, text)[mention]
    assert {name: getattr(row, name) for name in expected} == expected


def test_a_title_stands_in_apposition_to_its_name(chinese):
    rows = described(chinese, "法国总统张建华说：“我同意。”")
    assert rows["张建华"].appositive_of == rows["法国总统"].head_token
    assert rows["我"].speaker_token == rows["法国总统"].head_token


def test_transliterations():
    names = ["克林顿", "约翰·史密斯", "王建国", "马云"]
    assert list(map(is_transliterated, names)) == [True, True, False, False]


def test_given_mentions_are_completed_and_kept(chinese):
    mentions = [Mention("a", 0, 7), Mention("b", 9, 10), Mention("c", 12, 15, type="company")]
    before = copy.deepcopy(mentions)
    document = analysed(chinese, "法国总统张建华说，他喜欢该公司。", mentions=mentions)
    assert [(m.id, m.head, m.kind, m.type) for m in document.mentions] == [
        ("a", (4, 7), "name", "PER"),
        ("b", (9, 10), "pronoun", "PER"),
        ("c", (13, 15), "nominal", "company"),
    ]
    assert mentions == before


def test_given_words_and_syntax_are_kept(chinese):
    tokens = Tokens(["他", "來", "了"], [0, 2, 4], [1, 3, 5], [0, 0, 0], parent=[1, -1, 1])
    document = analysed(chinese, "他 來 了", tokens=tokens)
    assert (document.tokens.word, document.tokens.parent) == (tokens.word, tokens.parent)
    assert document.tokens.deprel[:2] == ["nsubj", "root"]
    assert tokens.upos is None


PIECES = (
    "王建国 北京大学 总裁 的 该 公司 他 们 和 、 说 是 在 一名 前 先生 這家 ， 。 “ ” · Acme ３ 𠮷"
)
TEXTS = st.lists(
    st.sampled_from([*PIECES.split(), " ", "\n", "\0", "\ud800"]) | st.characters(), max_size=40
).map("".join)


@given(TEXTS)
def test_any_text_gets_a_tree_and_sound_mentions(chinese, text):
    document = analysed(chinese, text)
    tokens = document.tokens
    assert [text[a:b] for a, b in zip(tokens.start, tokens.end, strict=True)] == tokens.word
    assert tokens.parent.count(-1) == len(set(tokens.sentence))
    for token in range(len(tokens)):
        top = token
        for _ in range(len(tokens)):
            top = top if tokens.parent[top] < 0 else tokens.parent[top]
        assert tokens.parent[top] < 0 and tokens.sentence[top] == tokens.sentence[token]
    assert all(m.start <= m.head[0] < m.head[1] <= m.end for m in document.mentions)
    assert len({(m.start, m.end) for m in document.mentions}) == len(document.mentions)
    assert len(chinese.describe(document, in_text_order(document))) == len(document.mentions)


@given(TEXTS, st.data())
def test_any_given_span_is_described(chinese, text, data):
    text = f"他{text}了"
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    kind = data.draw(st.sampled_from([None, "name", "nominal", "pronoun"]))
    document = analysed(chinese, text, mentions=[Mention("m", start, end, kind=kind)])
    (mention,) = document.mentions
    assert start <= mention.head[0] < mention.head[1] <= end
    assert mention.kind == (kind or mention.kind) and chinese.describe(document, [mention])


@pytest.mark.parametrize("end", ["", "\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("line", ["李明到了。他很累。", "谁来了？是她！", "标题\n王芳笑了。"])
def test_a_short_line_keeps_its_sentences(chinese, line, end):
    assert len(set(analysed(chinese, line + end).tokens.sentence)) == 2
