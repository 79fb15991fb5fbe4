"""The `keyspan` command. Each subcommand imports its libraries only when it runs."""

import atexit
import gc
import io
import os
import sys
import warnings
from functools import lru_cache
from importlib import import_module
from typing import Annotated

import typer

from keyspan import __version__
from keyspan.cli.progress import say
from keyspan.cli.stopping import stopping_cleanly
from keyspan.errors import KeyspanError, KeyspanWarning, OptionError
from keyspan.runtime.memory import tune_for_batches

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
_COMMANDS = (
    *("extract", "inspect", "train", "pretrain", "evaluate", "terms", "themes"),
    *("annotate", "export", "serve", "features", "experiment"),
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"keyspan {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find the keyphrases of technical text."""


def main() -> None:
    tune_for_batches()
    for name in set(sys.argv[1:2]).intersection(_COMMANDS) or _COMMANDS:
        app.command()(getattr(import_module(f"keyspan.cli.{name}"), name))
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack some characters
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # spares a last search for cycles
    with stopping_cleanly(), warnings.catch_warnings():
        warnings.simplefilter("always", KeyspanWarning)
        say_once = lru_cache(say)  # an experiment meets the same data many times
        warnings.showwarning = lambda warning, *_, **__: say_once(
            f"Warning: {getattr(warning, 'message', warning)}"
        )
        try:
            app(prog_name="keyspan")
        except BrokenPipeError:
            # Python flushes once more as it exits, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyspanError as error:
            say(f"Error: {error.message}")
            sys.exit(2 if isinstance(error, OptionError) else 1)
        except MemoryError:
            say("Error: out of memory. Split long documents, or train on fewer.")
            sys.exit(1)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            say(
                f"Error: {place}{error.strerror or error}. Check the path, its rights and the disk."
            )
            sys.exit(1)
