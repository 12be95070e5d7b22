"""The server's hold on one worker process."""

import multiprocessing
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from bpnn.pool.shared import SharedData
from bpnn.pool.worker import work

FROZEN_LOOKS = 6  # in a row, at which it has used no processor time; a clock would count a laptop's sleep too
MAX_PROCESSOR_SECONDS = 180  # for one piece of work

_SPAWN = multiprocessing.get_context("spawn")  # a fork would copy locks that the server's other threads hold


class WorkerProcess:
    """A plain process and a pipe. An executor's queues cannot pass a file, and keep named semaphores in /dev/shm."""

    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._pipe: Connection
        self._awaited: tuple[BaseProcess, list[float]] | None = None  # with its processor time at each look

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
        with self._awaiting(process):
            self._pipe.recv()
        self._process = process

    def call(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], data: SharedData | None = None
    ) -> tuple[Any, int]:
        """The function's result or its InputError, and the bytes of that. Any data is the last argument."""
        assert self._process
        try:
            with self._awaiting(self._process):
                self._pipe.send((function, arguments, data is not None))
                if data:
                    data.send(self._pipe)
                message = self._pipe.recv_bytes()
            return pickle.loads(message), len(message)
        except Exception:
            self.stop()  # half a message may be left in the pipe
            raise

    def end_if_frozen(self) -> None:
        """For another thread to call every second. Whoever is waiting for the worker then sees it die."""
        if not (awaited := self._awaited):
            return
        process, looks = awaited
        with suppress(psutil.Error):
            own = psutil.Process(process.pid)
            family = [own, *own.children()] if looks else [own]  # a workbook is read by a child
            looks.append(sum(sum(member.cpu_times()[:2]) for member in family))
            is_still = len(looks) >= FROZEN_LOOKS and looks[-1] == looks[-FROZEN_LOOKS]
            if is_still or looks[-1] - looks[0] > MAX_PROCESSOR_SECONDS:
                for member in family:
                    member.kill()

    def kill(self) -> None:
        """From any thread."""
        awaited = self._awaited
        if process := awaited[0] if awaited else self._process:
            process.kill()

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    @contextmanager
    def _awaiting(self, process: BaseProcess) -> Iterator[None]:
        self._awaited = process, []
        try:
            yield
        finally:
            self._awaited = None
