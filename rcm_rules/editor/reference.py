"""The attribute reference and the TextMate grammar, generated so that they cannot drift.

Run `python -m rcm_rules.editor.reference` in the root of a checkout to rewrite both.
"""

import json
from pathlib import Path

from rcm_rules.attributes import ATTRIBUTES, Attribute
from rcm_rules.core.files import writing
from rcm_rules.dsl.strings import quote
from rcm_rules.editor.highlighting import textmate_grammar

_OPENING = """\
# Attributes

What a [rule](language.md) can test. This page is generated from the registry that the checker and
the compiler use: `python -m rcm_rules.editor.reference` rewrites it.

- `MENTION` is `antecedent`, `anaphor`, `antecedent.partner` or `anaphor.partner`. In a
  [mention rule](mentions.md) or a pattern it is `mention`.
- `SIDE` is `antecedent` or `anaphor`.
- A partner is the other argument of a relation that the mention stands in.
- † marks what exists only after the first pass, so that a `heuristic rule` cannot use it. That is
  also true of every attribute of a partner.
"""
_SIDES = ("antecedent", "anaphor")
_OWNERS = {"MENTION": (*_SIDES, *(f"{side}.partner" for side in _SIDES)), "SIDE": _SIDES}


def describe(attribute: Attribute) -> str:
    """An attribute's meaning and its possible values, as one line of Markdown."""
    text = " ".join(attribute.doc.split())
    if attribute.values:
        text += f" One of {', '.join(f'`{quote(value)}`' for value in attribute.values)}."
    return text + " In lower case." * attribute.lower_case


def attribute_page() -> str:
    groups: dict[str, dict[str, Attribute]] = {}
    for attribute in (a for a in ATTRIBUTES.values() if a.subject != "mention"):
        groups.setdefault(attribute.group, {}).setdefault(_pattern(attribute), attribute)
    lines = [_OPENING.rstrip()]
    for group, attributes in groups.items():
        lines += ["", f"## {group}", "", "| Attribute | Type | Meaning |", "|---|---|---|"]
        for name, attribute in attributes.items():
            meaning = describe(attribute).replace("|", r"\|")
            late = " †" * attribute.after_first_pass
            lines.append(f"| `{name}`{late} | {attribute.type.value} | {meaning} |")
    return "\n".join(lines) + "\n"


def _pattern(attribute: Attribute) -> str:
    """The name under which an attribute and its like are listed once."""
    for placeholder, owners in _OWNERS.items():
        for owner in reversed(owners):
            if f"{attribute.name}.".startswith(f"{owner}."):
                rest = attribute.name.removeprefix(owner)
                twins = (ATTRIBUTES.get(other + rest) for other in owners)
                if all(twin and twin.doc == attribute.doc for twin in twins):
                    return placeholder + rest
    return attribute.name


def generated() -> dict[str, str]:
    """What each generated file should hold, by its path in a checkout."""
    grammar = json.dumps(textmate_grammar(), indent=2, ensure_ascii=False) + "\n"
    return {"docs/attributes.md": attribute_page(), "grammar/rcm.tmLanguage.json": grammar}


if __name__ == "__main__":
    for path, content in generated().items():
        with writing(Path(path)) as stream:
            stream.write(content)
