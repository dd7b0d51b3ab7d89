"""A language with no analyser: invented German, in which only FEATS tell the antecedent."""

import random

import pytest

import rcm_rules
from rcm_rules import formats
from rcm_rules.languages import load_language
from rcm_rules.scoring import score
from rcm_rules.training import train

FORMS = {"Masc": ("der", "er"), "Fem": ("die", "sie"), "Neut": ("das", "es")}


def sentence(name, rows):
    lines = [
        f"{i}\t{word}\t{word}\t{upos}\t_\t{feats}\t{head}\t{deprel}\t_\t{misc}"
        for i, (word, upos, feats, head, deprel, misc) in enumerate(rows, 1)
    ]
    text = " ".join(row[0] for row in rows)
    return "\n".join([f"# sent_id = {name}", f"# text = {text}", *lines]) + "\n\n"


def treebank(path, first, last):
    """Three nouns that no other document has, then a pronoun for one of them."""
    text = "# global.Entity = eid-etype-head-other\n"
    for n in range(first, last):
        chance = random.Random(n)
        text += f"# newdoc id = d{n}\n"
        for i, gender in enumerate(chance.sample(sorted(FORMS), 3)):
            entity, noun = f"e{n}{gender}", f"Ding{n}x{i}"
            rows = [
                (FORMS[gender][0], "DET", "Definite=Def", 2, "det", f"Entity=({entity}--2"),
                (noun, "NOUN", f"Gender={gender}|Number=Sing", 3, "nsubj", f"Entity={entity})"),
                ("steht", "VERB", "_", 0, "root", "_"),
            ]
            text += sentence(f"d{n}-{i}", rows)
        gender = chance.choice(sorted(FORMS))
        feats = f"Case=Nom|Gender={gender}|Number=Sing|Person=3|PronType=Prs"
        pronoun = FORMS[gender][1], "PRON", feats, 2, "nsubj", f"Entity=(e{n}{gender}--1)"
        text += sentence(f"d{n}-3", [pronoun, ("fällt", "VERB", "_", 0, "root", "_")])
    path.write_text(text, "utf-8")
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ud")
    (folder / "recipe.yaml").write_text("folds: 2\ncorrections: 0\n")
    corpus = formats.read(treebank(folder / "train.conllu", 0, 40))
    train(corpus, folder / "model", lang="ud", recipe=folder / "recipe.yaml")
    return folder / "model"


def test_grammatical_gender_is_learned(model, tmp_path):
    key = list(formats.read(treebank(tmp_path / "dev.conllu", 100, 130)))
    assert score(key, rcm_rules.load(model).pipe(key)).conll == 1


def test_rules_are_mined_and_audited(model, tmp_path, rcm):
    corpus, rules = treebank(tmp_path / "dev.conllu", 100, 130), tmp_path / "own.rcm"
    rules.write_text("rule genders:\n    when gender_clash\n    then never\n")
    assert rcm("mine", corpus, "--model", model, "-o", rules).status == 0
    options = "--rules", rules, "--only", "genders", "--fail-under", "100%"
    status, out, _ = rcm("audit", corpus, "--model", model, *options)
    assert status == 0 and "genders" in out


def test_a_possessive_is_described_by_its_owner(tmp_path):
    feats = "Gender=Fem|Gender[psor]=Masc|Number=Plur|Number[psor]=Sing|Person=3|Poss=Yes"
    rows = [
        ("seine", "DET", feats, 2, "det:poss", "Entity=(e1--2(e2--1)"),
        ("Tassen", "NOUN", "Case=Acc|Gender=Fem|Number=Plur", 0, "root", "Entity=e1)"),
    ]
    (path := tmp_path / "a.conllu").write_text(sentence("s", rows))
    language = load_language("ud")
    [document] = language.analyser.analyse([record.document for record in formats.read(path)])
    cups, his = language.describe(document, sorted(document.mentions, key=lambda m: -m.end))
    assert (his.kind, his.gender, his.number) == ("pronoun", "male", "singular")
    assert (cups.gender, cups.number, cups.determiner) == ("female", "plural", "possessive")


def test_what_needs_an_analyser_or_an_embedded_model_is_refused(model, tmp_path):
    with pytest.raises(rcm_rules.RcmError, match="has no syntax"):
        rcm_rules.load(model)("Der Tisch steht. Er fällt.")
    [record] = formats.read(treebank(tmp_path / "a.conllu", 0, 1))
    with pytest.raises(rcm_rules.RcmError, match="cannot find mentions"):
        rcm_rules.load(model, mentions="found")(record)
    with pytest.raises(rcm_rules.RcmError, match="rcm train --lang ud"):
        rcm_rules.load(lang="ud")
