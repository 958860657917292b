"""The `tf-lsp` command. Only the chosen command's module is imported, to start quickly."""

from __future__ import annotations

import argparse
import atexit
import contextlib
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from tf_lsp import __version__
from tf_lsp.cli.terminal import say
from tf_lsp.project.errors import ProjectError

# Each is a module in `tf_lsp.cli.commands`.
COMMANDS = {
    "check": "report mistakes in Python files and notebooks, and fix them",
    "migrate": "port a project to a later TensorFlow release",
    "explain": "name the cause of a traceback, and its fix",
    "summary": "show the layers, shapes and parameter counts of a file's Keras models",
    "rule": "list the rules, or show one rule's page",
    "server": "run the language server on standard input and output",
}

FAILED = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def run_and_exit() -> NoReturn:
    """Run as a process, which ends without freeing its many objects one by one."""
    statuses: list[int] = []
    # The first to be registered runs last.
    atexit.register(_end_at_once, statuses)
    statuses.append(main())
    sys.exit(statuses[0])


def _end_at_once(statuses: list[int]) -> None:
    with contextlib.suppress(OSError, ValueError, AttributeError):
        sys.stdout.flush()
        sys.stderr.flush()
        for status in statuses:
            os._exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except ProjectError as error:
        say(f"tf-lsp: error: {error}")
        return FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except OSError as error:
        say(f"tf-lsp: error: {error}")
        _discard_output()
        return FAILED
    except Exception as error:
        # Python's own exit status would be 1, which here means "mistakes were found".
        sys.excepthook(type(error), error, error.__traceback__)
        say("tf-lsp: error: this is a bug in tf-lsp")
        return FAILED
    return status


def _run(argv: list[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        _overview().parse_args(argv)  # prints help, the version or an error, and exits
        return FAILED
    name = argv[0]
    # Imports and analyses make many objects that stay alive, and the exit frees them all at once.
    gc.set_threshold(1_500_000, 5, 5)
    atexit.register(gc.freeze)
    command = importlib.import_module(f"tf_lsp.cli.commands.{name}")
    parser = argparse.ArgumentParser(
        prog=f"tf-lsp {name}", description=command.__doc__, allow_abbrev=False
    )
    command.add_arguments(parser)
    # Python 3.11's intermixed parsing mishandles "--".
    parse = parser.parse_args if "--" in argv else parser.parse_intermixed_args
    status: int = command.run(parse(argv[1:]))
    return status


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tf-lsp", description="A language server and checker for TensorFlow programs."
    )
    parser.add_argument("-V", "--version", action="version", version=f"tf-lsp {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _discard_output() -> None:
    """Python would try to flush it again at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
