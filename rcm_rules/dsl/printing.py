"""Syntax trees as text, in the canonical layout."""

from collections.abc import Iterable
from unicodedata import east_asian_width

from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.strings import quote

WIDTH = 100
INDENT = "    "


def show(node: s.Node, *, spread: bool = False) -> str:
    """A condition on one line, or a statement on as many as it needs, with no final line end.

    `spread` gives each word of a list and each operand of a statement's condition its own line.
    """
    match node:
        case s.Rule() | s.Template():
            return "\n".join(_rule(node, spread))
        case s.MentionRule() | s.RelationRule():
            return "\n".join(_stage_rule(node, spread))
        case s.GroupRule(name, when, most, examples):
            rest = (INDENT + clause for clause in (f"then members {most}", *map(show, examples)))
            return "\n".join(
                [f"group rule {name}:", *_wrapped("when ", when, INDENT, spread), *rest]
            )
        case s.NamedPath(name, pattern):
            return "\n".join(_wrapped_pattern(f"path {name} = ", pattern, ""))
        case s.Test(name, condition):
            return "\n".join(_wrapped(f"test {name} = ", condition, "", spread))
        case s.Words(name, _, _, str(source)):
            return f"words {name} from {quote(source)}"
        case s.Words(name, words, extends):
            return "\n".join(_listed(f"words {name} {'+' * extends}= ", words, "", spread))
        case s.Threshold(score):
            return f"threshold {_constant(score)}"
        case s.Import(path):
            return f"import {quote(path)}"
        case s.Disable(name):
            return f"disable {name}"
        case s.Evidence(correct, applicable, digest):
            measured = "" if digest is None else f" digest {quote(digest)}"
            return f"evidence {correct} of {applicable}{measured}"
        case s.Example(expectation, text, known_gap, stated):
            first = f"example {expectation} {quote(text)}" + " known_gap" * known_gap
            return f"\n{INDENT * 2}".join([first, *map(show, stated)])
        case s.Stated(phrase, target, value, partner):
            other = "" if partner is None else f" {quote(partner)}"
            return f"with {quote(phrase)} {target} {quote(value)}{other}"
        case s.Action(verb, target, value):
            given = quote(value) if isinstance(value, str) else _inline(value) if value else None
            return " ".join(filter(None, [verb, "to" * (target == "head"), target, given]))
    return _inline(node)


def fill(pieces: Iterable[str], indent: str) -> list[str]:
    """Lines with as many of the pieces as fit."""
    lines: list[str] = []
    for piece in pieces:
        if lines and _fits(f"{lines[-1]} {piece}"):
            lines[-1] += f" {piece}"
        else:
            lines.append(indent + piece)
    return lines


def _fits(line: str) -> bool:
    wide = 0 if line.isascii() else sum(east_asian_width(c) in "WF" for c in line[:WIDTH])
    return len(line) + wide <= WIDTH


def _constant(value: str | float | bool) -> str:
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, bool):
        return str(value).lower()
    return repr(float(value) + 0.0).removesuffix(".0")


def _inline(node: s.Node) -> str:
    match node:
        case s.Name(name):
            return name
        case s.Constant(value):
            return _constant(value)
        case s.WordList(words):
            return f"[{', '.join(map(quote, words))}]"
        case s.Compare(left, operator, right):
            return f"{_inline(left)} {operator} {_inline(right)}"
        case s.In() | s.Has() | s.Not(s.In()) if found := _lookup(node):
            return found[0] + _inline(found[1])
        case s.Contains(whole, part):
            return f"{whole.name} contains {_inline(part)}"
        case s.AliasOf(left, right, words):
            return f"{left.name} alias_of {right.name} in {_inline(words)}"
        case s.Matches(value, pattern):
            return f"{value.name} matches {quote(pattern)}"
        case s.RelationIs(relation, label, role):
            return f"{relation.name} is {quote(label)}" + (f" as {role}" if role else "")
        case s.Not(operand):
            return f"not {_operand(operand, node)}"
        case s.And(operands) | s.Or(operands):
            return f" {_joiner(node)} ".join(_operand(operand, node) for operand in operands)
    return _pattern(node)


