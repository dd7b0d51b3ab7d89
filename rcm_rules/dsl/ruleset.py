"""The rules in force once files are laid over one another."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.patterns import names_of


@dataclass(frozen=True)
class RuleSet:
    """Checked definitions by name, in the order of their files. Disabled ones are left out."""

    rules: dict[str, s.Rule] = field(default_factory=dict)
    templates: dict[str, s.Template] = field(default_factory=dict)
    tests: dict[str, s.Condition] = field(default_factory=dict)
    words: dict[str, s.WordList] = field(default_factory=dict)
    disabled: frozenset[str] = frozenset()
    layer: dict[str, int] = field(default_factory=dict)  # by rule: a higher layer beats a lower
    mention_rules: dict[str, s.MentionRule] = field(default_factory=dict)
    relation_rules: dict[str, s.RelationRule] = field(default_factory=dict)
    group_rules: dict[str, s.GroupRule] = field(default_factory=dict)
    paths: dict[str, s.Pattern] = field(default_factory=dict)
    threshold: float | None = None  # a score, in place of the model's
    stock: tuple[str, ...] = ()  # the relation rules that are the language's default tagger
    across: "RuleSet | None" = None  # the rules and templates across documents

    @property
    def stage_rules(self) -> list[s.StageRule]:
        return [*self.mention_rules.values(), *self.relation_rules.values()]

    def word_list(self, words: s.WordList | s.Name | s.Move) -> s.WordList:
        return words if isinstance(words, s.WordList) else self.words[words.name]

    def needed_by(self, rules: Iterable[s.StageRule]) -> "RuleSet":
        """These rules and all that they name. An edit of anything else leaves it as it is."""
        bare = [replace(rule, examples=()) for rule in rules]
        bare = [replace(r, evidence=None) if isinstance(r, s.MentionRule) else r for r in bare]
        waiting = [name for rule in bare for name in names_of(rule)]
        waiting += [s.UNASSERTED] * any(isinstance(rule, s.RelationRule) for rule in bare)
        named = set()
        while waiting:
            if (name := waiting.pop()) not in named:
                named.add(name)
                waiting += names_of(s.Test(name, self.tests[name])) if name in self.tests else ()
                waiting += (
                    names_of(s.NamedPath(name, self.paths[name])) if name in self.paths else ()
                )
        return RuleSet(
            tests={name: test for name, test in self.tests.items() if name in named},
            words={name: words for name, words in self.words.items() if name in named},
            layer={rule.name: self.layer.get(rule.name, 0) for rule in bare},
            mention_rules={rule.name: rule for rule in bare if isinstance(rule, s.MentionRule)},
            relation_rules={rule.name: rule for rule in bare if isinstance(rule, s.RelationRule)},
            paths={name: path for name, path in self.paths.items() if name in named},
            stock=tuple(rule.name for rule in bare if rule.name in self.stock),
        )
