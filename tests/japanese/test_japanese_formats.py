import re
import sys

import pytest

from rcm_rules.core.errors import RcmError
from rcm_rules.formats import read

GDA = """\
<?xml version="1.0" encoding="Shift_JIS"?>
<gda>
  <su><adp><persname id="a">花子</persname>は</adp><np id="b">工房</np>を<v>開いた</v>。</su>
  <su>
    <np eq="b">そこ</np>で<n>皿</n>を<v agt="a">焼く</v>と<v agt="p1">聞いた</v>。
  </su>
</gda>
"""


def labels(path):
    """The chains and the omitted subjects, as words."""
    (record,) = read(path)
    text, chains = record.document.text, {}
    words = {m.id: text[m.start : m.end] for m in record.document.mentions}
    for id, entity in record.chains.entity.items():
        chains.setdefault(entity, []).append(words[id])
    zeros = {text[slice(*span)]: words.get(to) for span, to in record.chains.zeros.items()}
    return [chain for chain in chains.values() if len(chain) > 1], zeros


def test_knp_counts_a_subject_as_omitted_unless_it_is_in_a_direct_dependency(knp):
    zeros = {"生まれ": "陶芸家", "設立した": "陶芸家", "呼ぶ": None}
    assert labels(knp()) == ([["花子", "陶芸家"]], zeros)


def test_knp_gives_syntax_names_and_one_sentence_a_line(knp):
    document = next(read(knp())).document
    tokens = document.tokens
    assert document.text.splitlines()[1] == "京都で生まれ、青葉工房を設立した。"
    arcs = {
        w: (d, tokens.word[p])
        for w, d, p in zip(tokens.word, tokens.deprel, tokens.parent, strict=True)
    }
    assert (arcs["花子"], arcs["工房"]) == (("nsubj", "家"), ("obj", "設立"))
    names = {document.text[m.start : m.end]: m.type for m in document.mentions if m.kind == "name"}
    assert names == {"花子": "PERSON", "京都": "LOCATION", "青葉工房": "ORGANIZATION"}


def test_the_tags_of_knp_change_only_the_key(knp):
    labelled = next(read(knp()))
    bare = next(read(knp(lambda text: re.sub("<rel [^>]*>", "", text))))
    assert bare.document.zeros is None
    assert not bare.chains.entity
    assert bare.document.tokens == labelled.document.tokens
    assert bare.document.mentions == labelled.document.mentions


def test_knp_as_windows_saves_it(knp):
    assert labels(knp(lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"))) == labels(knp())


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.removesuffix("EOS\n"), r":34: .*does not end with EOS"),
        (lambda text: text.replace("京都 きょうと 京都 名詞 6", "京都"), r":13: .*not valid KNP"),
    ],
)
def test_broken_knp_names_the_sentence(knp, edit, message):
    with pytest.raises(RcmError, match=message):
        list(read(knp(edit)))


def test_a_tag_that_points_nowhere_is_reported(knp):
    warnings = []
    list(read(knp(lambda t: t.replace('id="0"/>\n生', 'id="9"/>\n生')), on_warning=warnings.append))
    assert [warning.line for warning in warnings] == [13]


def test_without_the_extra_the_message_gives_the_command(rcm, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rhoknp", None)
    (tmp_path / "a.knp").write_text("# S-ID:1\nEOS\n")
    status, _, err = rcm("convert", tmp_path / "a.knp", "--to", "jsonl")
    assert status == 2
    assert 'pip install "rcm-rules[ja]"' in err


def test_gda(tmp_path):
    (tmp_path / "a.gda").write_text(GDA, "shift_jis")
    assert labels(tmp_path / "a.gda") == ([["工房", "そこ"]], {"焼く": "花子", "聞いた": None})
    assert next(read(tmp_path / "a.gda")).document.text.split() == [
        "花子は工房を開いた。",
        "そこで皿を焼くと聞いた。",
    ]


def test_gda_refuses_a_repeated_id(tmp_path):
    (tmp_path / "a.gda").write_text(GDA.replace('id="b"', 'id="a"'), "utf-8")
    with pytest.raises(RcmError, match=r':3: .*two elements have the id "a"'):
        list(read(tmp_path / "a.gda"))
