"""Libraries that only an extra installs."""

from importlib import import_module
from types import ModuleType

from rcm_rules.core.errors import Diagnostic, RcmError


def require(module: str, extra: str, user: str) -> ModuleType:
    """The module, or an error that says `user` needs the extra."""
    try:
        return import_module(module)
    except ModuleNotFoundError:
        hint = f'install it with: pip install "rcm-rules[{extra}]"'
        raise RcmError(Diagnostic(f"{user} needs the {extra} extra", hint=hint)) from None
