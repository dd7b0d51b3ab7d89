"""Hypothesis strategies for well-typed rules, drawn from the attribute registry."""

from hypothesis import strategies as st

from rcm_rules.attributes import ATTRIBUTES, Type
from rcm_rules.dsl import syntax as s

WORDS = ("the", "she", "her", "it", "chief", "orrin", "ina", "the chief", "former", "ferry")
LABELS = ("EMP-ORG", "EMP-ORG/Employ-Executive", "EMP-ORG/Employ-Staff", "PER-SOC/Family")
PATTERNS = ("^the ", "r$", r"\w \w", "[aeiou]{2}", "^(?:s?he|it)$")
NUMBERS = (-1.0, 0.0, 0.25, 0.5, 1.0, 2.0, 3.0, 10.0)
ORDERINGS = ("==", "!=", "<", "<=", ">", ">=")


def leaves(attributes=None, words=WORDS, labels=LABELS):
    """Conditions without `and`, `or` or `not`. `attributes` names those to use: by default all."""
    chosen = [ATTRIBUTES[name] for name in attributes or ATTRIBUTES]
    names = {kind: [s.Name(a.name) for a in chosen if a.type is kind] for kind in Type}
    equality = st.sampled_from(ORDERINGS[:2])

    def values(name):
        return st.sampled_from(ATTRIBUTES[name.name].values or words)

    def lists(elements):
        return st.lists(elements, max_size=3).map(lambda listed: s.WordList(tuple(listed)))

    def comparisons(name, signs, constants):
        others = st.sampled_from(names[ATTRIBUTES[name.name].type]) | constants.map(s.Constant)
        return st.builds(s.Compare, st.just(name), signs, others) | st.builds(
            s.Compare, constants.map(s.Constant), signs, st.just(name)
        )

    forms = {
        Type.BOOLEAN: lambda name: st.just(name) | comparisons(name, equality, st.booleans()),
        Type.NUMBER: lambda name: comparisons(
            name, st.sampled_from(ORDERINGS), st.sampled_from(NUMBERS)
        ),
        Type.STRING: lambda name: st.one_of(
            comparisons(name, equality, values(name)),
            st.builds(s.In, st.just(name), lists(values(name) | values(name).map(str.title))),
            st.builds(s.Matches, st.just(name), st.sampled_from(PATTERNS)),
        ),
        Type.MENTION: lambda name: st.builds(s.Has, st.just(name), lists(st.sampled_from(words))),
        Type.RELATION: lambda name: st.builds(
            s.RelationIs,
            st.just(name),
            st.sampled_from(labels),
            st.sampled_from([None, "arg1", "arg2"]),
        ),
    }
    typed = [st.sampled_from(names[kind]).flatmap(forms[kind]) for kind in Type if names[kind]]
    return st.one_of(*typed, st.booleans().map(s.Constant))


def conditions(attributes=None, words=WORDS, labels=LABELS, max_leaves=8):
    """Conditions that pass the type checker, as long as `words` are in lower case."""

    def joined(inner):
        operands = st.lists(inner, min_size=2, max_size=4).map(tuple)
        return st.builds(s.Not, inner) | st.builds(s.And, operands) | st.builds(s.Or, operands)

    return st.recursive(leaves(attributes, words, labels), joined, max_leaves=max_leaves)
