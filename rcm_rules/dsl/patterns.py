"""Walking the patterns and conditions of a statement."""

from collections.abc import Iterator

from rcm_rules.dsl import syntax as s


def patterns_of(statement: s.Statement) -> list[s.Pattern | s.TextPattern]:
    match statement:
        case s.MentionRule(_, find):
            return [find] if find else []
        case s.RelationRule(_, find, arg1, arg2, unless):
            return [find, arg1, arg2, *([unless] if unless else [])]
        case s.NamedPath(_, pattern):
            return [pattern]
    return []


def parts(node: s.Node) -> tuple[s.Node, ...]:
    match node:
        case s.Steps(inner) | s.Either(inner) | s.And(inner) | s.Or(inner):
            return inner
        case s.Repeat(part) | s.Look(part) | s.TokenTest(part) | s.Not(part):
            return (part,)
    return ()


def nodes(*roots: s.Node) -> Iterator[tuple[s.Node, int]]:
    """Patterns and conditions and those inside them, in reading order, with depths from 1."""
    stack = [(root, 1) for root in reversed(roots)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        stack += [(part, depth + 1) for part in reversed(parts(node))]


def nodes_of(statement: s.Statement) -> Iterator[tuple[s.Node, int]]:
    condition = s.condition_of(statement)
    return nodes(*patterns_of(statement), *([condition] if condition else []))


def names_of(statement: s.Statement) -> set[str]:
    """Every attribute, test, word list and path that a statement names itself."""
    inner = [node for node, _ in nodes_of(statement)]
    inner += statement.actions if isinstance(statement, s.MentionRule) else ()
    return {
        part.name
        for node in inner
        for part in (node, *vars(node).values())
        if isinstance(part, s.Name | s.Move)
    }
