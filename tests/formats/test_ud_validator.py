"""The Universal Dependencies validator accepts what rcm writes, at level 2 with coreference."""

import io
from pathlib import Path

import pytest

import rcm_rules
from rcm_rules import formats

udtools = pytest.importorskip("udtools")

SAMPLES = [p for p in sorted((Path(__file__).parent / "samples").iterdir()) if p.suffix != ".txt"]
TEXTS = {
    "en": "Zoe\u0308 Voss runs Orr & Kay.  She likes the firm; it likes her.\n\nThey cost 5\xa0%",
    "zh": "王小明在北京的华星公司工作。他很喜欢这家公司。\n\n这个城市很大",
    "ja": "太郎は東京に住んでいる。彼は毎日 電車に乗り、会社へ行く。\n\nその会社は大きい",
}
NEEDS = {"en": "numpy", "zh": "rjieba", "ja": "ginza"}
WRAPPED = {
    "a.txt": "{}",
    "a.md": "# *1*\n\n`x y` {}",
    "a.html": "<h1>1</h1><p><q>{}</q>",
    "a.csv": 'text\n"{0}"\n"{0}"\n',
    "a.eml": "From: Ann <a@example.org>\nTo: Bo <b@example.org>\n\n{}",
    "a.vtt": "WEBVTT\n\n0:01.000 --> 0:02.000\n<v Ann>{}",
}


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    """Validates records as they are converted, and as they are resolved both ways."""
    path = tmp_path_factory.mktemp("ud") / "out.conllu"

    def validate(records, lang="en"):
        pytest.importorskip(NEEDS[lang])
        resolvers = [rcm_rules.load(lang=lang, mentions=which) for which in ("auto", "found")]
        for written in [records, *(resolver.pipe(records) for resolver in resolvers)]:
            formats.convert(written, path)
            report = io.StringIO()
            validator = udtools.Validator(lang="ud", level=2, check_coref=True, output=report)
            assert validator.validate_files([str(path)]).passed(), report.getvalue()
        assert "Entity=" in path.read_text("utf-8")

    return validate


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_from_each_annotated_format(check, path):
    check(list(formats.read(path)))


@pytest.mark.parametrize("lang", TEXTS)
def test_from_raw_text(check, save, lang):
    paths = [save(name, form.format(TEXTS[lang])) for name, form in WRAPPED.items()]
    check(list(formats.read(paths)), lang)


@pytest.mark.parametrize("lang", ["zh", "ja"])
def test_other_languages_from_each_format(check, tmp_path, lang):
    pytest.importorskip(NEEDS[lang])
    result, records = rcm_rules.load(lang=lang)(TEXTS[lang]), []
    for format in ("jsonl", "e2e", "fastcoref", "dygie", "brat", "conll", "conllu"):
        formats.write([result], tmp_path / format, format)
        records += formats.read(tmp_path / format, format)
        records[-1].document.id = format
    check(records[:-1], lang)
    check(records[-1:], lang)


def test_from_the_japanese_formats(check, corpora, save):
    pytest.importorskip("rhoknp")
    gda = save(
        "a.gda", '<gda><su><n id="t">太郎</n>が来た。</su><su><n eq="t">彼</n>だ。</su></gda>'
    )
    check(list(formats.read([gda, *sorted((corpora / "ja/wac").rglob("*.knp"))[:3]])), "ja")


def test_what_only_the_validator_demands_is_not_read_back(samples, tmp_path):
    [given] = formats.read(samples / "brat.ann")
    formats.convert([given], tmp_path / "out.conllu")
    [back] = formats.read(tmp_path / "out.conllu")
    assert (back.document.tokens.upos, back.document.tokens.parent) == (None, None)
    assert [(m.type, m.head) for m in back.document.mentions] == [
        (m.type, None) for m in given.document.mentions
    ]
