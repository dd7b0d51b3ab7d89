import pytest

# An invented document. Its subject is overt, then omitted twice, then outside the text.
KNP = """\
# S-ID:potter-1
* 1D
+ 1D <NE:PERSON:花子>
花子 はなこ 花子 名詞 6 人名 5 * 0 * 0 NIL
は は は 助詞 9 副助詞 2 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="花子" sid="potter-1" id="0"/><rel type="=構" target="花子" sid="potter-1" id="0"/>
陶芸 とうげい 陶芸 名詞 6 普通名詞 1 * 0 * 0 NIL
家 か 家 接尾辞 14 名詞性名詞接尾辞 2 * 0 * 0 NIL
である である だ 判定詞 4 * 0 判定詞 25 デアル列基本形 15 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
# S-ID:potter-2
* 1D
+ 1D <NE:LOCATION:京都>
京都 きょうと 京都 名詞 6 地名 4 * 0 * 0 NIL
で で で 助詞 9 格助詞 1 * 0 * 0 NIL
* 3P
+ 4P <rel type="ガ" target="花子" sid="potter-1" id="0"/>
生まれ うまれ 生まれる 動詞 2 * 0 母音動詞 1 基本連用形 8 NIL
、 、 、 特殊 1 読点 2 * 0 * 0 NIL
* 3D
+ 3D
青葉 あおば 青葉 名詞 6 普通名詞 1 * 0 * 0 NIL
+ 4D <NE:ORGANIZATION:青葉工房>
工房 こうぼう 工房 名詞 6 普通名詞 1 * 0 * 0 NIL
を を を 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="花子" sid="potter-1" id="0"/>
設立 せつりつ 設立 名詞 6 サ変名詞 2 * 0 * 0 NIL
した した する 動詞 2 * 0 サ変動詞 16 タ形 10 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
# S-ID:potter-3
* 1D
+ 1D
名人 めいじん 名人 名詞 6 普通名詞 1 * 0 * 0 NIL
と と と 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="不特定:人"/>
呼ぶ よぶ 呼ぶ 動詞 2 * 0 子音動詞バ行 8 基本形 2 NIL
。 。 。 特殊 1 句点 1 * 0 * 0 NIL
EOS
"""  # noqa: E501


@pytest.fixture
def knp(tmp_path):
    """Write the document, changed by `edit`, and give its path."""
    pytest.importorskip("rhoknp")

    def write(edit=str, name="potter.knp"):
        (tmp_path / name).write_text(edit(KNP), "utf-8", newline="")
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def japanese():
    pytest.importorskip("ja_ginza")
    import rcm_rules

    return rcm_rules.load(lang="ja")
