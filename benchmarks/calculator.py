"""Whole exercises through the page, the command and Python, and what they cost the other students."""

import asyncio
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.timing import answered_step, milliseconds, next_step, open_page, seconds
from bpnn.formats.links import Note, encode
from bpnn.teaching.calculator.cells import cell_fields
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.ui.calculator.state import CalculatorState
from tests.support.browser import Server, button, click, launch, settle
from tests.support.client import Client
from tests.support.dragging import watch_traffic

UPDATES, STUDENTS, STEPS = 10_000, 20, 50
XOR = PRESETS["negnevitsky_xor_table"].problem
PROBLEMS = {
    "2-2-1, 4 patterns, online": XOR,
    "4-6-3, 100 patterns, batch": XOR.but(**cell_fields((4, 6, 3), True, {}, 0, 100), update="batch-mean"),
    "12-12-12-12-12, 200 patterns, batch": XOR.but(
        **cell_fields((12,) * 5, True, {}, 0, 200), activations=["sigmoid"] * 4, update="batch-mean"
    ),
}


def query(problem, **fields):
    return urlencode(encode("calculator", CalculatorState(start=problem, preset="", **fields), Note()))


def each_interface(browser, url):
    print("| Problem | Next | Open a row | Page, 10,000 | Command, 1 | Command, 10,000 | Python, 10,000 |")
    for name, problem in PROBLEMS.items():
        page = open_page(browser, f"{url}/calculator?{query(problem)}")
        step = median(next_step(page) for _ in range(12))
        click(page, "Apply the update")
        page.wait_for_timeout(2000)
        table = milliseconds(page, button(page, "10,000 times").click, ".stage")
        page.wait_for_selector(".chart svg")
        page.wait_for_timeout(1000)
        row = median(milliseconds(page, page.locator(".epochs button").nth(n % 2).click, ".stage") for n in range(6))
        page.close()
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "problem.json")).write_text(problem.model_dump_json())
            command = [sys.executable, "-m", "bpnn", "step", file, "--json", "--updates"]
            one, many = (seconds(subprocess.check_output, [*command, str(count)]) for count in (1, UPDATES))
        python = seconds(Trajectory(problem).after, UPDATES)
        long = " | ".join(f"{taken:.2f} s" for taken in (table / 1000, one, many, python))
        print(f"| {name} | {step:.0f} ms | {row:.0f} ms | {long} |")


def a_step(browser, server):
    """The second student finds each step written already."""
    process = psutil.Process(server.process.pid)
    for student in ("first", "second"):
        page = open_page(browser, f"{server.url}/calculator")
        traffic = watch_traffic(page)
        settle(page)
        began, before = sum(process.cpu_times()[:2]), len(traffic)
        shown = median(next_step(page) for _ in range(STEPS))
        print(
            f"The {student} student's step shows in {shown:.0f} ms, and takes the server "
            f"{1000 * (sum(process.cpu_times()[:2]) - began) / STEPS:.1f} ms and "
            f"{sum(traffic[before:]) / STEPS / 1000:.0f} KB"
        )
        page.close()


async def open_tables(url, problem):
    """Each student has a rate of their own, so that no work is shared."""
    states = (query(problem.but(rate=0.1 + n / 100), in_table=UPDATES, view="repeat") for n in range(STUDENTS))
    clients = [Client("calculator", state) for state in states]
    async with asyncio.timeout(240):
        await asyncio.gather(*(client.open(url) for client in clients))
        await asyncio.gather(*(client.close() for client in clients))
    assert not any(client.errors for client in clients)


def the_others(browser, url):
    page = open_page(browser, f"{url}/calculator")
    idle = np.percentile([answered_step(page) for _ in range(58)], 95)
    for name, problem in list(PROBLEMS.items())[:2]:
        with ThreadPoolExecutor(1) as background:
            busy, steps = background.submit(seconds, asyncio.run, open_tables(url, problem.but(momentum=0.1))), []
            while not busy.done():
                steps.append(answered_step(page))
        print(
            f"{STUDENTS} tables of {name}: {busy.result():.1f} s; another student's Next at p95 of {len(steps)}: "
            f"{np.percentile(steps, 95):.0f} ms, {np.percentile(steps, 95) / idle:.1f}× idle"
        )


if __name__ == "__main__":
    with sync_playwright() as playwright, Server() as server:
        a_step(launch(playwright), server)
        for measure in (each_interface, the_others):
            measure(launch(playwright), server.url)
