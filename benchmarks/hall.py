"""A lecture hall on one server, as clients that speak Streamlit's protocol. Each load gets a fresh server.

python -m benchmarks.hall [LOAD…]
"""

import asyncio
import io
import json
import re
import sys
import time
from functools import partial
from urllib.parse import urlsplit

import numpy as np
import openpyxl
import psutil
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.lesson import ROLES, Student, idle_step, mixed_lesson, stepper
from benchmarks.loads import p95, spread, watching_memory
from benchmarks.timing import open_page
from bpnn.classroom.codes import new_secret
from bpnn.classroom.schema import answers
from bpnn.classroom.seats import join
from bpnn.classroom.store import Store
from bpnn.classroom.teacher import Teacher
from bpnn.data.defaults import default_recipe
from bpnn.data.idx import load_mnist
from bpnn.teaching.course.catalogue import built_in
from bpnn.teaching.course.lesson import Choice
from bpnn.ui.calculator.state import CalculatorState
from bpnn.ui.course.board import BoardState
from bpnn.ui.course.joining import JoinState, Ticket
from bpnn.ui.course.keys import ClassKey
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.test.state import TestState
from bpnn.ui.train.state import TrainState
from tests.support.browser import Server, launch
from tests.support.client import Client, Trainer, http, link

RUSH_SECONDS, LESSON_SECONDS = 5, 30
STEPPERS = ROLES[:1]


async def mixed(server, students):
    idle, process = await idle_step(server.url), psutil.Process(server.process.pid)

    async def lesson():
        process.cpu_percent()
        await asyncio.sleep(LESSON_SECONDS)
        print(f"  the page process used {process.cpu_percent():.0f}% of a core")

    async with watching_memory(server) as memory:
        times = await mixed_lesson(server.url, students, lesson)
    steps = times["step"]
    print(f"  step at p95: {p95(steps) / idle:.1f}× idle ({idle * 1000:.1f} ms); peak {max(memory):.0f} MB")
    print("  p95:", ", ".join(f"{name} {p95(some) * 1000:.0f} ms" for name, some in times.items()))


def files_of_a_visit():
    with sync_playwright() as playwright, Server() as server:
        page = open_page(launch(playwright), f"{server.url}/calculator")
        names = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    return [
        "/calculator",
        *(urlsplit(name).path for name in names if name.startswith("http") and "/calculator/" not in name),
    ]


async def timed(action):
    began = time.perf_counter()
    await action
    return time.perf_counter() - began


async def rush(server):
    files = await asyncio.to_thread(files_of_a_visit)

    async def arrive(url, student):
        await asyncio.gather(*(http(url, files[lane::6]) for lane in range(6)))
        await student.open(url)

    with Server() as other:
        alone = await timed(arrive(other.url, stepper(0)))
    times = await spread(RUSH_SECONDS, [timed(arrive(server.url, stepper(n))) for n in range(200)])
    print(
        f"  {len(files)} files; alone {alone:.2f} s; the slowest of 200 {max(times):.2f} s, {max(times) / alone:.1f}×"
    )


async def long_link(server):
    async def slowest(students, rate):
        start = CalculatorState().start.but(rate=rate)
        hall = [stepper(n, start=start, in_table=50_000, view="repeat") for n in range(students)]
        times = await spread(RUSH_SECONDS * students / 200, [timed(one.open(server.url)) for one in hall])
        await asyncio.gather(*(one.close() for one in hall))
        return max(times)

    await slowest(1, 0.01)  # starts the workers
    alone = await slowest(1, 0.02)
    for students in (30, 200):
        taken = await slowest(students, 0.02 + students / 10_000)
        print(f"  alone {alone:.1f} s; the slowest of {students} {taken:.1f} s, {taken / alone:.1f}×")


def table_rows(seed, rows, columns):
    numbers = np.random.default_rng(seed).normal(size=(rows, columns)).round(4).tolist()
    yield [*(f"x{n}" for n in range(columns)), "class"]
    yield from ([*row, "yes" if row[0] > 0 else "no"] for row in numbers)


async def uploader(url):
    student = Student(
        0, "train", link("train", TrainState(data=DataChoice(kind="table"), recipe=default_recipe("table")))
    )
    await student.open(url)
    return student


async def tables(server, different):
    table = "\n".join(",".join(map(str, row)) for row in table_rows(0, 33_000, 20)).encode()
    idle, hall = await idle_step(server.url), [await uploader(server.url) for _ in range(30)]

    async def upload():
        files = [table + b"\n" * (n if different else 0) for n in range(30)]
        times = await spread(1, [one.upload("table.csv", file) for one, file in zip(hall, files, strict=True)])
        assert all("loss" in one.components for one in hall)
        print(f"  {len(table) / 1e6:.1f} MB: the first was read in {min(times):.1f} s, the last in {max(times):.1f} s")
        await asyncio.sleep(max(0, 10 - max(times)))

    async with watching_memory(server) as memory:
        times = await mixed_lesson(server.url, 30, upload, STEPPERS)
    print(f"  others' steps at p95: {p95(times['step']) / idle:.1f}× idle; peak {max(memory):.0f} MB")


