"""Data sets that the server and all its workers read from one copy in memory."""

import pickle
from collections.abc import Hashable
from multiprocessing.connection import Connection

from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset
from bpnn.pool.shared_bytes import SharedBytes

SMALL_BYTES = 100_000  # cheaper to send along with each slice than to share
_ALIGNMENT = 64  # NumPy is slower on an array that starts at an odd address


class SharedData:
    """Equal keys promise equal examples. The memory is freed when this object and its arrays are."""

    def __init__(self, key: Hashable, data: Dataset) -> None:
        self.key, self.dataset = key, data
        self._shared: SharedBytes | None = None
        self._places: list[slice] = []  # of each array in the shared bytes
        if data.train.x.nbytes > SMALL_BYTES:
            self._share()
        else:
            self._pickled = pickle.dumps(data)

    def _share(self) -> None:
        arrays: list[pickle.PickleBuffer] = []
        self._pickled = pickle.dumps(self.dataset, protocol=5, buffer_callback=arrays.append)  # all but the arrays
        parts: list[bytes | memoryview] = []
        for array in map(pickle.PickleBuffer.raw, arrays):
            start = sum(map(len, parts))
            self._places.append(slice(start, start + len(array)))
            parts += [array, bytes(-len(array) % _ALIGNMENT)]
        try:
            self._shared = SharedBytes(parts)
        except OSError as error:
            raise InputError(
                f"The server has no room for this data ({sum(map(len, parts)) / 1e6:.1f} MB): {error.strerror}. "
                "Try again later, or tell whoever runs it."
            ) from None
        self.dataset = _unpickled(self._pickled, self._places, self._shared.view)

    def send(self, connection: Connection) -> None:
        connection.send((self._pickled, self._places))
        if self._shared:
            self._shared.send(connection)

    @staticmethod
    def receive(connection: Connection) -> Dataset:
        pickled, places = connection.recv()
        return _unpickled(pickled, places, SharedBytes.receive(connection)) if places else pickle.loads(pickled)


def _unpickled(pickled: bytes, places: list[slice], shared: memoryview) -> Dataset:
    return pickle.loads(pickled, buffers=[shared[place] for place in places])
