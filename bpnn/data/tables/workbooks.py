"""A workbook's table as CSV.

Calamine sets aside memory for the whole rectangle around a sheet's cells, so one stray cell can ask for gigabytes.
It therefore works in a process of its own, which is ended at a limit.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from bpnn.errors import InputError, TooLargeError
from bpnn.formats.archives import MB

MAX_MEMORY = 450 * MB
MAX_SECONDS = 60
_PROGRAM = (sys.executable, "-P", str(Path(__file__).with_name("sheet_to_csv.py")))
_TOO_LARGE = "The workbook is too large, or has a stray cell far from its table. Save the table as CSV."
_REFUSALS = {
    "large": _TOO_LARGE,
    "password": "The workbook has a password. Save a copy without one.",
    "damaged": "The file is damaged, or is not an .xlsx, .xls or .ods workbook. Save the table as .xlsx or CSV.",
}


def fullest_sheet(content: bytes) -> tuple[bytes, str, int, bool]:
    """Its cells as CSV in UTF-8, its name, the number of visible sheets, and whether any formula lacks its value."""
    pipe = subprocess.PIPE
    with subprocess.Popen(_PROGRAM, stdin=pipe, stdout=pipe, stderr=pipe) as reader, ThreadPoolExecutor(1) as thread:
        output = thread.submit(reader.communicate, content)
        while not wait([output], 0.01).done:
            with suppress(psutil.Error):  # it has just ended
                process = psutil.Process(reader.pid)
                family = (
                    [process, *process.children()] if psutil.WINDOWS else [process]
                )  # a venv's Python is a launcher
                if any(one.memory_info().rss > MAX_MEMORY or one.cpu_times().user > MAX_SECONDS for one in family):
                    reader.kill()
                    raise TooLargeError(_TOO_LARGE)
    report, _, table = output.result()[0].partition(b"\n")
    about: dict[str, Any] = json.loads(report) if reader.returncode == 0 else {"refusal": "damaged"}
    if "refusal" in about:
        raise InputError(_REFUSALS[about["refusal"]])
    return table, about["sheet"], about["sheets"], about["bare_formulas"]
