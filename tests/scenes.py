"""Documents whose mentions and first pass a test dictates, so that no model's score matters."""

import re

import rcm_rules
from rcm_rules.dsl.parser import parse

_MARK = re.compile(r"\[([^][|]+)(?:\|(\w+))?\]")


def scene(marked, **fields):
    """`[Ina|a] left. [She|a] ran.` has the mentions m0 and m1, in one given entity."""
    text, mentions, done = "", [], 0
    for found in _MARK.finditer(marked):
        text += marked[done : found.start()]
        id, start = f"m{len(mentions)}", len(text)
        text, done = text + found[1], found.end()
        mentions.append({"id": id, "start": start, "end": len(text), "entity": found[2] or id})
    return {"text": text + marked[done:], "mentions": mentions, **fields}


def over_given(*layers, **options):
    """A resolver that lays each text of rules over the one before, and over the given chains."""
    resolver = rcm_rules.load(first_pass="given", **options)
    # The scenes put any names in one chain.
    resolver.engine = resolver.engine.under([parse("disable different_given_names", "scenes")])
    for number, text in enumerate(layers):
        resolver.engine = resolver.engine.under([parse(text, f"layer{number}.rcm")])
    return resolver


def rule(name, antecedent, anaphor, verdict):
    when = f'antecedent.text == "{antecedent.lower()}" and anaphor.text == "{anaphor.lower()}"'
    return f"rule {name}: when {when} then {verdict}\n"


def clusters(result):
    return [[result.words(mention) for mention in cluster] for cluster in result.clusters()]


def partition(data):
    """The entities of a JSON object, whatever they are called."""
    groups = {}
    for mention in data["mentions"]:
        groups.setdefault(mention["entity"], set()).add(mention["id"])
    return set(map(frozenset, groups.values()))


def without_shipped_rules():
    return "".join(f"disable {name}\n" for name in rcm_rules.load().engine.ruleset.rules)
