"""Installs Python and pybullet from a conda channel: python conda_fetch.py RATTLER_FOLDER CHANNEL PREFIX CACHE SPEC...

It is a process of its own, so that Ctrl+C can end rattler's threads. Its lines "Size N" and "Received N" count bytes.
"""

from __future__ import annotations

import asyncio
import os
import sys
import time
from pathlib import Path
from typing import Any

SOLVE_PATIENCE = 600  # s
STALL_PATIENCE = 120  # s without a byte of a download that has started
REPORT_PERIOD = 0.2  # s

# pip brings NumPy in its tested version, and conda-forge's would bring a large BLAS with it.
LEFT_OUT = {"numpy"}
# The Linux pybullet has Bullet linked in. These would bring an OpenGL and an X11 that hide the system's from Qt.
LEFT_OUT_ON_LINUX = {"bullet-cpp", "xorg-libx11"}


def needed(records: list[Any], specs: list[str], platform: str) -> list[Any]:
    """The packages that the specs name, and those that they depend on, but for the ones left out."""
    from rattler import MatchSpec

    left_out = LEFT_OUT | (LEFT_OUT_ON_LINUX if platform.startswith("linux") else set())
    unvisited = {record.name.normalized: record for record in records if record.name.normalized not in left_out}
    found, waiting = [], list(specs)
    while waiting:
        record = unvisited.pop(MatchSpec(waiting.pop()).name.normalized or "", None)
        if record is not None:
            found.append(record)
            waiting += record.depends
    return found


async def fetch(channel: str, prefix: Path, cache: Path, specs: list[str]) -> None:
    import rattler
    from rattler.install import InstallerReporter

    class Downloads(InstallerReporter):
        def __init__(self) -> None:
            self.names: list[str] = []
            self.received: dict[int, int] = {}
            self.running: set[int] = set()
            self.last_byte = time.monotonic()

        def on_populate_cache_start(self, operation: int, package_name: str) -> int:
            self.names.append(package_name)
            return len(self.names) - 1

        def on_download_start(self, cache_entry: int) -> int:
            self.running.add(cache_entry)
            self.last_byte = time.monotonic()
            return cache_entry

        def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
            self.received[download_idx] = progress
            self.last_byte = time.monotonic()

        def on_populate_cache_complete(self, cache_entry: int) -> None:
            self.running.discard(cache_entry)
            self.received[cache_entry] = sizes[self.names[cache_entry]]

    # A 32-bit Python on Windows gets the 64-bit one too.
    platform = rattler.Platform("win-64") if os.name == "nt" else rattler.Platform.current()
    solving = rattler.solve(
        [channel],
        specs,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        platforms=[platform, "noarch"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    records = needed(await asyncio.wait_for(solving, SOLVE_PATIENCE), specs, str(platform))
    sizes = {record.name.normalized: record.size or 0 for record in records}
    print("Size", sum(sizes.values()))

    downloads = Downloads()  # type: ignore[abstract]  # rattler means its empty methods as defaults
    installing = asyncio.ensure_future(rattler.install(records, prefix, cache, platform=platform, reporter=downloads))
    while not installing.done():
        await asyncio.wait([installing], timeout=REPORT_PERIOD)
        print("Received", sum(downloads.received.copy().values()))
        if downloads.running and time.monotonic() - downloads.last_byte > STALL_PATIENCE:
            raise asyncio.TimeoutError
    installing.result()


def main(rattler_folder: str, channel: str, prefix: str, cache: str, *specs: str) -> int:
    sys.path[0] = rattler_folder
    try:
        asyncio.run(fetch(channel, Path(prefix), Path(cache), list(specs)))
    except asyncio.TimeoutError:
        print("The download stalled.")
        return 1
    except Exception as error:  # rattler's errors have no common class
        print(error)
        return 1
    return 0


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(status)  # rattler's threads may still call into Python, which is not safe while it shuts down
