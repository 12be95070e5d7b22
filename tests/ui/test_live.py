import asyncio

from tests.support.browser import Server
from tests.support.client import Trainer


def test_polls_that_cross_the_end_of_a_run_leave_no_page_stuck():
    async def student(url):
        client = Trainer(seed=0, hurry=6)
        await client.open(url)
        assert client.data("tab")["greeted"]
        await client.train()
        await client.close()
        return tuple(client.figures), tuple(client.errors)

    async def classes(url):
        async with asyncio.timeout(120):
            return [result for _ in range(3) for result in await asyncio.gather(*(student(url) for _ in range(8)))]

    with Server() as server:
        ((figures, errors),) = set(asyncio.run(classes(server.url)))
    assert float(figures[2].removesuffix("%")) >= 97.8
    assert not errors
