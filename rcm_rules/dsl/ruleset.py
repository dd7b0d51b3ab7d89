"""The rules in force once files are laid over one another."""

from dataclasses import dataclass, field

from rcm_rules.dsl.syntax import Condition, Rule, Template


@dataclass(frozen=True)
class RuleSet:
    """Checked definitions by name, in the order of their files. Disabled ones are left out."""

    rules: dict[str, Rule] = field(default_factory=dict)
    templates: dict[str, Template] = field(default_factory=dict)
    tests: dict[str, Condition] = field(default_factory=dict)
    words: dict[str, tuple[str, ...]] = field(default_factory=dict)
    disabled: frozenset[str] = frozenset()
    layer: dict[str, int] = field(default_factory=dict)  # by rule: a higher layer beats a lower
