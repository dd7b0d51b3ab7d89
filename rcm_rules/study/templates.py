"""A template's instances, and the relations for which a corpus has them."""

from collections import Counter

from rcm_rules.dsl.syntax import And, Compare, Condition, Constant, Name, Rule, Template
from rcm_rules.study.study import Study


def instance(template: Template, name: str, *conditions: Condition) -> Rule:
    """The template's rule that fires where all the conditions hold."""
    parts = [p for c in conditions for p in (c.operands if isinstance(c, And) else (c,))]
    kept = tuple(dict.fromkeys(part for part in parts if part != Constant(True)))
    when = And(kept) if len(kept) > 1 else kept[0] if kept else Constant(True)
    return Rule(name, when, template.verdict, origin=template.name)


def relation_kinds(study: Study, when: Condition | None = None) -> Counter[tuple[str, str | None]]:
    """How often each label occurs in each direction. A symmetric one has none.

    With `when`, how often it is the anaphor's relation where that condition holds.
    """
    counts: Counter[tuple[str, str | None]] = Counter()
    for pairs in study.pairs:
        if (relations := pairs.relations) is not None:
            strings, rows = pairs.mentions.vocabulary.strings, ~relations.inherited
            if when is not None:
                any_relation = Compare(Name("anaphor.relation.type"), "!=", Constant(""))
                operation = study.engine.compiler(And((when, any_relation)))
                join = pairs.join(operation.joins)
                rows = join.relation["anaphor"][operation.rows(join)]
            for label, role in zip(
                relations.label[rows].tolist(), relations.role[rows].tolist(), strict=True
            ):
                counts[strings[label], None if strings[role] == "either" else strings[role]] += 1
    return counts
