"""The `ssal` command: it finds the subcommand, and reports bad input in one line."""

import gc
import sys
from concurrent.futures import BrokenExecutor
from functools import cache
from importlib import import_module

import click

from ssal_core.errors import NotOurs, SsalError

COMMANDS = (
    "open",
    "add",
    "inspect",
    "simulate",
    "features",
    "select-features",
    "evaluate",
    "export",
    "score",
    "demo",
)


@cache
def _loaded(name: str) -> click.Command:
    """Imports leave little garbage. Looking for it, then and at the exit, would take 0.3 s."""
    gc.disable()
    try:
        return import_module(f"ssal_core.cli.{name.replace('-', '_')}_command").command
    finally:
        gc.freeze()
        gc.enable()


class Commands(click.Group):
    """Loads only the subcommand that runs. Anything that names none opens the app."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command:
        return _loaded(name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*COMMANDS, "-h", "--help", "--version")
        return super().parse_args(ctx, args if named else ["open", *args])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ssal-labeler")
def ssal() -> None:
    """Label anomalies in time series by answering a few questions.

    `ssal DATA` opens the app on a file, folder or archive, and `ssal` alone on a generated demo.
    `ssal open --help` lists their options.
    """


def main(args: list[str] | None = None) -> None:
    try:
        ssal.main(args, "ssal", standalone_mode=False)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Stopped.", 130)
    except NotOurs as error:
        _fail(f"{error} To replace it all the same, add --force.", 1)
    except SsalError as error:
        _fail(str(error), 1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error), 1)
    except MemoryError, BrokenExecutor:  # the system ends a worker that takes too much
        _fail("There is not enough memory for this much data.", 1)


def _fail(cause: str, code: int) -> None:
    click.echo(f"Error: {' '.join(cause.split())}", err=True)
    sys.exit(code)
