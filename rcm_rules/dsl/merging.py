"""Writing newly mined rules into a file that a person may have edited."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from rcm_rules.core.errors import RcmError
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.comments import restate
from rcm_rules.dsl.digest import digest, is_stale
from rcm_rules.dsl.formatting import statement_end
from rcm_rules.dsl.grammar import tokenize
from rcm_rules.dsl.imports import Source
from rcm_rules.dsl.loading import Stack, lay, shipped
from rcm_rules.dsl.parser import parse
from rcm_rules.dsl.printing import show

NOTE = "#: "  # opens the miner's own comments, which it rewrites with their statement
_NOTES = re.compile(rf"(?:^{NOTE}.*\n)*\Z", re.MULTILINE)
Mined = s.Rule | s.MentionRule


class Change(NamedTuple):
    """What became of a rule. `kept` and `withheld` leave the text as it was, and say why."""

    action: Literal["added", "refreshed", "dropped", "kept", "withheld"]
    rule: str
    reason: str

    def __str__(self) -> str:
        return f"{self.action} {self.rule}: {self.reason}"


def merge(
    existing_text: str,
    path: str | Path,
    mined: Sequence[Mined],
    base: Sequence[Sequence[Source]] | None = None,
    notes: Mapping[str, Sequence[str]] | None = None,
) -> tuple[str, list[Change]]:
    """The file's text with its mined rules brought up to date, and what was done to each.

    `base` holds the layers under the file, whose tests its rules use: by default the shipped
    English ones. Text outside the mined rules is left as it is, and so are its line ends.
    `notes` holds the lines to write above each rule.
    """
    file = parse(existing_text, path)
    stack = lay([*([shipped("en")] if base is None else base), [file]])
    if stack.faults:
        raise RcmError(*stack.faults)
    merger = _Merger(file, stack, mined, notes)
    text = merger.append(merger.rewrite())
    return _like(existing_text, file, text), merger.changes


def restated(text: str, path: str | Path, rules: Sequence[s.Rule]) -> tuple[str, list[Change]]:
    """The text with the weights and evidence of these hand-written rules, where it has them."""
    file, fitted, changes = parse(text, path), {rule.name: rule for rule in rules}, []
    new = file.text
    for index, old in reversed(list(enumerate(file.statements))):
        if isinstance(old, s.Rule) and (its := fitted.get(old.name)) and its.when == old.when:
            rule = replace(old, weight=its.weight, evidence=its.evidence)
            start, end = file.spans[index][0], statement_end(file, index)
            if rule != old:
                new = new[:start] + restate(new[start:end], rule) + new[end:]
                changes.append(
                    Change("refreshed", rule.name, f"{_figures(old)} -> {_figures(rule)}")
                )
    return _like(text, file, new), changes[::-1]


def with_threshold(text: str, path: str | Path, score: float | None) -> str:
    """The text with this as its fitted threshold, or with none. One set by hand is left alone."""
    file = parse(text, path)
    new = "" if score is None else _threshold_block(s.Threshold(score))
    for statement in filter(lambda each: isinstance(each, s.Threshold), file.statements):
        if (old := _threshold_block(statement)) not in file.text:
            return text
        before, _, after = file.text.partition(old)
        return _like(text, file, before + new + after if new else before + after.lstrip("\n"))
    return _like(
        text, file, "\n".join(filter(None, [_ended(file.text), new])) if new else file.text
    )


def is_mined(statement: s.Statement, file: s.RuleFile) -> bool:
    """Whether the miner wrote it, and may write it anew."""
    if isinstance(statement, s.Threshold):
        return _threshold_block(statement) in file.text
    return isinstance(statement, Mined) and bool(statement.origin) and not statement.pinned


def _threshold_block(threshold: s.Statement) -> str:
    """The comment repeats the number, so that an edit makes the statement a person's own."""
    return f"{NOTE}Links score best on the corpus with a {show(threshold)}.\n{show(threshold)}\n"


def _like(original: str, file: s.RuleFile, text: str) -> str:
    """The new text of a file, with the line ends that it had."""
    if text == file.text:
        return original
    return text.replace("\n", "\r\n") if "\r\n" in original else text


