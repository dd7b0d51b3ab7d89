"""A rule engine for coreference. `load()` gives a resolver."""

from typing import TYPE_CHECKING, Any

from rcm_rules.core.errors import RcmError

if TYPE_CHECKING:
    from rcm_rules.resolver import Resolver, Result, load

__version__ = "0.1.0"
__all__ = ["RcmError", "Resolver", "Result", "load"]


def __getattr__(name: str) -> Any:
    # NumPy takes longer to import than the small commands take to run.
    if name in __all__:
        from rcm_rules import resolver

        return getattr(resolver, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
