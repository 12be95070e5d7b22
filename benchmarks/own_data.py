"""What teachers bring, at its usual size and at ten times that, through the page, the command line and Python."""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from benchmarks.timing import milliseconds, open_page, seconds
from bpnn.bundled import bundled_model
from bpnn.data.curves import Curve
from bpnn.data.defaults import default_recipe
from bpnn.data.drawings import read_drawings, write_drawings
from bpnn.data.pictures import draw_strokes
from bpnn.data.tables import read_table, table_dataset
from bpnn.inference import read_picture
from bpnn.teaching.notebooks.training import training_notebook
from bpnn.training import train
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.train.state import TrainState
from tests.support.browser import DIGITS, Server, button, click, download, launch, pick, settle, upload
from tests.support.client import link
from tests.support.desks import on_desk
from tests.support.doodles import drawn


def command(*arguments):
    return seconds(partial(subprocess.run, [sys.executable, "-m", "bpnn", *arguments], check=True, capture_output=True))


def training(visit, kind, file, read, **chosen):
    """From the file to the end of the run, and then the notebook."""
    state = TrainState(data=DataChoice.standard(kind), recipe=default_recipe(kind, **chosen), pace="full")
    page, on_page = visit(f"train?{link('train', state)}"), 0
    if kind == "drawings":
        click(page, "Load drawings")
    if file:
        on_page = milliseconds(page, partial(upload, page, file.name, file.read_bytes()), ".status", "change")
        page.keyboard.press("Escape")
        pick(page, "Pace", "Full speed")
    on_page += milliseconds(page, button(page, "Start").click, ".stopped")
    flags = ["--data", file or kind, *(f"--{name}={value}" for name, value in chosen.items())]
    in_python = seconds(lambda: train(data := read(), default_recipe(kind, data, **chosen)))
    run = train(data := read(), default_recipe(kind, data, **chosen))
    click(page, "Save and load")
    notebook = seconds(partial(download, page, "Take it with you")), seconds(partial(training_notebook, run, data))
    page.close()
    return on_page / 1000, command("train", *flags), in_python, *notebook


def curve(visit, _, times):
    return training(visit, "curve", None, Curve().dataset, epochs=1500 * times)


def table(visit, folder, times):
    x = np.random.default_rng(times).normal(size=(1000 * times, 10))
    file, header = folder / "prices.csv", ",".join([*"abcdefghij", "price"])
    np.savetxt(file, np.column_stack([x, 300 + 40 * x[:, 0] * x[:, 1]]), "%.3f", ",", header=header, comments="")
    return training(visit, "table", file, lambda: table_dataset(read_table(file.read_bytes(), file.name)))


def drawings(visit, folder, times):
    file = folder / "drawings.json"
    file.write_text(write_drawings(drawn(["cat", "sun"], 4 * times, np.random.default_rng(times))))
    return training(visit, "drawings", file, lambda: read_drawings(file.read_bytes()).dataset())


def photo(visit, folder, times):
    picture = on_desk(draw_strokes(DIGITS["7"], 6), "wood", "tilted", np.random.default_rng(times))
    size = [round(side * (1.6 * times) ** 0.5) for side in picture.size]
    picture.resize(size, Image.Resampling.BICUBIC).save(content := io.BytesIO(), "JPEG", quality=90)
    (file := folder / "desk.jpg").write_bytes(content.getvalue())
    click(page := visit("test"), "Photo")
    on_page = milliseconds(page, partial(upload, page, file.name, file.read_bytes()), ".answers", "change")
    page.close()
    read = partial(read_picture, bundled_model(), file.read_bytes())
    return on_page / 1000, command("predict", file), min(seconds(read) for _ in range(2))


if __name__ == "__main__":
    threadpool_limits(1)
    with sync_playwright() as playwright, Server() as server, tempfile.TemporaryDirectory() as scratch:
        browser = launch(playwright)

        def visit(path):
            page = open_page(browser, f"{server.url}/{path}")
            page.wait_for_timeout(2000)
            settle(page)
            return page

        print("| | Page | Command | Python | Notebook: page | Python |")
        for case in (curve, table, drawings, photo):
            for times in (1, 10):
                figures = " | ".join(f"{taken:.2f} s" for taken in case(visit, Path(scratch), times))
                print(f"| {case.__name__}, {times}× | {figures} |", flush=True)
