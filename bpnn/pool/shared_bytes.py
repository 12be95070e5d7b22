"""Bytes that several processes read from one copy.

They have no name in any folder, so no cleaner can take them, and the system frees them when their last holder ends,
however it ends. `multiprocessing.shared_memory` does have one, in a /dev/shm that Docker keeps to 64 MB.
"""

import mmap
import os
import sys
import tempfile
import uuid
import weakref
from collections.abc import Sequence
from multiprocessing import reduction
from multiprocessing.connection import Connection
from typing import IO

if sys.platform == "win32":

    class SharedBytes:
        """A section of the paging file, which others open by its tag."""

        def __init__(self, parts: Sequence[bytes | memoryview]) -> None:
            self._tag = f"bpnn-{uuid.uuid4()}"
            section = mmap.mmap(-1, sum(map(len, parts)), self._tag)
            for part in parts:
                section.write(part)
            self.view = memoryview(section).toreadonly()

        def send(self, connection: Connection) -> None:
            connection.send((len(self.view), self._tag))

        @staticmethod
        def receive(connection: Connection) -> memoryview:
            size, tag = connection.recv()
            return memoryview(mmap.mmap(-1, size, tag)).toreadonly()

else:

    def _nameless_file() -> IO[bytes]:
        return open(os.memfd_create("bpnn"), "w+b") if hasattr(os, "memfd_create") else tempfile.TemporaryFile()

    class SharedBytes:
        """A file without a name, whose descriptor is passed to others."""

        def __init__(self, parts: Sequence[bytes | memoryview]) -> None:
            with _nameless_file() as file:
                file.writelines(parts)  # with no room, this raises where writing to a mapping would crash
                file.flush()
                self._descriptor = os.dup(file.fileno())
            weakref.finalize(self, os.close, self._descriptor)
            self.view = memoryview(mmap.mmap(self._descriptor, 0, access=mmap.ACCESS_READ))

        def send(self, connection: Connection) -> None:
            reduction.send_handle(connection, self._descriptor, destination_pid=None)

        @staticmethod
        def receive(connection: Connection) -> memoryview:
            with open(reduction.recv_handle(connection), "rb") as file:
                return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