def _pattern(node: s.Node) -> str:
    match node:
        case s.TextPattern(pattern):
            return quote(pattern)
        case s.TokenTest(condition):
            return f"[{_inline(condition)}]"
        case s.Move(name, labels):
            return name if labels is None else f"{name} {quote(labels)}"
        case s.Repeat(part, times):
            return _step(part, node) + times
        case s.Look(part, wanted):
            return f"{'with' if wanted else 'without'} {_step(part, node)}"
        case s.Steps(parts) | s.Either(parts):
            joiner = " or " if isinstance(node, s.Either) else " "
            return joiner.join(_step(part, node) for part in parts)
    raise TypeError(f"{node!r} is not a node of a rule file")


def _step(node: s.Pattern, parent: s.Pattern) -> str:
    loosest_first = (s.Either, s.Steps, s.Repeat | s.Look)
    level = next(i for i, kind in enumerate(loosest_first) if isinstance(parent, kind))
    labelled = isinstance(parent, s.Repeat) and isinstance(node, s.Move) and node.labels is not None
    grouped = labelled or isinstance(node, loosest_first[: level + 1])
    return f"({_inline(node)})" if grouped else _inline(node)


def _wrapped_pattern(lead: str, node: s.Pattern | s.TextPattern, indent: str) -> list[str]:
    """If it is too long, each alternative starts a line, and steps fill theirs."""
    line, inner = indent + lead + _inline(node), indent + INDENT
    if _fits(line):
        return [line]
    if isinstance(node, s.WordList):
        return _listed(lead, node, indent)
    if isinstance(node, s.TokenTest):
        *lines, last = _wrapped(f"{lead}[", node.condition, indent)
        return [*lines, f"{last}]"]
    if not isinstance(node, s.Either):
        return _steps(indent + lead, node, inner)
    rest = inner if lead else indent
    leads = [indent + lead, *[f"{rest}or "] * (len(node.parts) - 1)]
    return [
        line for its in zip(leads, node.parts, strict=True) for line in _steps(*its, rest + INDENT)
    ]


def _steps(lead: str, node: s.Pattern | s.TextPattern, indent: str) -> list[str]:
    """As many steps on a line as fit. A group that fits on none is opened up."""
    whole = node if isinstance(node, s.Steps) else s.Steps((node,))  # type: ignore[arg-type]
    lines = [lead]
    for part in whole.parts:
        text = _step(part, whole)
        group, times = (part.part, part.times) if isinstance(part, s.Repeat) else (part, "")
        gap = "" if lines == [lead] else " "
        if _fits(lines[-1] + gap + text):
            lines[-1] += gap + text
        elif isinstance(group, s.Either | s.Steps) and not (gap and _fits(indent + text)):
            lines[-1] += f"{gap}("
            lines += [
                *_wrapped_pattern("", group, indent),
                f"{indent.removesuffix(INDENT)}){times}",
            ]
        else:
            lines[-1:] = [lines[-1], indent + text] if gap else [lead + text]
    return lines


def _lookup(node: s.Node) -> tuple[str, s.WordList | s.Name] | None:
    """Of a condition that ends in a word list, what comes before the list, and the list."""
    match node:
        case s.In(value, words):
            return f"{value.name} in ", words
        case s.Not(s.In(value, words)):
            return f"{value.name} not in ", words
        case s.Has(mention, words):
            return f"{mention.name} has ", words
    return None


def _joiner(node: s.Node) -> str:
    return "and" if isinstance(node, s.And) else "or"


def _operand(node: s.Condition, parent: s.Node) -> str:
    # An `and` inside an `or` needs no parentheses, but is misread without them.
    grouped = isinstance(node, s.And | s.Or) or (
        isinstance(parent, s.Not) and isinstance(node, s.Compare)
    )
    return f"({_inline(node)})" if grouped else _inline(node)


