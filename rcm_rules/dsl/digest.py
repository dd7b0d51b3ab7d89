"""What a rule means, apart from how it is spelt."""

from dataclasses import replace
from hashlib import sha256

from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.ruleset import RuleSet


def digest(rule: s.AnyRule, ruleset: RuleSet) -> str:
    """Eight hex digits for the expanded condition and the verdict. Order and layout don't count."""
    if isinstance(rule, s.Rule | s.Template):
        meaning = f"{show(expand(rule.when, ruleset))} then {rule.verdict}"
    elif isinstance(rule, s.GroupRule):
        meaning = f"{show(expand(rule.when, ruleset))} then members {rule.most}"
    elif isinstance(rule, s.MentionRule) and rule.find is None and rule.actions[0].verb == "drop":
        meaning = f"{show(expand(rule.when, ruleset))} then drop"
    else:
        needed = ruleset.needed_by([rule])
        parts = (
            (rule.find, rule.when, rule.actions)
            if isinstance(rule, s.MentionRule)
            else replace(rule, name="", examples=())
        )
        meaning = ascii(
            [parts, *(sorted(d.items()) for d in (needed.tests, needed.words, needed.paths))]
        )
    return sha256(meaning.encode()).hexdigest()[:8]


def is_stale(rule: s.Rule | s.MentionRule, ruleset: RuleSet) -> bool:
    """Whether the rule has changed its meaning since its evidence was measured."""
    measured = rule.evidence and rule.evidence.digest
    return bool(measured) and measured != digest(rule, ruleset)


def expand(node: s.Condition, ruleset: RuleSet) -> s.Condition:
    """The condition with tests and word lists written out, and words and operands sorted."""
    match node:
        case s.Name(name) if name in ruleset.tests:
            return expand(ruleset.tests[name], ruleset)
        case s.In(_, words) | s.Has(_, words):
            listed = ruleset.word_list(words).words
            return replace(node, words=s.WordList(tuple(sorted({w.lower() for w in listed}))))
        case s.AliasOf(_, _, s.Name() as words):
            lines = {"\t".join(sorted(row)).lower() for row in ruleset.word_list(words).rows}
            return replace(node, words=s.WordList(tuple(sorted(lines))))
        case s.Not(operand):
            return replace(node, operand=expand(operand, ruleset))
        case s.And(operands) | s.Or(operands):
            parts = {}
            for operand in operands:
                whole = expand(operand, ruleset)
                for part in s.children(whole) if type(whole) is type(node) else [whole]:
                    parts[show(part)] = part
            ordered = tuple(parts[text] for text in sorted(parts))
            return ordered[0] if len(ordered) == 1 else replace(node, operands=ordered)
    return node
