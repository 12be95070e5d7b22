"""What the benchmarks of a whole class share."""

import asyncio
from contextlib import asynccontextmanager

import numpy as np
import psutil


def p95(samples):
    return np.percentile(samples, 95)


def megabytes(server):
    """Of the server with its workers. Memory that they share counts once."""
    main, total = psutil.Process(server.process.pid), 0
    for process in [main, *main.children(recursive=True)]:
        try:
            total += process.memory_full_info().pss
        except psutil.NoSuchProcess:  # a workbook has been read
            continue
    return total / 1e6


@asynccontextmanager
async def watching_memory(server):
    """Gives a list that gets a sample every two seconds."""
    samples = []

    async def watch():
        while True:
            samples.append(await asyncio.to_thread(megabytes, server))
            await asyncio.sleep(2)

    watching = asyncio.create_task(watch())
    yield samples
    watching.cancel()
    samples.append(megabytes(server))


async def spread(seconds, actions):
    """Begins the coroutines evenly over so many seconds, and gives their results."""

    async def in_turn(number, action):
        await asyncio.sleep(seconds * number / len(actions))
        return await action

    return await asyncio.gather(*(in_turn(*pair) for pair in enumerate(actions)))
