"""The rcm command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import atexit
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from rcm_rules import __version__
from rcm_rules.core import guard
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean

COMMANDS = {
    "resolve": "find the entities in texts",
    "link": "give each entity one id across documents, and write the graph",
    "mine": "learn reliable rules from a labelled corpus",
    "audit": "measure each rule on a corpus",
    "train": "train a model on a labelled corpus",
    "score": "score a response against a key",
    "explain": "show why a mention was linked or not",
    "check": "find faults in rule files",
    "fmt": "lay rule files out in the canonical way",
    "test": "run the examples written beside rules",
    "review": "judge the firings of rules on your own text",
    "diff": "compare two rule files on a corpus",
    "init": "start a working folder",
    "convert": "convert a corpus to another format",
    "lsp": "serve editors over the language server protocol",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="rcm", description="A rule engine for coreference.")
    parser.add_argument("--version", action="version", version=f"rcm {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        # Only the chosen command is imported, so that small ones start at once.
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def _report(fault: object) -> int:
    from rcm_rules.commands.console import note

    note(str(fault))
    return 2


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 when clean, 1 for findings and 2 for unusable input."""
    # The matrices are small, so BLAS threads only burn time; --jobs is what uses more cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # documents hold many objects and hardly any cycles
    atexit.register(gc.freeze)  # nor is a last search for them worth its time
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if words[0] not in COMMANDS and (hint := did_you_mean(words[0], COMMANDS)):
        return _report(Diagnostic(f'there is no command "{words[0]}"', hint=hint))
    try:
        args = _parser(words[0]).parse_args(words)
        with guard.run(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _report(message)  # type: ignore[assignment]
            status: int = args.run(args)
        if not sys.stdout.closed:  # the language server closes it
            sys.stdout.flush()
        return status
    except RcmError as error:
        return _report(error)
    except BrokenPipeError:
        # Python flushes stdout once more on exit, which would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _report(Diagnostic(error.strerror or str(error), error.filename))
    except MemoryError:
        hint = "split the longest documents, or use fewer --jobs"
        return _report(Diagnostic("the memory is used up", hint=hint))
    except KeyboardInterrupt:
        return 130
