"""The disk as HDF5 sees it while a game is recorded."""

import io
from typing import BinaryIO


class OrderedFile(io.RawIOBase):
    """Holds HDF5's writes back, and commits them in an order in which a kill leaves a sound file at any point.

    That order is: new space, then the superblock that admits it, then old space from the end backward. HDF5 lays
    a dataset's header before its index and its data, so rows are on disk before anything counts them. A full disk
    is thus also met here, and never inside HDF5, which doesn't recover from one.
    """

    def __init__(self, disk: BinaryIO) -> None:
        self.disk = disk
        self._pending: list[tuple[int, bytes]] = []
        self._at = self._size = self._committed = 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._size)[whence]
        return self._at

    def tell(self) -> int:
        return self._at

    def truncate(self, size: int | None = None) -> int:
        self._size = max(self._size, size or 0)
        return self._size

    def write(self, data: bytes) -> int:  # type: ignore[override]
        data = bytes(data)
        self._pending.append((self._at, data))
        self._at += len(data)
        self._size = max(self._size, self._at)
        return len(data)

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        target = memoryview(buffer).cast("B")
        target[:] = self._current(self._at, len(target))
        self._at += len(target)
        return len(target)

    def _current(self, start: int, size: int) -> bytearray:
        self.disk.seek(start)
        data = bytearray(self.disk.read(size).ljust(size, b"\0"))
        for offset, written in self._pending:
            low, high = max(start, offset), min(start + size, offset + len(written))
            if low < high:
                data[low - start : high - start] = written[low - offset : high - offset]
        return data

    def commit(self) -> None:
        spans = {(offset, len(data)) for offset, data in self._pending}
        order = sorted(spans, key=lambda span: (span[0] < self._committed, span[0] != 0, -span[0]))
        if self._size > self._committed:
            self.disk.truncate(self._size)
        for offset, size in order:
            data = self._current(offset, size)
            self.disk.seek(offset)
            self.disk.write(data)
            self.disk.flush()
        self._pending, self._committed = [], self._size
