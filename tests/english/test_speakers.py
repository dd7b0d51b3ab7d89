"""Speakers that come with the input, and second choices after a ban."""

import json

from scenes import clusters

import rcm_rules
from rcm_rules import formats


def resolved(tmp_path, *turns):
    sentences = [words.split() for _, words in turns]
    speakers = [[name] * len(words) for (name, _), words in zip(turns, sentences, strict=True)]
    line = {"doc_key": "d", "sentences": sentences, "speakers": speakers, "clusters": []}
    (tmp_path / "d.jsonl").write_text(json.dumps(line))
    [record] = formats.read(tmp_path / "d.jsonl")
    return rcm_rules.load(mentions="found")(record.document)


def test_each_given_speaker_has_an_i_of_their_own(tmp_path):
    turns = ("A", "I row ."), ("B", "I steer my boat ."), ("A", "Help me .")
    assert clusters(resolved(tmp_path, *turns)) == [["I", "me"], ["I", "my"]]


def test_i_is_the_mention_that_names_the_speaker(tmp_path):
    turns = ("Ina_Voss", "Olle Brink is here ."), ("Olle_Brink", "I was late .")
    assert clusters(resolved(tmp_path, *turns)) == [["Olle Brink", "I"]]


def test_a_speaker_is_linked_both_to_the_quotation_and_to_the_name():
    result = rcm_rules.load()('Ina Voss won the race. "I am tired," she said.')
    assert clusters(result) == [["Ina Voss", "I", "she"]]
