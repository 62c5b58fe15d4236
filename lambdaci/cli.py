"""The command line. Each module of `lambdaci.commands` is one command, loaded only when it runs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from lambdaci import __version__, files
from lambdaci.errors import BadInput, unknown_name

BAD_INPUT, BUG, INTERRUPTED, PIPE_CLOSED = 2, 4, 130, 141


def parse(words: Sequence[str]) -> argparse.Namespace:
    names = sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))
    if words and words[0] in names:
        module = import_module(f"lambdaci.commands.{words[0]}")
        command = argparse.ArgumentParser(prog=f"lambdaci {words[0]}", description=module.__doc__)
        command.set_defaults(run=module.run)
        module.arguments(command)
        # Options may stand between claims. Before Python 3.12 that mode drops a `--`.
        return command.parse_args(words[1:]) if "--" in words else command.parse_intermixed_args(words[1:])
    if words and not words[0].startswith("-"):
        raise BadInput(unknown_name("command", words[0], names))
    parser = argparse.ArgumentParser(
        prog="lambdaci", description="Prove or refute conditional independence for infinite measures."
    )
    parser.add_argument("--version", action="version", version=f"lambdaci {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [] if words == ["--version"] else names:
        commands.add_parser(
            name, help=(import_module(f"lambdaci.commands.{name}").__doc__ or "").partition("\n")[0]
        )
    if not words:
        parser.exit(BAD_INPUT, parser.format_help())
    parser.parse_args(words)
    raise BadInput("the command comes first")


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = parse(words)
        with files.sparing_inputs():
            status: int = options.run(options)
        print(end="", flush=True)
    except BadInput as error:
        print(f"lambdaci: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # What is still in the buffer would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        print(f"lambdaci: {error.filename or 'the system'}: {error.strerror}", file=sys.stderr)
        return BAD_INPUT
    except Exception:
        import traceback

        traceback.print_exc()
        print("lambdaci: this is a bug in lambdaci, not in your input; please report it", file=sys.stderr)
        return BUG
    return status
