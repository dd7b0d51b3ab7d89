"""The comments above a mined rule: what it says, and where it mends a decision."""

import textwrap
from collections.abc import Sequence

import numpy as np

from rcm_rules.core.terminal import printable, shortened
from rcm_rules.dsl.sentences import sentence
from rcm_rules.dsl.syntax import MentionRule, Rule
from rcm_rules.engine.naming import words
from rcm_rules.study.decisions import NONE, decisions
from rcm_rules.study.study import Study
from rcm_rules.tables.mentions import MentionTable

NOTED = 6  # batches in which to look for a decision that each rule mends
_WIDTH = 95


def pair_notes(study: Study, rules: Sequence[Rule], quote: bool = False) -> dict[str, list[str]]:
    """The rules are in force in the study. Only with `quote` do the notes hold its words."""
    places: dict[str, str] = {}
    for batch, pairs in zip(study.batches, study.pairs, strict=True):
        if not (wanting := [rule for rule in rules if rule.name not in places]):
            break
        part = Study(study.engine, [batch])
        part.pairs = [pairs]
        outcomes, table = part.decide(), pairs.mentions
        fired = {rule.name for rule, rows in outcomes[0].firings if len(rows)}
        for rule in (rule for rule in wanting if rule.name in fired):
            for fix in (d for d in decisions(part, rule, outcomes) if d.result == "fixed"):
                other = fix.before if fix.after == NONE else fix.after
                verb, word = ("unlinks", "from") if fix.after == NONE else ("links", "to")
                places[rule.name] = _place(
                    table, fix.anaphor, verb, quote, f" {word} {_mention(table, other, quote)}"
                )
                break
    return {rule.name: _lines(study, rule, places.get(rule.name)) for rule in rules}


def mention_notes(study: Study, rules: Sequence[MentionRule], quote: bool) -> dict[str, list[str]]:
    """The study still has the mentions that the rules drop."""
    notes = {}
    for rule in rules:
        place = None
        for batch, table in zip(study.batches, study.tables, strict=True):
            rows = study.engine.compiler(rule.when).mentions(table) & batch.key.lacks(table)
            if rows.any():
                place = _place(table, int(np.argmax(rows)), "drops", quote)
                break
        notes[rule.name] = _lines(study, rule, place)
    return notes


def _place(table: MentionTable, row: int, verb: str, quote: bool, rest: str = "") -> str:
    name = table.documents[table["document"][row]].id
    return f"In {name}, it rightly {verb} {_mention(table, row, quote)}{rest}."


def _mention(table: MentionTable, row: int, quote: bool) -> str:
    mention, document = table.mentions[row], table.documents[table["document"][row]]
    offsets = f"{mention.start}:{mention.end}"
    said = shortened(words(document, (mention.start, mention.end)))
    return f'"{said}" ({offsets})' if quote else f"the mention at {offsets}"


def _lines(study: Study, rule: Rule | MentionRule, place: str | None) -> list[str]:
    """An id or a quotation cannot break out of its comment."""
    said = filter(None, [sentence(rule, study.engine.ruleset), place])
    plain = (" ".join(printable(text).split()) for text in said)
    lines = (textwrap.wrap(text, _WIDTH, break_on_hyphens=False) for text in plain)
    return [line.encode(errors="replace").decode() for wrapped in lines for line in wrapped]
