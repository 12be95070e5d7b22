"""The command line: a thin layer over the calls that the pages use.

Each command imports what only it needs, so that none waits for the others' libraries.
"""

from bpnn.pool import one_blas_thread  # noqa: F401

# isort: split
import io
import sys

import click

from bpnn.cli import predict, step, train, worksheets
from bpnn.errors import InputError


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does; cp1252 lacks most of Unicode
    try:
        sys.exit(bpnn(prog_name="bpnn", standalone_mode=False))
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        sys.exit(f"bpnn: {' '.join(error.format_message().split())}")
    except InputError as error:
        sys.exit(f"bpnn: {' '.join(str(error).split())}")


@click.group(invoke_without_command=True, commands=[train.train, predict.predict, step.step, worksheets.worksheets])
@click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to serve a room.")
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535))
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.version_option(package_name="bpnn")
@click.pass_context
def bpnn(context: click.Context, host: str, port: int, no_browser: bool) -> None:
    """Learn back-propagation. With no command, serves the app."""
    if context.invoked_subcommand is None:
        from bpnn.ui.serve import serve

        serve(host, port, not no_browser, announce=click.echo)
