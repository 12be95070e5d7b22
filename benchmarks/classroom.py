"""Sixty students train on MNIST at once on a loopback server, while a real browser uses the Calculator and the canvas.

python -m benchmarks.classroom [CLASSES]   # classes in a row, 10 if left out
"""

import asyncio
import os
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from statistics import median

from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from benchmarks.loads import p95, watching_memory
from benchmarks.timing import answered_step, canvas_answer, open_page
from bpnn.data.defaults import default_recipe
from bpnn.data.idx import load_mnist
from bpnn.training import train
from tests.support.browser import Server, launch
from tests.support.client import Trainer

STUDENTS, TIME_LIMIT = 60, 240


def reference(seed):
    """The figures that this seed's page must end with, and the processor time that its run takes."""
    threadpool_limits(1)
    data, began = load_mnist(), time.process_time()
    last = train(data, default_recipe("mnist", seed=seed)).history[-1]
    return [
        f"{last.train.loss:.4g}",
        f"{last.train.accuracy:.2%}",
        f"{last.test.accuracy:.2%}",
    ], time.process_time() - began


async def lesson(server, seeds):
    clients = list(map(Trainer, seeds))
    async with asyncio.timeout(TIME_LIMIT):
        await asyncio.gather(*(client.open(server.url) for client in clients))
        async with watching_memory(server) as memory:
            await asyncio.gather(*(client.train() for client in clients))
        await asyncio.gather(*(client.close() for client in clients))
    return clients, max(memory)


def with_a_browser(server, seeds):
    with sync_playwright() as playwright, ThreadPoolExecutor(1) as background:
        browser = launch(playwright)
        calculator, test = open_page(browser, f"{server.url}/calculator"), open_page(browser, f"{server.url}/test")

        def use(times):
            calculator.bring_to_front()
            for _ in range(3):
                times["Calculator step"].append(answered_step(calculator))
                time.sleep(0.3)
            test.bring_to_front()
            times["Canvas answer"].append(canvas_answer(test))

        idle, loaded = defaultdict(list), defaultdict(list)
        use(defaultdict(list))  # warms up
        for _ in range(25):
            use(idle)
        busy = background.submit(asyncio.run, lesson(server, seeds))
        while not busy.done():
            use(loaded)
    for name, during in loaded.items():
        print(
            f"{name}, p95: {p95(idle[name]):.0f} ms idle, {p95(during):.0f} ms in class, "
            f"{p95(during) / p95(idle[name]):.1f}×; the worst of {len(during)} took {max(during):.0f} ms"
        )
    return busy.result()


def main(classes):
    with ProcessPoolExecutor(os.cpu_count()) as workers:
        expected, cpu_seconds = zip(*workers.map(reference, range(STUDENTS)), strict=True)
    accuracies = sorted(figures[2] for figures in expected)
    fair = STUDENTS * median(cpu_seconds) / os.cpu_count()
    print(f"One run: {median(cpu_seconds):.2f} s of processor time; test accuracy {accuracies[0]} to {accuracies[-1]}")
    with Server() as server:
        asyncio.run(lesson(server, [1000]))  # starts the workers
        alone = asyncio.run(lesson(server, [1001]))[0][0].took
        together, _ = asyncio.run(lesson(server, [1002] * STUDENTS))
        slowest = max(client.took for client in together)
        print(f"Alone {alone:.1f} s; on one shared link {slowest:.1f} s, {slowest / alone:.1f}×")
        for number in range(1, classes + 1):
            seeds = range(STUDENTS)
            clients, peak = with_a_browser(server, seeds) if number == 1 else asyncio.run(lesson(server, seeds))
            wrong = sum(bool(client.errors) or client.figures != expected[client.seed] for client in clients)
            slowest = max(client.took for client in clients)
            print(
                f"Class {number}: {wrong} wrong; first point {max(client.first_point for client in clients):.1f} s; "
                f"all done {slowest:.0f} s, {slowest / fair:.2f}× the fair share; peak {peak:.0f} MB; "
                f"{sum(bool(client.foretold) for client in clients)} were told of the wait",
                flush=True,
            )
    print(f"Tracebacks in the server's log: {server.log.count('Traceback')}")


if __name__ == "__main__":
    main(min(20, int(sys.argv[1])) if len(sys.argv) > 1 else 10)