class _Merger:
    def __init__(
        self,
        file: s.RuleFile,
        stack: Stack,
        mined: Sequence[Mined],
        notes: Mapping[str, Sequence[str]] | None,
    ) -> None:
        self.file, self.stack, self.ruleset = file, stack, stack.ruleset()
        self.in_force = {*self.ruleset.rules, *self.ruleset.mention_rules}
        self.notes = {
            name: "".join(f"{NOTE}{line}\n" for line in lines)
            for name, lines in (notes or {}).items()
        }
        self.changes: list[Change] = []
        own = [rule for rule in file.statements if isinstance(rule, Mined)]
        wordings = set(map(_wording, mined))
        self.held = {rule.name: why for rule in own if (why := self._held(rule, wordings))}
        own_names = {rule.name for rule in own}
        defined: list[Mined] = [*stack.defined(s.Rule).values()]
        defined += stack.defined(s.MentionRule).values()
        others = [r for r in defined if self._guards(r, own_names)]
        # What a person has written, pinned or disabled must not return under another name.
        self.taken = {self._meaning(rule): rule.name for rule in others}
        self.named = {rule.name for rule in others}
        self.fresh: dict[str, Mined] = {}
        for rule in mined:
            self._admit(rule)

    def _meaning(self, rule: Mined) -> str:
        return digest(rule, self.ruleset)

    def _held(self, rule: Mined, wordings: Container[object]) -> str | None:
        """Why the miner may not touch a rule of the file, if it may not."""
        if rule.origin is None:
            return "it is written by hand"
        if rule.pinned:
            return "it is pinned"
        if rule.name not in self.in_force:
            return "it is disabled"
        # Editing a test also makes evidence stale, but leaves the rule as the miner would write it.
        as_mined = _wording(rule) in wordings
        if is_stale(rule, self.ruleset) and not as_mined:
            return "it was edited after it was mined"
        return None

    def _guards(self, rule: Mined, own_names: Container[str]) -> bool:
        if rule.name in own_names:
            return rule.name in self.held
        return rule.origin is None or rule.pinned or rule.name not in self.in_force

    def _admit(self, rule: Mined) -> None:
        meaning = self._meaning(rule)
        if rule.name in self.held:
            return
        if rule.name in self.stack.disabled or rule.origin in self.ruleset.disabled:
            why = "it is disabled"
        elif rule.name in self.named or rule.name in self.fresh:
            why = "another rule has this name"
        elif meaning in self.taken:
            why = f"it is the same as {self.taken[meaning]}"
        else:
            evidence = rule.evidence and replace(rule.evidence, digest=meaning)
            self.fresh[rule.name] = replace(rule, evidence=evidence)
            self.taken[meaning] = rule.name
            return
        self.changes.append(Change("withheld", rule.name, why))

    def rewrite(self) -> str:
        """The text with the file's own mined rules refreshed or dropped."""
        text, position = "", 0
        for index, rule in enumerate(self.file.statements):
            if not isinstance(rule, Mined) or rule.origin is None:
                continue
            start, end = self.file.spans[index][0], statement_end(self.file, index)
            text += self.file.text[position:start]
            if rule.name not in self.held and (
                rule.name in self.notes or rule.name not in self.fresh
            ):
                text = _NOTES.sub("", text) + self.notes.get(rule.name, "") * (
                    rule.name in self.fresh
                )
            new = self._updated(rule, self.file.text[start:end])
            rest = self.file.text[end:]
            if not new and (not text or text.endswith("\n\n")):
                end += len(rest) - len(rest.lstrip("\n"))
            elif not new and text.endswith("\n") and rest.startswith("\n"):
                end += 1
            # A comment at the end of the new text would swallow a statement on the same line.
            text += new + ("\n" if "#" in new and rest.partition("\n")[0].strip() else "")
            position = end
        text += self.file.text[position:]
        return text if text == self.file.text else _ended(text)

    def _updated(self, rule: Mined, old: str) -> str:
        if rule.name in self.held:
            self.changes.append(Change("kept", rule.name, self.held[rule.name]))
            return old
        if rule.name not in self.fresh:
            self.changes.append(Change("dropped", rule.name, "it was not mined this time"))
            comments = [word.rstrip() for word in tokenize(old) if word.type == "COMMENT"]
            examples = [f"# {show(example)}  ({rule.name})" for example in rule.examples]
            return "\n".join(comments + examples)
        new = self.fresh.pop(rule.name)
        new = replace(new, examples=tuple(dict.fromkeys(rule.examples + new.examples)))
        if new == rule:
            return old
        self.changes.append(Change("refreshed", rule.name, f"{_figures(rule)} -> {_figures(new)}"))
        return restate(old, new)

    def append(self, text: str) -> str:
        """The text with the rules that it does not have yet."""
        self.changes += [Change("added", name, _figures(r)) for name, r in self.fresh.items()]
        if not self.fresh:
            return text
        blocks = [_ended(text)]
        blocks += [f"{self.notes.get(name, '')}{show(rule)}\n" for name, rule in self.fresh.items()]
        return "\n".join(filter(None, blocks))


def _ended(text: str) -> str:
    return text.rstrip() + "\n" if text.strip() else ""


def _wording(rule: Mined) -> object:
    return rule.name, rule.when, rule.verdict if isinstance(rule, s.Rule) else rule.actions


def _figures(rule: Mined) -> str:
    counts = rule.evidence and f"{rule.evidence.correct} of {rule.evidence.applicable}"
    weight = f", weight {rule.effect:g}" if isinstance(rule, s.Rule) else ""
    return f"{counts or 'no evidence'}{weight}"
