"""The libraries of the `ja` extra."""

from importlib import import_module
from types import ModuleType

from rcm_rules.errors import Diagnostic, RcmError


def require(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        hint = 'install it with: pip install "rcm-rules[ja]"'
        raise RcmError(Diagnostic("Japanese needs the ja extra", hint=hint)) from None
