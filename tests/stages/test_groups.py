import re

import pytest

from rcm_rules import formats, load

TEXT = "Ina met Olle. They left."


@pytest.fixture(scope="module")
def resolve():
    return load()


def members(result):
    names = {entity.id: entity.name for entity in result.chains.entities}
    return {e.name: [names[id] for id in e.members] for e in result.chains.entities if e.members}


def test_a_group_and_its_members_outlive_singletons_and_a_round_trip(resolve, tmp_path):
    [result] = resolve.pipe([TEXT], singletons=False)
    assert members(result) == {"They": ["Ina", "Olle"]}
    formats.write([result], tmp_path / "a.jsonl")
    assert [members(again) for again in formats.read(tmp_path / "a.jsonl")] == [members(result)]


def test_corefud_has_the_members_on_the_groups_first_word(resolve, tmp_path):
    formats.write([resolve(TEXT)], tmp_path / "a.conllu")
    [line] = re.findall(".*SplitAnte.*", (tmp_path / "a.conllu").read_text())
    assert line.startswith("1\tThey\t") and line.endswith("|SplitAnte=e1<e3,e2<e3")


def test_a_plural_with_an_antecedent_is_no_group(resolve):
    assert members(resolve("Ina and Olle met. They left.")) == {}


def test_explain_names_the_rule_and_the_rule_can_be_disabled(resolve, under):
    assert 'they_are_those_people fired: its members are "Ina"' in str(
        resolve.explain(TEXT, "They")[0]
    )
    assert members(under("disable they_are_those_people")(TEXT)) == {}
