"""Every page's controls, in Chromium on an idle server, and the page against the command line."""

import io
import subprocess
import sys
import time
from functools import partial
from statistics import median

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.timing import canvas_answer, milliseconds, next_step, open_page
from bpnn.data.pictures import draw_strokes
from tests.support.browser import DIGITS, Server, button, click, fill, launch, upload
from tests.support.client import mnist_query

CONTROLS = {  # each page's buttons, in an order that works, with what must change
    "sigmoid": {
        ".st-key-body": ["With a neuron", "Table for −10…10", "Where f′ comes from"],
        ".legend": ["tanh"],
    },
    "calculator": {
        ".step": ["Gradients", "Back"],
        ".st-key-body": [
            "Conventions",
            "Nudge a weight",
            "Whole solution",
            "Show the code",
            "Save and load",
            "Apply the update",
        ],
        ".stage": ["Apply once", "10,000 times", "Undo"],
    },
    "train": {
        ".status": [
            "One update",
            "One epoch",
            "Rewind",
            "Puzzles",
            "Spiral",
            "Curve",
            "MNIST",
            "One update",
            "One epoch",
        ],
        ".st-key-body": ["Settings", "Layers", "Compare", "Keep this run", "Save and load", "Results"],
    },
    "test": {
        ".answers": ["Test picture"],
        ".st-key-body": ["Layers", "Why?", "Disturb it", "Correct it"],
        ".st-key-teach": ["3"],
    },
    "labs": {".lab-run": ["XOR", "Overfitting", "Learning rate"]},
    "practice": {
        ".exercise": ["6 · Whole update", "New problem", "Hint"],
        ".st-key-body": ["Worksheets for a class"],
        "[role=dialog]": ["Share"],
    },
}


def controls(browser, url):
    for name, groups in CONTROLS.items():
        page, taken = open_page(browser, f"{url}/{name}"), []
        page.wait_for_timeout(1500)
        for changes, labels in groups.items():
            for label in labels:
                taken.append((milliseconds(page, button(page, label).click, changes), label))
                page.wait_for_timeout(400)
        listed = ", ".join(f"{label} {ms:.0f}" for ms, label in sorted(taken, reverse=True))
        print(f"Controls of {name}, ms: median {median(ms for ms, _ in taken):.0f}; {listed}")
        page.close()


def photo(seed):
    """A 12-megapixel JPEG of a digit on grainy paper."""
    paper = np.asarray(draw_strokes(DIGITS["7" if seed % 2 else "0"], 5).convert("L").resize((4000, 3000)), np.float32)
    grain = np.random.default_rng(seed).normal(0, 4, paper.shape)
    file = io.BytesIO()
    Image.fromarray((30 + 0.7 * paper + grain).astype(np.uint8)).convert("RGB").save(file, "JPEG", quality=90)
    return file.getvalue()


def targets(browser, url):
    page = open_page(browser, f"{url}/calculator")
    print(f"Next on 4-6-8: median {median(next_step(page) for _ in range(58)):.0f} ms")
    fill(page, "Layer sizes", "12-12-12-12-12")
    print(f"Next on 12-12-12-12-12: median {median(next_step(page) for _ in range(195)):.0f} ms")
    page.close()
    page = open_page(browser, f"{url}/test")
    print(f"End of a stroke to the answer: median {median(canvas_answer(page) for _ in range(20)):.0f} ms")
    click(page, "Photo")
    photos = [
        milliseconds(page, partial(upload, page, "digit.jpg", photo(seed)), ".answers", "change") for seed in range(5)
    ]
    print(f"A 12-megapixel photo: median {median(photos):.0f} ms")
    page.close()


def page_against_command_line(browser, url):
    ratios = []
    for seed in range(100, 105):
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "bpnn", "train", "--data", "mnist", "--seed", str(seed)],
            check=True,
            capture_output=True,
        )
        command = time.perf_counter() - began
        page = open_page(browser, f"{url}/train?{mnist_query(seed)}")
        page.wait_for_timeout(2000)
        ratios.append((milliseconds(page, button(page, "Start").click, ".stopped") / 1000 / command, command))
        page.close()
    ratio, command = sorted(ratios)[2]
    print(f"Default MNIST run: command line {command:.2f} s; from the page {ratio:.2f}× that")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = launch(playwright)
        with Server() as server:
            for measure in (controls, targets, page_against_command_line):
                measure(browser, server.url)