def _listed(lead: str, words: s.WordList, indent: str, spread: bool = False) -> list[str]:
    line = indent + lead + _inline(words)
    if _fits(line) and not spread:
        return [line]
    pieces = [quote(word) + "," for word in words.words]
    inner = indent + INDENT
    body = [inner + piece for piece in pieces] if spread else fill(pieces, inner)
    return [f"{indent}{lead}[", *body, f"{indent}]"]


def _wrapped(lead: str, node: s.Condition, indent: str, spread: bool = False) -> list[str]:
    """A whole condition. If it is too long, each operand after the first starts a line."""
    line = indent + lead + _inline(node)
    if _fits(line) and not spread:
        return [line]
    if not isinstance(node, s.And | s.Or):
        return _part(lead, node, indent, line)
    return _operands(lead, node, indent, indent + INDENT)


def _part(lead: str, node: s.Condition, indent: str, line: str) -> list[str]:
    """One operand: `line` if that fits, or else broken inside its brackets."""
    if _fits(line):
        return [line]
    if (found := _lookup(node)) and isinstance(found[1], s.WordList):
        return _listed(lead + found[0], found[1], indent)
    if isinstance(node, s.Not) and isinstance(node.operand, s.And | s.Or):
        lead, node = lead + "not ", node.operand
    if not isinstance(node, s.And | s.Or):
        return [line]
    inner = indent + INDENT
    if _fits(inner + _inline(node)):
        return [f"{indent}{lead}(", inner + _inline(node), f"{indent})"]
    return [f"{indent}{lead}(", *_operands("", node, inner, inner), f"{indent})"]


def _operands(lead: str, node: s.And | s.Or, first: str, rest: str) -> list[str]:
    lines = []
    for i, operand in enumerate(node.operands):
        indent, word = (rest, f"{_joiner(node)} ") if i else (first, lead)
        lines += _part(word, operand, indent, indent + word + _operand(operand, node))
    return lines


def _rule(node: s.Rule | s.Template, spread: bool) -> list[str]:
    clauses = [f"then {node.verdict}"]
    if isinstance(node, s.Rule):
        head = "pinned " * node.pinned + "heuristic " * node.heuristic + f"rule {node.name}"
        head += f" from {node.origin}" if node.origin else ""
        clauses += [] if node.weight is None else [f"weight {_constant(node.weight)}"]
        clauses += [show(node.evidence)] if node.evidence else []
    else:
        head = f"template {node.name}" + " for each relation" * node.for_each_relation
        if tests := ", ".join([s.ANY] * node.open + [test.name for test in node.refinements]):
            first, *rest = fill(f"refine with {tests}".split(), INDENT * 2)
            clauses += [first.lstrip(), *(line.removeprefix(INDENT) for line in rest)]
    clauses += map(show, node.examples)
    implied = isinstance(node, s.Template) and node.open and node.when == s.Constant(True)
    when = [] if implied else _wrapped("when ", node.when, INDENT, spread)
    return [f"{head}:", *when, *(INDENT + clause for clause in clauses)]


def _stage_rule(node: s.StageRule, spread: bool) -> list[str]:
    head = f"{s.keyword(node)} {node.name}"
    lines = _wrapped_pattern("find ", node.find, INDENT) if node.find else []
    if isinstance(node, s.MentionRule):
        if not node.find or node.when != s.Constant(True):
            lines += _wrapped("when ", node.when, INDENT, spread)
        head = "pinned " * node.pinned + head + (f" from {node.origin}" if node.origin else "")
        clauses = ["then " + ", ".join(map(show, node.actions))]
        clauses += [show(node.evidence)] if node.evidence else []
    else:
        for word, path in (("arg1", node.arg1), ("arg2", node.arg2), ("unless", node.unless)):
            lines += _wrapped_pattern(f"{word} ", path, INDENT) if path else []
        clauses = [f"then add {quote(node.label)}"]
    clauses += map(show, node.examples)
    return [f"{head}:", *lines, *(INDENT + clause for clause in clauses)]
