"""The encoder's code, on a tiny BERT with random weights and a vocabulary of characters."""

import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import BertWordPieceTokenizer

from rcm_rules.analysis.pretrained.download import FILES, digest
from rcm_rules.analysis.pretrained.transformer import Transformer
from rcm_rules.core.errors import RcmError

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *'.王芳很忙abc"', "##a", "##b", "##c"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=200, num_hidden_layers=3, **sizes)
    transformers.BertModel(config).save_pretrained(path)
    vocabulary = {piece: i for i, piece in enumerate(PIECES)}
    BertWordPieceTokenizer(vocabulary).save(str(path / "tokenizer.json"))
    return path


@pytest.fixture(scope="module")
def tiny(folder):
    digests = {name: digest(folder / name) for name in FILES}
    transformer = Transformer("tiny/bert", "0" * 40, digests, [[0], [1, 2]], 20, 6, 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RCM_ENCODER", str(folder))
        transformer.states(["a"], [False])
    return transformer


def fault(transformer):
    with pytest.raises(RcmError) as raised:
        replace(transformer).states(["a"], [False])
    assert "\n" not in str(raised.value)
    return str(raised.value)


def test_a_word_is_the_mean_of_its_first_and_last_piece_in_any_script(tiny):
    pieces = tiny.piece_states([PIECES.index(p) for p in ("王", "芳", "很", "a", "##b", "##c")])
    expected = (pieces[[0, 2, 3]].astype(float) + pieces[[1, 2, 5]]) / 2
    assert tiny.states(["王芳", "很", "abc"], [False, False, True]) == pytest.approx(expected)


def test_the_style_of_quotation_marks_changes_nothing(tiny):
    plain, *others = (tiny.states([mark, "a"], [False, False]) for mark in ('"', "“", "``"))
    assert all((plain == other).all() for other in others)


@given(st.lists(st.tuples(st.text(min_size=1, max_size=50), st.booleans()), min_size=1, max_size=9))
def test_any_words_get_a_state_each(tiny, spaced_words):
    states = tiny.states(*zip(*spaced_words, strict=True))
    assert states.shape == (len(spaced_words), 2, 32)
    assert np.isfinite(states).all()


@given(st.integers(1, 300))
def test_windows_fit_the_network_and_keep_each_piece_once(tiny, length):
    windows = list(tiny._windows(length))
    assert [i for _, start, end, _ in windows for i in range(start, end)] == list(range(length))
    assert all(high - low <= tiny.window for low, _, _, high in windows)


def test_products_in_bytes_are_near_those_in_floats_despite_a_huge_dimension():
    from rcm_rules.analysis.pretrained.quantisation import ByteLinear, can_quantise

    if not can_quantise():
        pytest.skip("needs an x86 processor")
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(64, 48).requires_grad_(False), torch.randn(1, 30, 64)
    rows[..., 7] *= 40
    error = ByteLinear(layer, rows[0].abs().amax(0))(rows) - layer(rows)
    assert error.std() < 0.02 * layer(rows).std()


def test_a_changed_or_missing_file_is_named(tiny, folder, tmp_path, monkeypatch):
    copy = shutil.copytree(folder, tmp_path / "copy")
    monkeypatch.setenv("RCM_ENCODER", str(copy))
    with (copy / "model.safetensors").open("ab") as stream:
        stream.write(b"\0")
    assert "model.safetensors: this is not the file of tiny/bert" in fault(tiny)
    (copy / "tokenizer.json").unlink()
    assert "tokenizer.json: this file of the encoder is missing" in fault(tiny)


def test_without_the_network_one_line_says_what_to_do(tiny, monkeypatch):
    def offline(*args, **options):
        raise ConnectionError

    monkeypatch.delenv("RCM_ENCODER", raising=False)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    assert "connect to the network, or set RCM_ENCODER" in fault(tiny)


def test_without_the_extra_one_line_says_what_to_do(tiny, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "needs the large extra" in fault(tiny)
