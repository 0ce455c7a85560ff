"""Replays, and the videos that are saved of them."""

from contextlib import closing
from dataclasses import replace

import av
import numpy as np
import pytest

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.controllers.sharing import goal_clip, highlights_clip, moment_clip
from fuzbai_app.core.table.events import Call
from fuzbai_app.present import sounds
from fuzbai_app.present.clips.director import Director
from fuzbai_app.present.review.highlights import best_of, of_goal
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.folders import RESOURCES
from fuzbai_app.runtime.jobs import Done, JobRunner


@pytest.fixture(scope="module")
def game():
    return Analysis(load_log(RESOURCES / "samples" / "sample-game.h5"))


@pytest.fixture
def runner(monkeypatch):
    """Its process has no screen, and inherits what a window under X11 would leave it."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYOPENGL_PLATFORM", "glx")
    with closing(JobRunner()) as runner:
        yield runner


def finish(runner, job):
    runner.start(job.work)
    while not (ending := runner.poll(1.0)):
        pass
    assert isinstance(ending, Done), ending
    assert runner.progress > 0.9


def directors(game, upright=False):
    return [(goal, Director(game.log, of_goal(game, goal.event)[0], upright)) for goal in game.goals]


@pytest.mark.parametrize("upright", [False, True])
def test_a_low_camera_keeps_the_ball_in_the_picture_and_the_net_sees_it_arrive(game, upright):
    def is_in_picture(scene):
        matrix, eye = scene.camera.matrices(9 / 16 if upright else 16 / 9)
        x, y, _, w = matrix @ (*scene.frame.ball_position, 1)
        return eye[2] < 0.25 and max(abs(x), abs(y)) < 0.9 * w

    for goal, director in directors(game, upright):
        following, in_net = director.replay()
        assert all(is_in_picture(following.scene(shown)) for shown in np.arange(0, following.pace.seconds, 0.05))
        last = in_net.scene(in_net.pace.seconds)
        assert is_in_picture(last)
        assert last.frame.ball_position[0] == pytest.approx(game.log.table.goal_line(goal.team), abs=0.02)
        assert sum(take.pace.seconds for take in (director.live(), following, in_net)) < 13  # 10 MB at the top rate


def test_the_strike_is_slow_and_gives_its_speed(game):
    for goal, director in directors(game):
        take = director.replay()[0]
        struck = take.pace.shown_at(goal.kick.time)
        assert take.pace.played_at(struck + 0.1) - take.pace.played_at(struck - 0.1) < 0.2 / 6
        assert take.speed_text(struck - 0.01) == ""
        assert take.speed_text(struck + 0.01) == f"{goal.kick.speed * 3.6:.0f} km/h"


def test_each_knock_sounds_as_the_ball_on_screen_changes_course(game):
    take = directors(game)[0][1].replay()[0]
    loudest = max(take.sounds, key=lambda sound: sound.loudness * (sound.name != "wall"))
    before, at, after = (take.scene(loudest.time + shift).frame.ball_position[:2] for shift in (-0.002, 0, 0.002))
    assert np.linalg.norm(after - at) > 2 * np.linalg.norm(at - before)


def test_a_goal_whose_shot_was_not_seen_is_replayed_without_a_speed(game):
    goal, frames = game.goals[0], game.log.frames
    hidden = ((frames.time > goal.kick.time - 0.3) & (frames.time < goal.time + 0.1))[:, None]
    lost = {name: np.where(hidden, np.nan, getattr(frames, name)) for name in ("ball_position", "ball_velocity")}
    log = replace(game.log, frames=replace(frames, **lost))
    for take in Director(log, of_goal(Analysis(log), goal.event)[0]).replay():
        assert take.speed_text(take.pace.seconds) == ""
        assert np.isfinite(take.scene(take.pace.seconds / 2).camera.matrices(1.0)[0]).all()


def test_highlights_are_the_goals_or_else_the_fastest_shots(game):
    assert [highlight.kick for highlight in best_of(game)] == [goal.kick.time for goal in game.goals]
    goalless = Analysis(replace(game.log, events=tuple(e for e in game.log.events if e.call is not Call.GOAL)))
    fastest = sorted(shot.speed for shot in goalless.measured_shots)[-3:]
    assert sorted(highlight.speed for highlight in best_of(goalless)) == fastest


def test_a_game_with_nothing_to_show_says_so(game):
    still = replace(game.log.frames, ball_velocity=0 * game.log.frames.ball_velocity)
    job = highlights_clip(replace(game.log, frames=still, events=()))
    with pytest.raises(FuzbaiError, match="nothing to show"):
        job.work(lambda _: None)


def test_any_name_makes_a_plain_new_file_name(game, home):
    log = replace(game.log, header=replace(game.log.header, red="../a:b", blue="?"))
    first = highlights_clip(log).path
    assert first.parent == home / "clips"
    assert first.name.endswith("-a-b-v-player-highlights.mp4")
    first.parent.mkdir(parents=True)
    first.touch()
    assert not highlights_clip(log).path.exists()


def test_a_saved_goal_plays_on_a_phone_with_its_sound_in_step(game, runner):
    finish(runner, job := goal_clip(game.log, game.goals[0].event, upright=True))
    content = job.path.read_bytes()
    assert len(content) < 10e6
    assert content.index(b"moov") < content.index(b"mdat")
    with av.open(job.path) as file:
        video, audio = file.streams.video[0].codec_context, file.streams.audio[0].codec_context
        assert (video.name, video.pix_fmt, video.width, video.height) == ("h264", "yuv420p", 720, 1280)
        assert (video.colorspace, video.color_primaries, video.color_trc, audio.name) == (1, 1, 1, "aac")
        badges = {
            frame.time: frame.to_ndarray(format="rgb24")[1040:1110, 30:260].copy() for frame in file.decode(video=0)
        }
    with av.open(job.path) as file:
        blocks = list(file.decode(audio=0))
    sound = np.concatenate([block.to_ndarray()[0] for block in blocks])
    assert len(sound) / sounds.RATE == pytest.approx(max(badges), abs=0.1)

    # The speed, in yellow on a dark plate, appears with the first picture after the strike.
    def has_speed(badge):
        return (badge.max(axis=2) < 60).mean() > 0.4 and (np.abs(badge - (255, 197, 61)).max(axis=2) < 30).mean() > 0.1

    struck = min(time for time, badge in badges.items() if has_speed(badge))
    first = round((struck - 0.25 - blocks[0].time) * sounds.RATE)
    onset = struck - 0.25 + np.flatnonzero(np.abs(sound[first:]) > 0.2)[0] / sounds.RATE
    assert onset == pytest.approx(struck - 1 / 60, abs=1 / 30)


def test_a_cancelled_clip_leaves_no_file(game, runner):
    runner.start((job := highlights_clip(game.log)).work)
    while runner.progress is None:
        assert runner.poll(1.0) is None
    runner.close(grace=60)
    assert not list(job.path.parent.iterdir())


def test_without_opengl_the_table_is_drawn_flat(game, runner, monkeypatch, tmp_path):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_DIRS", str(tmp_path))  # where there is no driver
    kick = game.goals[0].kick.time
    finish(runner, job := moment_clip(game.log, kick - 0.03, kick, kick + 0.03, "A <b>shot"))
    with av.open(job.path) as file:
        last = list(file.decode(video=0))[-1].to_ndarray(format="rgb24").astype(int)
    assert (last[..., 1] > 1.4 * last[..., 0]).mean() > 0.3
    assert np.ptp(last[200:500, :60]) < 30  # no room around it
