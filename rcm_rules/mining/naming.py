"""How a mined rule is written: its tests in reading order, and a name made of their words."""

from collections.abc import Sequence

from rcm_rules.dsl.printing import show
from rcm_rules.dsl.syntax import (
    Compare,
    Condition,
    Constant,
    Name,
    Not,
    RelationIs,
    children,
    names,
)
from rcm_rules.mining.instances import slug

_SIGNS = {"==": "", "!=": "not", ">=": "from", "<": "under"}
# "anaphor_pronoun" says it as well as "anaphor_kind_pronoun".
_IMPLIED = ("mention", "kind", "category", "number", "gender", "animacy", "determiner", "role")


def in_reading_order(tests: Sequence[Condition]) -> list[Condition]:
    """The anaphor, the antecedent, then the pair; and of two bounds on one side, the tighter."""

    def implied(test: Condition, other: Condition) -> bool:
        match test, other:
            case (
                Compare(a, (">=" | "<") as sign, Constant(float() | int() as x)),
                Compare(b, its_sign, Constant(float() | int() as y)),
            ) if (a, sign) == (b, its_sign):
                return y > x if sign == ">=" else y < x
        return False

    def place(test: Condition) -> tuple[int, str]:
        first = next(names(test), Name("")).name
        return {"anaphor": 0, "antecedent": 1}.get(first.partition(".")[0], 2), show(test)

    return sorted((t for t in tests if not any(implied(t, other) for other in tests)), key=place)


def name_of(prefix: str, when: Condition) -> str:
    return slug(prefix, _words(when))


def _words(test: Condition) -> str:
    match test:
        case Name(name):
            return name.removeprefix("mention.")
        case Not(inner):
            return f"not {_words(inner)}"
        case Compare(Name(name), sign, Constant(value)):
            implied = _IMPLIED[:1] if value in ("unknown", "none") else _IMPLIED
            kept = [word for word in name.split(".") if word not in implied]
            return " ".join([*kept, _SIGNS.get(sign, ""), str(value)])
        case RelationIs(Name(name), label, role):
            return f"{name.removesuffix('relation')} {label} {role or ''}"
    return " ".join(map(_words, children(test)))
