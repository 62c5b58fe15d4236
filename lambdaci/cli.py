"""The command line. Each module of `lambdaci.commands` is one command, loaded only when it runs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from lambdaci import __version__
from lambdaci.errors import BadInput

BAD_INPUT, BUG, INTERRUPTED, PIPE_CLOSED = 2, 4, 130, 141


def parser_for(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lambdaci", description="Prove or refute conditional independence for infinite measures."
    )
    parser.add_argument("--version", action="version", version=f"lambdaci {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    names = sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))
    for name in [words[0]] if words and words[0] in names else names:
        module = import_module(f"lambdaci.commands.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(name, help=about.partition("\n")[0], description=about)
        command.set_defaults(run=module.run)
        module.arguments(command)
    return parser


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = parser_for(words).parse_args(words)
        status: int = options.run(options)
        sys.stdout.flush()
    except BadInput as error:
        print(f"lambdaci: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception:
        import traceback

        traceback.print_exc()
        print("lambdaci: this is a bug in lambdaci, not in your input; please report it", file=sys.stderr)
        return BUG
    return status
