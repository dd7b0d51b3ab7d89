"""A text resolves like a clean one, however it was saved or copied."""

from unicodedata import normalize

import pytest

from rcm_rules import load
from rcm_rules.core.entity_types import category
from rcm_rules.dsl.parser import parse

TEXT = "Zoë Müller runs a café in Malmö.\nShe opened the café in May.\n\nMüller lives in Lund.\n"
RULE = 'rule apart:\n    when anaphor.head == "café"\n    then never\n'
WAYS = {
    "accents apart": lambda text: normalize("NFD", text),
    "colours": lambda text: text.replace("Zoë Müller", "\x1b[1;32mZoë Müller\x1b[0m"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
}


def entities(text, rule=RULE):
    result = load(rules=parse(rule, "own.rcm"))(text)
    words = [[normalize("NFC", result.words(m)) for m in cluster] for cluster in result.clusters()]
    return words, [(entity.name, entity.type) for entity in result.entities]


@pytest.mark.parametrize("way", WAYS)
def test_the_entities_are_the_same(way):
    assert entities(WAYS[way](TEXT)) == entities(TEXT) != entities(TEXT, "")


def test_so_is_a_rule_with_its_accents_apart():
    assert entities(TEXT, normalize("NFD", RULE)) == entities(TEXT)


@pytest.mark.parametrize("label", [" PER ", "per.", "ＰＥＲ"])
def test_a_type_is_understood_as_typed(label):
    assert category(label) == "person"
