import os

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzbai_app import FuzbaiError
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.summary import as_json
from fuzbai_app.recording import library
from fuzbai_app.recording.log import Bookmark, Header
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.recorder import Recorder
from tests.support import FIXTURES, ROOT, SAMPLE, copy_of

V1 = FIXTURES / "log-v1.h5"


@pytest.fixture
def path(tmp_path):
    return copy_of(V1, tmp_path)


def test_the_first_format_and_the_samples_still_open():
    log = load_log(V1)
    assert (log.header.names, len(log.frames), log.events[-1].reason) == (("pro", "club"), 601, "Time is up")
    assert all(sum(load_log(sample).score) for sample in (SAMPLE, *(ROOT / "logs").glob("*.h5")))


def replace(file, name, **dataset):
    del file[name]
    file.create_dataset(name, **dataset)


def make_virtual(file):
    layout = h5py.VirtualLayout((601,), "f8")
    layout[:] = h5py.VirtualSource("other.h5", "x", shape=(601,))
    del file["frames/time"]
    file.create_virtual_dataset("frames/time", layout)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: f.attrs.pop("format"), "not a FuzbAI match log"),
        (lambda f: f.attrs.modify("format_version", 2), "newer format version 2"),
        (lambda f: f.__setitem__("more", h5py.ExternalLink("other.h5", "/")), "other files"),
        (lambda f: replace(f, "frames/time", shape=(9,), dtype="f8", external=[("other", 0, 72)]), "other files"),
        (make_virtual, "other files"),
        (lambda f: replace(f, "frames/time", shape=(10**12,), dtype="f8", chunks=(8,)), "too large"),
        (lambda f: replace(f, "frames/rod_angle", shape=(9, 10**9), dtype="f4", chunks=(1, 8)), "damaged"),
        (lambda f: replace(f, "frames/time", data=-np.arange(601.0)), "doesn't increase"),
    ],
)
def test_a_foreign_file_is_refused_for_what_it_is(path, spoil, message):
    with h5py.File(path, "r+") as file:
        spoil(file)
    with pytest.raises(FuzbaiError, match=message):
        load_log(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [(V1.read_bytes()[:9000], "cut short"), (b"x;y", "not an HDF5"), (b"", "not an HDF5")],
    ids=range(3),
)
def test_a_broken_file_is_refused_and_is_only_a_row_in_the_library(path, content, message):
    path.write_bytes(content)
    with pytest.raises(FuzbaiError, match=message):
        load_log(path)
    assert message in library.describe(path).fault


@given(
    st.sets(
        st.sampled_from(
            ["frames", "cameras", "commands", "events", "frames/ball_velocity", "frames/rod_angle", "events/rod"]
        )
    ),
    st.integers(0, 601),
)
def test_a_log_with_parts_missing_is_analysed_or_refused(tmp_path, gone, rows):
    path = copy_of(V1, tmp_path)
    with h5py.File(path, "r+") as file:
        replace(file, "frames/ball_position", data=file["frames/ball_position"][:rows])
        for name in sorted(gone, reverse=True):
            del file[name]
    if {"frames", "cameras"} <= gone or ("events/rod" in gone and "events" not in gone):
        with pytest.raises(FuzbaiError, match="is damaged"):
            load_log(path)
    else:
        # Without a frame that has the ball, the frames are worked out from the cameras.
        no_ball = np.isnan(load_log(V1).frames.ball_position[:rows]).all()
        from_cameras = "cameras" not in gone and ("frames" in gone or no_ball)
        assert as_json(Analysis(load_log(path)))["frames"] == (601 if from_cameras else rows)


def test_edits_replace_the_log_whole_and_keep_everything_else(path):
    with h5py.File(path, "r+") as file:
        file["theirs"] = [1, 2]
    marks = (Bookmark(1.5, "Pazi! 注意 " * 20),)
    library.rename_players(path, "Rdeči", "=1+1")
    library.save_bookmarks(path, marks)
    log = load_log(path)
    assert (log.header.names, log.bookmarks, log.events) == (("Rdeči", "=1+1"), marks, load_log(V1).events)
    with h5py.File(path) as file:
        assert list(file["theirs"]) == [1, 2]


def test_a_failed_edit_leaves_the_log_as_it_was(path, monkeypatch):
    def full(_):
        raise OSError(28, "full")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FuzbaiError, match="no space"):
        library.rename_players(path, "a", "b")
    assert path.read_bytes() == V1.read_bytes()
    assert list(path.parent.iterdir()) == [path]


def test_a_log_being_written_is_left_alone(tmp_path):
    recorder = Recorder.into(tmp_path, Header(), pytest.fail)
    assert library.describe(recorder.path).recording
    with pytest.raises(FuzbaiError, match="still being recorded"):
        library.delete_log(recorder.path)
    recorder.close()
    library.delete_log(recorder.path)
    assert not recorder.path.exists()
