"""Rules and conditions as English sentences."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.phrasing import OF_MENTION, OF_PAIR
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.ruleset import RuleSet

_OPENINGS = {
    "more_likely": "Two mentions are more likely to corefer",
    "less_likely": "Two mentions are less likely to corefer",
    "always": "Two mentions always corefer",
    "never": "Two mentions never corefer",
    "heuristic always": "The first pass links two mentions",
    "heuristic never": "The first pass does not link two mentions",
}
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_AMOUNTS = {
    **{"==": "exactly", "!=": "other than", "<": "less than"},
    **{"<=": "at most", ">": "more than", ">=": "at least"},
}
_NOTHING = {("==", 0): True, ("<", 1): True, ("!=", 0): False, (">=", 1): False, (">", 0): False}
_SUBJECT = re.compile(
    r"(they|it|each mention|the first pass scores the pair|the an\w+(?:'s entity|'s partner)?) (.*)"
)
_SPELT_OUT = 4  # a named test with more parts than this goes by its name
_LISTED = 6  # words of a list


def sentence(rule: s.AnyRule, ruleset: RuleSet | None = None) -> str:
    """What the rule says. With the `ruleset`, short named tests are spelt out."""
    if isinstance(rule, s.RelationRule):
        return f"The relation {rule.label} is added at {_found(rule.find, ruleset)}."
    if isinstance(rule, s.GroupRule):
        return f"An antecedent is one of an anaphor's members when {clause(rule.when, ruleset)}."
    if isinstance(rule, s.MentionRule):
        return _of_mention(rule, ruleset)
    if isinstance(rule, s.GroupRule):
        return f"Up to {rule.most} antecedents form a group when {clause(rule.when, ruleset)}."
    opening = _OPENINGS["heuristic " * (isinstance(rule, s.Rule) and rule.heuristic) + rule.verdict]
    if rule.when == s.Constant(True):
        return f"{opening}."
    return f"{opening} when {clause(rule.when, ruleset)}."


def _of_mention(rule: s.MentionRule, ruleset: RuleSet | None) -> str:
    where = f" at {_found(rule.find, ruleset)}" if rule.find else ""
    when = "" if rule.when == s.Constant(True) else f" when {clause(rule.when, ruleset)}"
    return f"A mention is {_series(list(map(_done, rule.actions)), 'and')}{where}{when}."


def _done(action: s.Action) -> str:
    match action:
        case s.Action("set", target, value):
            return f'given the {target} "{value}"'
        case s.Action("trim", _, str(pattern)):
            return f"trimmed of /{pattern}/"
        case s.Action("trim", _, s.WordList() | s.Name() as words):
            return f"trimmed of words from {_list(words)}"
    return {"trim": "trimmed to its head", "drop": "dropped", "add": "added"}[action.verb]


def _found(pattern: s.Pattern | s.TextPattern, ruleset: RuleSet | None) -> str:
    match pattern:
        case s.TextPattern(expression):
            return f"each match of /{expression}/"
        case s.WordList():
            return f"each phrase from {_list(pattern)}"
        case s.Move(name):
            return f"each phrase from the list `{name}`"
        case s.TokenTest(condition):
            return f"each word where {clause(condition, ruleset)}"
    return "each run of words that its pattern finds"


def clause(condition: s.Condition, ruleset: RuleSet | None = None, holds: bool = True) -> str:
    """That the condition holds, or that it does not, in words that can follow "when"."""
    node, holds = _opened(condition, ruleset, holds)
    if not isinstance(node, s.And | s.Or):
        return _leaf(node, holds, ruleset)
    every = isinstance(node, s.And) == holds
    return _joined(list(_parts(node, ruleset, holds, every)), every)


def _opened(node: s.Condition, ruleset: RuleSet | None, holds: bool) -> tuple[s.Condition, bool]:
    while True:
        test = ruleset.tests.get(node.name) if ruleset and isinstance(node, s.Name) else None
        if isinstance(node, s.Not):
            node, holds = node.operand, not holds
        elif test and sum(not s.children(part) for part, _ in s.walk(test)) <= _SPELT_OUT:
            node = test
        else:
            return node, holds


def _parts(node: s.Condition, ruleset: RuleSet | None, holds: bool, every: bool) -> Iterable[str]:
    for operand in s.children(node):
        inner, its = _opened(operand, ruleset, holds)
        if not isinstance(inner, s.And | s.Or):
            yield _leaf(inner, its, ruleset)
        elif (isinstance(inner, s.And) == its) == every:
            yield from _parts(inner, ruleset, its, every)
        else:
            words = clause(inner, ruleset, its)
            single = words.startswith(("each ", "either ")) and not re.search(" and | or ", words)
            yield words if single else f"({words})"


def _joined(parts: list[str], every: bool) -> str:
    """What is said of both mentions is said once, and so is a subject that repeats."""
    both, word = ("each mention ", "and") if every else ("either mention ", "or")
    for part in list(parts := list(dict.fromkeys(parts))):
        twin = part.replace("the antecedent ", "the anaphor ", 1)
        if part.startswith("the antecedent ") and twin in parts and f" {word} " not in part:
            parts[parts.index(part)] = part.replace("the antecedent ", both, 1)
            parts.remove(twin)
    split = [found.groups() if (found := _SUBJECT.fullmatch(p)) else (p, "") for p in parts]
    said = [
        f"{subject} {_series([rest for _, rest in group], word)}".rstrip()
        for subject, group in groupby(split, lambda pair: pair[0])
    ]
    said = [part.replace("each mention has no ", "neither mention has a ") for part in said]
    if len(said) > 3 and any(", " in part or f" {word} " in part for part in said):
        return f"{'; '.join(said[:-1])}; {word} {said[-1]}"
    return _series(said, word, comma=any(f" {word} " in part for part in said))


def _series(items: Sequence[str], word: str, comma: bool = False) -> str:
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])}{',' * comma} {word} {items[-1]}"


def _leaf(node: s.Condition, holds: bool, ruleset: RuleSet | None) -> str:
    match node:
        case s.Constant(value):
            return "anything holds" if bool(value) == holds else "the impossible holds"
        case s.Name(name):
            return _filled(_phrase(name) or _from_doc(name), name, holds)
        case s.Compare(s.Constant() as left, operator, s.Name() as right):
            return _leaf(s.Compare(right, _MIRRORED.get(operator, operator), left), holds, ruleset)
        case s.Compare(s.Name(name), operator, right):
            return _compared(name, operator if holds else _OPPOSITE[operator], right, ruleset)
        case s.In(s.Name(name), s.WordList(words)) if 0 < len(words) <= _LISTED:
            return _one_of(name, words, holds)
        case s.In(s.Name(name), words):
            return f"{_noun(name)} is {'not ' * (not holds)}in {_list(words)}"
        case s.Has(s.Name(name), words):
            return f"{_noun(name)} has {'a' if holds else 'no'} word from {_list(words)}"
        case s.Contains(whole, part):
            its = f"the words of {_noun(part.name)}" if isinstance(part, s.Name) else show(part)
            return f"{_noun(whole.name)} {'contains' if holds else 'does not contain'} {its}"
        case s.AliasOf(left, right, words):
            alias = f"is {'not ' * (not holds)}an alias of"
            return f"{_noun(left.name)} {alias} {_noun(right.name)} in {_list(words)}"
        case s.Matches(s.Name(name), pattern):
            return f"{_noun(name)} {'matches' if holds else 'does not match'} /{pattern}/"
        case s.RelationIs(s.Name(name), label, role):
            who = _noun(name.removesuffix(".relation")) if "." in name else "each mention"
            if not holds and "." not in name:
                who, holds = "not both mentions", True
            place = {"arg1": "the first argument of", "arg2": "the second argument of"}
            verb = "are" if who.endswith("mentions") else "is" if holds else "is not"
            return f"{who} {verb} {place.get(role or '', 'in')} the relation {label}"
    return f"`{show(node)}` {'holds' if holds else 'does not hold'}"


def _compared(name: str, operator: str, right: s.Name | s.Constant, ruleset: RuleSet | None) -> str:
    if isinstance(right, s.Name):
        (one, _, trait), (other, _, same) = name.partition("."), right.name.partition(".")
        if {one, other} == {"antecedent", "anaphor"} and trait == same and operator in ("==", "!="):
            if trait == "quoted":
                return f"{'both or neither are' if operator == '==' else 'only one is'} quoted"
            verb = "have" if operator == "==" else "do not have"
            return f"they {verb} the same {_noun(trait).removeprefix('the ')}"
        how = {"==": "the same as", "!=": "not the same as"}.get(operator) or _AMOUNTS[operator]
        return f"{_noun(name)} is {how} {_noun(right.name)}"
    if isinstance(right.value, bool):
        return clause(s.Name(name), ruleset, right.value == (operator == "=="))
    if isinstance(right.value, str):
        return _one_of(name, [right.value], operator == "==")
    nothing = _NOTHING.get((operator, right.value))  # type: ignore[arg-type]
    if nothing is not None and (special := _phrase(name, "=0")):
        return _filled(special, name, nothing)
    phrase = _phrase(name) or f"{_noun(name)} is {{x}}"
    amount = f"{_AMOUNTS[operator]} {show(right)}"
    if "(s)" in phrase:
        amount = re.sub(r" 1$", " one", amount.replace("less", "fewer"))
        amount = {True: "no", False: "at least one", None: amount}[nothing]
        phrase = phrase.replace("(s)", "" if amount.endswith("one") else "s")
    return _filled(phrase, name, True, amount)


def _one_of(name: str, values: Sequence[str], holds: bool) -> str:
    """A value of a closed set is a plain word; any other is quoted."""
    closed = name in ATTRIBUTES and bool(ATTRIBUTES[name].values)
    if len(values) == 1 and (special := _phrase(name, f"={values[0]}")):
        return _filled(special, name, holds)
    if list(values) in ([""], ["unknown"] * closed):
        return f"{_noun(name)} is {'not ' * (not holds)}{values[0] or 'empty'}"
    shown = _series([value if closed else f'"{value}"' for value in values], "or")
    phrase = None if ".relation." in name else _phrase(name)
    return _filled(phrase or f"{_noun(name)} [is|is not] {{x}}", name, holds, shown)


def _phrase(name: str, value: str = "") -> str | None:
    if name.startswith("token."):
        return None
    return (OF_MENTION if "." in name else OF_PAIR).get(name.rpartition(".")[2] + value)


def _from_doc(name: str) -> str:
    """The first sentence of the registry's wording, negated at its verb if that is plain."""
    if name not in ATTRIBUTES:
        return f"the test `{name}` [holds|fails]"
    doc = re.split(r"\. |: |; |, as |, such as |\.$", ATTRIBUTES[name].doc.replace("`", ""))[0]
    doc = re.sub(r"^it\b", "{it}" if "." in name else "it", doc[:1].lower() + doc[1:])
    subject = r"(\{it\}|they|the (?:two \w+|ana\w+|ante\w+)(?:'s \w+)?)"
    if not (found := re.fullmatch(rf"{subject} (\w+) (.*)", doc)):
        return f"[|it is not so that ]{doc}"
    who, verb, rest = found.groups()
    if verb in ("is", "are", "was", "were"):
        return f"{who} [{verb}|{verb} not] {rest}"
    plain = "have" if verb == "has" else re.sub(r"(?:(?<=ch|sh|ss)e)?s$", "", verb)
    return f"{who} [{verb}|{'do' if plain == verb else 'does'} not {plain}] {rest}"


def _filled(phrase: str, name: str, holds: bool, value: str = "") -> str:
    phrase = re.sub(r"\[([^]|]*)\|([^]|]*)\]", r"\1" if holds else r"\2", phrase)
    article = "an" if value.startswith(tuple("aeiou")) else "a"
    it = _noun(name.rpartition(".")[0]) if "." in name else ""
    slots = {"{it}": it, "{x}": value, "{a}": f"{article} {value}"}
    return re.sub(r"\{(?:it|x|a)\}", lambda found: slots[found[0]], phrase)


def _noun(name: str) -> str:
    """`anaphor.partner.first_word` is "the anaphor's partner's first word"."""
    words = "'s ".join(name.replace("_", " ").split("."))
    return re.sub(r"^the mention$", "it", f"the {words}").replace("the mention's", "its")


def _list(words: s.WordList | s.Name) -> str:
    if isinstance(words, s.Name):
        return f"the list `{words.name}`"
    shown = [f'"{word}"' for word in words.words[:_LISTED]]
    return f"the list {', '.join(shown)}" + " …" * (len(words.words) > _LISTED)
