"""What several commands use."""

import os
from pathlib import Path

import click

from bpnn.errors import InputError

MAX_FILE_BYTES = 200_000_000  # each reader has its own, lower limit; this one spares reading a huge file at all
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def check_writable(path: Path) -> None:
    """Before the work, which may take long."""
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: its folder is missing, or it is protected.")
