"""The server's hold on one worker process."""

import multiprocessing
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from bpnn.pool.shared import SharedData
from bpnn.pool.worker import work

_SPAWN = multiprocessing.get_context("spawn")  # a fork would copy locks that the server's other threads hold


class WorkerProcess:
    """A plain process and a pipe. An executor's queues cannot pass a file, and keep named semaphores in /dev/shm."""

    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._pipe: Connection

    @property
    def is_ready(self) -> bool:
        process = self._process  # other lanes ask too, while this one's may be stopping it
        return process is not None and process.is_alive()

    def ensure_ready(self) -> None:
        if self.is_ready:
            return
        self.stop()
        self._pipe, workers_end = _SPAWN.Pipe()
        with workers_end:  # once only the worker holds it, either side sees the other's death as the end of the pipe
            process = _SPAWN.Process(target=work, args=(workers_end,), daemon=True)
            process.start()
        self._pipe.recv()
        self._process = process

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...], data: SharedData | None = None) -> Any:
        """The function's result, or its InputError. Any data is its last argument."""
        try:
            self._pipe.send((function, arguments, data is not None))
            if data:
                data.send(self._pipe)
            return self._pipe.recv()
        except Exception:
            self.stop()  # half a message may be left in the pipe
            raise

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None
