"""A log finds its video on this computer, and tells nobody else where that is."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fuzbai_app.controllers.review.corrections import annotations_of, correct_goal, track_again, use_video
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.match import import_to
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.locations import shareable
from tests.filming.variants import ANNOTATIONS, CASES

USER = "zkranjc"
RELEASED = CASES.parent / "second-release"


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / USER))
    (tmp_path / USER / "Videos").mkdir(parents=True)
    return tmp_path / USER


def found(log):
    return load_log(log).video.find(Path(log))


def test_a_log_names_no_user_and_finds_its_video_after_a_move(users_folder, tmp_path):
    video = Path(shutil.copy(CASES / "plain.mp4", users_folder / "Videos" / "game.mp4"))
    import_to(video, ANNOTATIONS, log := tmp_path / "shared" / "game.h5")
    (tmp_path / "a" / "b").mkdir(parents=True)
    log = shutil.move(log, tmp_path / "a" / "b" / "game.h5")
    shutil.copy(CASES / "mirrored.mp4", log.with_name("game.mp4"))  # another video of the same name
    assert found(log) == video

    video = video.rename(video.with_name("renamed.mp4"))
    use_video(log, video, lambda _: None)
    correct_goal(log, 1.0, Team.RED)
    assert found(log) == video
    for secret in (USER, tmp_path.name):
        assert secret.encode() not in log.read_bytes()


def test_a_folder_with_log_and_video_works_on_another_computer(users_folder, tmp_path, monkeypatch):
    import_to(Path(shutil.copy(CASES / "plain.mp4", users_folder / "Videos")), ANNOTATIONS, users_folder / "logs/a.h5")
    users_folder.rename(tmp_path / "copy")
    monkeypatch.setenv("FUZBAI_HOME", str(tmp_path / "other"))
    assert found(tmp_path / "copy/logs/a.h5").samefile(tmp_path / "copy/Videos/plain.mp4")


@pytest.mark.parametrize(
    ("file", "start", "shared"),
    [
        (f"{USER}/Videos/a.mp4", f"{USER}/logs", "../Videos/a.mp4"),
        (f"{USER}/Videos/a.mp4", "logs", "a.mp4"),
        (f"media/{USER.upper()}/card/a.mp4", f"{USER}/logs", "a.mp4"),
        ("c/Users/Another Name/a.mp4", "logs", "a.mp4"),
    ],
)
def test_a_relative_path_that_would_name_a_user_is_only_the_name(users_folder, tmp_path, file, start, shared):
    assert shareable(tmp_path / file, tmp_path / start) == shared


def test_a_log_of_the_second_release_opens_whole(tmp_path):
    log = load_log(shutil.copy(RELEASED / "video.h5", tmp_path))
    assert log.table == FUZBAI and "[" in log.header.table
    assert len(log.frames) == len(log.video.time) == 90
    assert log.video.ball_pixel[[0, 30]] == pytest.approx(np.array([(82, 95), (187, 125)]), abs=2)
    assert log.video.corners[0] == pytest.approx(np.array(ANNOTATIONS.corners), abs=0.5)
    assert (log.video.width, log.video.height) == (480, 288) and log.video.focal > 0
    assert log.score == (1, 0)
    assert replace(annotations_of(log), goals=()) == replace(ANNOTATIONS, table=FUZBAI, as_stored=True)
    assert log.video.find(log.path) is None
    elsewhere = replace(log.video, path=str(CASES / "plain.mp4"))
    assert elsewhere.find(log.path) == CASES / "plain.mp4"


def test_an_old_log_is_corrected_in_the_pixels_that_it_was_made_with(tmp_path):
    path = Path(shutil.copy(RELEASED / "video-wide-pixels.h5", tmp_path))
    use_video(path, CASES / "wide_pixels.mp4", lambda _: None)
    before = load_log(path)
    track_again(path, found(path), (*annotations_of(before).clicks, Click(140, 125, 30)), lambda _: None)
    after = load_log(path)
    assert after.video.width == 360
    assert np.nanmedian(np.abs(after.video.ball_pixel - before.video.ball_pixel)) < 0.5
