"""The command line. A command's module is imported only when it is run."""

import logging
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from ontology_store.errors import OntosimError
from ontosim.cli.console import StandardErrorHandler, printable

_MODULES = {
    "sentences": "sentences",
    "concepts": "concepts",
    "map": "map",
    "link": "link",
    "index": "index",
    "search": "search",
    "dedupe": "dedupe",
    "lookup": "lookup",
    "nearest": "lookup",
    "ancestors": "graph",
    "descendants": "graph",
    "is-a": "graph",
    "export": "graph",
    "sets": "matrices",
    "matrix": "matrices",
    "annotate": "annotations",
    "rank": "annotations",
    "evaluate": "evaluate",
    "fit": "fit",
    "train": "train",
    "methods": "methods",
    "build": "build",
    "add": "build",
    "remove": "build",
    "synonyms": "build",
    "ic": "ic",
    "info": "info",
    "serve": "serve",
    "umls-similarity": "umls_similarity",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _MODULES:
            return None
        return getattr(import_module(f"ontosim.cli.{_MODULES[name]}"), name.replace("-", "_"))

    def invoke(self, ctx: click.Context) -> Any:
        """The one place where errors become a line and an exit status."""
        log, handler = logging.getLogger("ontosim"), StandardErrorHandler()
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        except BrokenPipeError:
            raise  # click ends quietly
        except click.UsageError as error:
            place = error.ctx.command_path if error.ctx else "ontosim"
            raise _UsageFailure(f"{error.format_message()} See '{place} --help'.") from error
        except OntosimError as error:
            raise _Failure(str(error)) from error
        except OSError as error:
            _drop_unwritten_output()
            place = error.filename or "the output"
            raise _Failure(f"{place}: {error.strerror or error}. Check it and the disk.") from error
        except MemoryError as error:
            raise _Failure("Out of memory. Use a smaller input, or fewer --jobs.") from error
        finally:
            log.removeHandler(handler)


class _Failure(click.ClickException):
    def __init__(self, message: str) -> None:
        super().__init__(printable(" ".join(message.split("\n"))))


class _UsageFailure(_Failure):
    exit_code = 2


def _drop_unwritten_output() -> None:
    """Or Python would try again on leaving, and print a second error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--store", metavar="PATH", help="The store; else ONTOSIM_STORE, else your own.")
@click.version_option(package_name="ontosim")
@click.pass_context
def cli(ctx: click.Context, store: str | None) -> None:
    """How close two biomedical concepts or sentences are in meaning, and why."""
    ctx.obj = store


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A polite kill then removes drafts on its way out, as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    cli(prog_name="ontosim")
