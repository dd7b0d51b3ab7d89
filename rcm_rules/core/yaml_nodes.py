"""A YAML file read as nodes, so that faults have places and the label `on` stays a word."""

from pathlib import Path

import yaml

from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.files import read_text


def shipped_names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def locate(name_or_path: str | Path, folder: Path, what: str) -> Path:
    """The shipped file of that name, or else the user's own."""
    names = shipped_names(folder)
    if name_or_path in names:
        return folder / f"{name_or_path}.yaml"
    if Path(name_or_path).is_file():
        return Path(name_or_path)
    hint = did_you_mean(str(name_or_path), names) or f"give a YAML file or {', '.join(names)}"
    raise RcmError(Diagnostic(f'there is no {what} "{name_or_path}"', hint=hint))


class Table:
    """Each reading method notes its faults and goes on; `check` raises them all."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.faults: list[Diagnostic] = []
        self.merged: list[yaml.Node] = []  # the mappings that `<<` has brought into others
        try:
            self.root = yaml.compose(read_text(path), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = (mark.line + 1, mark.column + 1) if mark else (1, None)
            message = f"this is not valid YAML: {getattr(error, 'problem', 'a bad character')}"
            raise RcmError(Diagnostic(message, str(path), *place)) from None

    def fault(self, node: yaml.Node | None, message: str, hint: str | None = None) -> None:
        line, column = (node.start_mark.line + 1, node.start_mark.column + 1) if node else (1, None)
        self.faults.append(Diagnostic(message, str(self.path), line, column, hint=hint))

    def check(self) -> None:
        if self.faults:
            raise RcmError(*sorted(self.faults, key=lambda fault: fault.line or 0))

    def word(self, node: yaml.Node) -> str:
        if isinstance(node, yaml.ScalarNode) and not _is_null(node):
            return str(node.value)
        self.fault(node, "a word is expected here")
        return ""

    def items(self, node: yaml.Node | None) -> list[yaml.Node]:
        """The members of a list. A lone word is a list of one, and nothing an empty list."""
        members = node.value if isinstance(node, yaml.SequenceNode) else [node]
        return [member for member in members if member and not _is_null(member)]

    def words(self, node: yaml.Node | None) -> list[str]:
        return [self.word(item) for item in self.items(node)]

    def entries(
        self, node: yaml.Node | None, allowed: tuple[str, ...] = (), required: str | None = None
    ) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            self.fault(node, f'lines such as "{required or "NAME"}: ..." are expected here')
            return {}
        found: dict[str, yaml.Node] = {}
        inherited: dict[str, yaml.Node] = {}
        for key, value in node.value:
            if (name := self.word(key)) == "<<":
                for parent in (parent for parent in self.items(value) if parent is not node):
                    self.merged.append(parent)
                    inherited = self.entries(parent, allowed) | inherited
                continue
            if name in found:
                self.fault(key, f'"{name}" is given twice')
            elif allowed and name not in allowed:
                hint = did_you_mean(name, allowed) or f"the keys are {', '.join(allowed)}"
                self.fault(key, f'unknown key "{name}"', hint)
            found[name] = value
        found = inherited | found
        if required and required not in found:
            self.fault(node, f'"{required}" is missing')
        return found


def _is_null(node: yaml.Node) -> bool:
    return node.value == "" or (node.value in ("~", "null") and not getattr(node, "style", None))
