"""Logs that are unusual, or read under difficulties, but not damaged."""

import subprocess
import sys

import h5py
import numpy as np
import pytest

from fuzbai_app import FuzbaiError
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.recording import library
from fuzbai_app.recording.reader import load_log
from tests.support import SAMPLE, copy_of

EPOCH = 1_776_000_000
SQUEEZED = """
import resource, sys, psutil
from fuzbai_app import FuzbaiError
from fuzbai_app.recording.reader import load_log

load_log(sys.argv[1])
limit = getattr(resource, sys.argv[3])
usual = resource.getrlimit(limit)
used = psutil.Process().memory_info().vms if limit == resource.RLIMIT_AS else 0
resource.setrlimit(limit, (used + int(sys.argv[4]), usual[1]))
try:
    load_log(sys.argv[2])
except FuzbaiError as error:
    resource.setrlimit(limit, usual)
    print(error)
"""


@pytest.fixture
def path(tmp_path):
    return copy_of(SAMPLE, tmp_path)


def rewrite(path, name, change, **options):
    with h5py.File(path, "r+") as file:
        values = change(file[name][:])
        del file[name]
        file.create_dataset(name, data=values, **options)


@pytest.mark.parametrize("options", [{}, {"mode": "r+"}, {"locking": True}, {"locking": False}], ids=str)
def test_a_log_opens_while_h5py_has_it_open(path, options):
    with h5py.File(path, **options) as file:
        assert len(load_log(path).frames) == len(file["frames/time"])


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits")
@pytest.mark.parametrize(
    ("limit", "room", "cause"),
    [
        ("RLIMIT_AS", 20e6, "not enough memory"),
        ("RLIMIT_AS", 70e6, "not enough memory"),
        ("RLIMIT_NOFILE", 3, "open files"),
    ],
)
def test_a_machine_at_its_limits_does_not_blame_the_log(path, limit, room, cause):
    rows = 1_400_000
    with h5py.File(path, "r+") as file:
        del file["frames"]
        file["frames/time"] = np.arange(rows) / 100
        file.create_dataset("frames/rod_position", data=np.zeros((rows, 8), "f4"), chunks=(rows, 8), compression=1)
    said = subprocess.check_output([sys.executable, "-c", SQUEEZED, SAMPLE, path, limit, str(int(room))], text=True)
    assert cause in said


def test_the_library_tries_again_when_the_fault_was_not_the_files(path, monkeypatch):
    def refuse(_):
        raise PermissionError(13, "denied")

    with monkeypatch.context() as patch:
        patch.setattr(h5py, "is_hdf5", refuse)
        entry = library.describe(path)
    assert "permission denied" in entry.fault
    assert not library.describe(path, entry).fault


@pytest.mark.parametrize("groups", [["frames"], ["frames", "cameras", "commands", "events"]], ids=len)
def test_times_since_1970_give_the_same_game(path, groups):
    for group in groups:
        rewrite(path, f"{group}/time", lambda time: time + EPOCH)
    log, original = load_log(path), load_log(SAMPLE)
    assert log.end == pytest.approx(original.end)
    assert Analysis(log).statistics().duration == pytest.approx(Analysis(original).statistics().duration, abs=0.1)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("frames/time", lambda time: (time + EPOCH).astype("f4"), "from 1970 in float32"),
        ("frames/time", lambda time: (time + EPOCH) * 1000, "not in seconds"),
        ("events/time", lambda time: time + EPOCH, "/events/time from 1970"),
        ("events/team", lambda team: np.full_like(team, 7), "team 7"),
        ("events/team", lambda team: team.astype(int) + 256, "team 255"),
        ("events/team", lambda team: np.full_like(team, -1), "neither team"),
        ("commands/rod", lambda rod: np.full_like(rod, 8), "rod 8"),
    ],
)
def test_values_that_would_be_misread_are_refused_by_name(path, name, change, message):
    rewrite(path, name, change)
    with pytest.raises(FuzbaiError, match=message):
        load_log(path)
