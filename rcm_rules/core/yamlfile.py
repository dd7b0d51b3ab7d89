"""YAML as a word list needs it: only true, false, null and plain numbers are not words."""

import re
from collections.abc import Hashable
from typing import Any, ClassVar

import yaml

from rcm_rules.core.errors import Diagnostic, RcmError

_SCALARS = {
    "bool": "true|True|TRUE|false|False|FALSE",
    "null": "~|null|",
    "int": "[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?",
    "merge": "<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [(f"tag:yaml.org,2002:{t}", re.compile(f"({p})\\Z")) for t, p in _SCALARS.items()]
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[Hashable, int] = {}
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in lines:
                    problem = f'the key "{key.value}" is already on line {lines[key.value]}'
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                lines[key.value] = key.start_mark.line + 1
        return node


def load(text: str, name: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line, column = (mark.line + 1, mark.column + 1) if mark else (1, None)
        message = ", ".join(filter(None, [error.context, error.problem]))
        raise RcmError(Diagnostic(message, name, line, column)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise RcmError(Diagnostic("YAML allows no control characters", name, line)) from None
    except RecursionError:
        raise RcmError(Diagnostic("the YAML nests too deeply", name, 1)) from None
    except (ValueError, KeyError, AttributeError) as error:
        raise RcmError(Diagnostic(f"a value does not fit its type: {error}", name, 1)) from None
