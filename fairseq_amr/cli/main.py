"""Entry point. Subcommands import what they need when they run, so that --help stays quick."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from fairseq_amr import __version__
from fairseq_amr.cli.output_names import check_output_name
from fairseq_amr.cli.overwriting import check_inputs_not_overwritten
from fairseq_amr.errors import InputError
from fairseq_amr.files import open_output

_COMMANDS = (
    "fetch",
    "import-bart",
    "import-parser",
    "prepare",
    "linearize",
    "restore",
    "convert",
    "align",
    "export",
    "adapt",
    "parse",
    "generate",
    "label",
    "score",
    "compare",
    "draw",
    "user-dir",
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fairseq-amr", description="Turn sentences into meaning graphs.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        module = import_module(f"fairseq_amr.cli.{name.replace('-', '_')}")
        description = module.__doc__ or ""
        command = commands.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(command=name, run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.basicConfig(format="%(message)s", stream=sys.stderr)
    logging.getLogger("fairseq_amr").setLevel(logging.INFO)
    # Exiting on SIGTERM, unlike the default action, removes half-written output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        check_inputs_not_overwritten(args)
        check_output_name(args)
        args.run(args)
        with open_output(None) as output:
            output.flush()
    except BrokenPipeError:
        # The reader has closed the pipe, as `head` does.
        _drop_output()
        return 141
    except (InputError, OSError) as error:
        print(f"fairseq-amr: error: {error}", file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _drop_output() -> None:
    """Give up on standard output. Python would otherwise complain again when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
