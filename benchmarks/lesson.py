"""What the students of a lecture hall do, for `benchmarks.hall`. Each action gives its seconds."""

import asyncio
import math
import random
import time
from collections import defaultdict
from itertools import count

from bpnn.ui.calculator.state import CalculatorState
from bpnn.ui.course.alone import CourseState
from tests.support.client import Client, link


class Student(Client):
    def __init__(self, seed, page="calculator", query=""):
        super().__init__(page, query)
        self.dice, self._turns = random.Random(seed), count()

    async def step(self):
        return await self.tell("stage", "turn 1" if next(self._turns) % 24 < 12 else "turn -1")

    async def check(self):
        box = self.data("exercise")["html"].split("<input", 1)[1].split('name="')[1].split('"')[0]
        return await self.tell("exercise", (box, f"{self.dice.random():.4f}"), "check")

    async def draw(self):
        width, height = self.dice.uniform(30, 60), self.dice.uniform(70, 100)
        path = [["L", 140 + width * math.sin(n / 6), 140 - height * math.cos(n / 6)] for n in range(39)]
        return await self.set("canvas", {"drawing": {"raw": {"objects": [{"type": "Path", "path": path}]}}})

    async def train(self):
        """The demo, at the pace at which it can be watched."""
        return await self.press("Start" if next(self._turns) % 2 == 0 else "Reset")

    async def turn(self):
        return await self.tell("once-lesson-bar", f"go {next(self._turns) % 7}")


LESSON_LINK = link("course", CourseState(lesson="forward"))
# Of every ten students
ROLES = [("calculator", Student.step)] * 5 + [("practice", Student.check)] * 2
ROLES += [("test", Student.draw), ("train", Student.train), ("course", Student.turn)]


def stepper(seed, **state):
    return Student(seed, "calculator", link("calculator", CalculatorState(**state)) if state else "")


async def idle_step(url):
    """The median, on the empty server, with a student's pause before each."""
    student, times = stepper(0), []
    await student.open(url)
    for _ in range(40):
        await asyncio.sleep(0.1)
        times.append(await student.step())
    await student.close()
    return sorted(times)[len(times) // 2]


async def mixed_lesson(url, students, until, roles=ROLES):
    """Each acts every 1 to 5 s until the coroutine function ends, once all are in. Gives the seconds by action."""
    times, began = defaultdict(list), math.inf

    async def work(student, action):
        await asyncio.sleep(student.dice.uniform(0, 3))
        while True:
            taken = await action(student)
            if taken and time.perf_counter() > began:
                times[action.__name__].append(taken)
            await asyncio.sleep(student.dice.uniform(1, 5))

    cast = [roles[seed % len(roles)] for seed in range(students)]
    hall = [Student(seed, page, LESSON_LINK if page == "course" else "") for seed, (page, _) in enumerate(cast)]
    for student in hall:
        await student.open(url)
    working = [asyncio.create_task(work(one, action)) for one, (_, action) in zip(hall, cast, strict=True)]
    await asyncio.sleep(3)
    began = time.perf_counter()
    await until()
    for task in working:
        if task.done():
            task.result()
        task.cancel()
    await asyncio.gather(*(student.close() for student in hall))
    assert not [error for student in hall for error in student.errors]
    return times
