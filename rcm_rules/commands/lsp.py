"""rcm lsp: serve an editor over standard input and output."""

import argparse
from importlib.util import find_spec

from rcm_rules.commands.check import add_setting_options
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.workbench.setting import Setting


def configure(parser: argparse.ArgumentParser) -> None:
    add_setting_options(parser)
    # Many editors pass this to every server.
    parser.add_argument("--stdio", action="store_true", help="the default, and the only transport")


def run(args: argparse.Namespace) -> int:
    if find_spec("pygls") is None:
        hint = 'install it with: pip install "rcm-rules[lsp]"'
        raise RcmError(Diagnostic("the language server needs the lsp extra", hint=hint))
    from rcm_rules.editor.server import serve

    setting = Setting(args.lang, args.model, args.ontology)
    setting.verify()
    serve(setting)
    return 0