def photo(number):
    digit = Image.fromarray(255 - (load_mnist().test[number : number + 1].inputs().reshape(28, 28) * 230).astype("u1"))
    sheet = Image.new("L", (4000, 3000), 255)
    sheet.paste(digit.resize((1400, 1400), Image.Resampling.BICUBIC), (1300, 800))
    sheet.convert("RGB").save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


async def workbook(server):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in table_rows(0, 99_000, 37):
        sheet.append(row)
    book.save(file := io.BytesIO())
    photos = list(map(photo, range(60)))
    photographer = Student(0, "test", link("test", TestState(digit_from="photo")))
    await photographer.open(server.url)
    alone = np.median([await photographer.upload("digit.jpg", photos.pop()) for _ in range(6)][1:])
    async with watching_memory(server) as memory:
        reading, times = asyncio.create_task((await uploader(server.url)).upload("table.xlsx", file.getvalue())), []
        while photos and not reading.done():
            times.append(await photographer.upload("digit.jpg", photos.pop()))
            await asyncio.sleep(0.3)
    print(f"  {file.tell() / 1e6:.0f} MB read in {await reading:.1f} s; peak {max(memory):.0f} MB")
    print(f"  a photo alone {alone:.2f} s; the slowest of {len(times)} meanwhile {max(times) / alone:.1f}×")


async def mnist(server, students):
    async def trained(seeds):
        hall = list(map(Trainer, seeds))
        for one in hall:
            await one.open(server.url)
        await asyncio.gather(*(one.train() for one in hall))
        await asyncio.gather(*(one.close() for one in hall))
        return hall

    await trained([1000])  # starts the workers
    alone = (await trained([1001]))[0].took
    async with watching_memory(server) as memory:
        hall = await trained(range(students))
    print(f"  one run alone {alone:.1f} s; the last first point {max(one.first_point for one in hall):.1f} s")
    told = np.median([one.foretold / one.took for one in hall if one.foretold])
    print(f"  all done in {max(one.took for one in hall):.0f} s, foretold as {told:.0%}; peak {max(memory):.0f} MB")


class Board(Client):
    def __init__(self, teacher, code):
        key = ClassKey(key=teacher.key, title="").model_dump_json()
        super().__init__("board", link("board", BoardState(code=code, view="lesson")), lasting={f"key {code}": key})
        self.counted = []  # when each answer showed

    def see(self, key, text):
        if key == "results-of-class":
            words = re.sub("<.*?>", "", json.loads(text)["html"])
            count = int(re.search(r"Answered\s*(\d+)", words)[1])
            self.counted += [time.perf_counter()] * (count - len(self.counted))


async def vote(server):
    store, lesson = Store(server.database), built_in("sigmoid")
    teacher = Teacher.of_a_new_class(store, lesson)
    code, hall, sent = teacher.own_class().code, [], []
    teacher.lead_to(place := next(n for n, screen in enumerate(lesson.screens) if isinstance(screen.task, Choice)))
    for number in range(200):
        join(store, code, token := new_secret(), name := f"Student {number}")
        kept = {f"ticket {code}": Ticket(token=token, name=name, title="").model_dump_json()}
        hall.append(Client("join", link("join", JoinState(code=code)), lasting=kept))
    for one in [*hall, board := Board(teacher, code)]:
        await one.open(server.url)

    async def answer(student):
        sent.append(time.perf_counter())
        return await student.tell(f"lesson-task-{place}-{lesson.screens[place].digest}", "0", "0")  # a double tap

    times = await spread(10, list(map(answer, hall)))
    await asyncio.sleep(3)
    with store.transaction() as connection:
        stored = len(connection.execute(answers.select()).all())
    shown = np.subtract(board.counted, sent[: len(board.counted)])
    print(f"  {stored} of 200 stored, and {len(shown)} on the board")
    print(f"  at p95, received in {p95(times):.2f} s and on the board in {p95(shown):.2f} s")


LOADS = {
    **{f"mixed-{students}": partial(mixed, students=students) for students in (60, 120, 200, 280)},
    "rush": rush,
    "long-link": long_link,
    "one-table": partial(tables, different=False),
    "own-tables": partial(tables, different=True),
    "workbook": workbook,
    **{f"mnist-{students}": partial(mnist, students=students) for students in (60, 120)},
    "vote": vote,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or LOADS:
        print(name, flush=True)
        with Server() as running:
            asyncio.run(asyncio.wait_for(LOADS[name](running), 600))
        assert "Traceback" not in running.log, running.log
