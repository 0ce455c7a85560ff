"""A live recording, one file after another. It writes in a thread, so that a slow disk can't delay a stop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

from fuzbai_app.recording.log import Header
from fuzbai_app.recording.recorder import Recorder
from fuzbai_app.recording.writer import GrowingLog
from fuzbai_app.runtime.crashes import unexpected


class RollingRecorder:
    """`place` is a folder, or with `to_file` the first file."""

    def __init__(
        self, place: Path, warn: Callable[[str], None], to_file: bool = False, overwrite: bool = False
    ) -> None:
        self._place, self._warn, self._to_file, self._overwrite = place, warn, to_file, overwrite
        self.paths: list[Path] = []
        self.failed = False
        self._recorder: Recorder | None = None
        self._thread = ThreadPoolExecutor(1)

    def new_file(self, header: Header) -> None:
        self._thread.submit(self._guarded, lambda: self._begin(header))

    def write(self, entry: Callable[[Recorder], None]) -> None:
        self._thread.submit(self._guarded, lambda: entry(self._recorder) if self._recorder else None)

    def close(self, wait: bool = True) -> None:
        self.write(Recorder.close)
        self._thread.shutdown(wait)

    def _guarded(self, work: Callable[[], None]) -> None:
        """An executor would keep the exception in a future that nobody reads."""
        try:
            work()
        except Exception as error:
            recorder, self._recorder = self._recorder, None
            self._fail(f"The recording has stopped, and what was written is kept. {unexpected(error)}")
            if recorder:
                with suppress(Exception):  # most likely the same fault again
                    recorder.close()

    def _fail(self, text: str) -> None:
        self.failed = True
        self._warn(text)

    def _begin(self, header: Header) -> None:
        if self._recorder:
            self._recorder.close()
        if self.failed:  # it is shown as stopped, so it must not start again on the hour
            return
        if self._to_file:
            self._recorder = Recorder(lambda: self._next_log(header), self._place, self._fail)
        else:
            self._recorder = Recorder.into(self._place, header, self._fail)
        if self._recorder.path:
            self.paths.append(self._recorder.path)

    def _next_log(self, header: Header) -> GrowingLog:
        if not self.paths:
            return GrowingLog(self._place, header, self._overwrite)
        names = (self._place.with_stem(f"{self._place.stem}-{n}") for n in count(2))
        return GrowingLog(next(name for name in names if not name.exists()), header)
