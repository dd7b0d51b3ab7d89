"""rcm convert: rewrite a corpus in another format, and count what that format cannot hold."""

import argparse

from rcm_rules import formats
from rcm_rules.commands.inputs import Inputs, add_input_options, add_output_options, report_losses


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder or -")
    add_input_options(parser)
    add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    inputs = Inputs(args)
    report_losses(formats.convert(inputs.read(args.inputs), args.output, args.to_format))
    return inputs.status
