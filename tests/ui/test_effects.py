"""The picture, the replays and the effects only show a game, and never change it."""

from functools import partial

import numpy as np

from fuzbai_app.core.rules.rule_sets import PlayMode, Rules
from fuzbai_app.core.table.events import Call
from fuzbai_app.recording.reader import load_log
from tests.ui.test_play import wait


def played(qtbot, open_window, quality, with_effects):
    """Club scores early against a person who does nothing. Returns the log, the rating and what the replays showed."""
    window = open_window("club", "human", seed=13, rules=Rules(seconds=2.5), start=True)
    play, shown = window.play, set()
    play.view.set_quality(quality)

    def has_reached(time):
        if with_effects:
            play.view.shake(1.0)
        else:
            play.flow.between.end()
        if (show := play.flow.between.show) and play.view.scene.camera:
            shown.add(show.caption)
        return play.session.frame.time > time or (play.session.board.mode is PlayMode.FINISHED and not show)

    for time in (*np.arange(0.5, 5, 0.5), np.inf):  # in short waits, since a busy machine may break each
        wait(qtbot, partial(has_reached, time))
    rating, path = window.context.profiles.rating(window.settings.trainee_name), play.session.log
    window.shut_down()
    window.hide()
    return load_log(path), rating, shown


def calls(log):
    when_busy = Call.NOTE, Call.PAUSE, Call.RESUME
    return [event for event in log.events if event.call not in when_busy]


def test_a_game_its_log_and_its_rating_are_the_same_with_and_without_effects(qtbot, open_window, monkeypatch, tmp_path):
    plain, plain_rating, none = played(qtbot, open_window, "low", with_effects=False)
    monkeypatch.setenv("FUZBAI_HOME", str(tmp_path / "another home"))
    rich, rich_rating, captions = played(qtbot, open_window, "medium", with_effects=True)

    assert not none
    assert any(caption.endswith(" km/h") for caption in captions)
    kinds = [event.call for event in calls(rich)]
    assert Call.SERVE in kinds[kinds.index(Call.GOAL) :]  # play went on after a replay
    assert calls(rich) == calls(plain)
    for column in ("time", "ball_position", "ball_velocity", "rod_position", "rod_angle"):
        np.testing.assert_array_equal(getattr(rich.frames, column), getattr(plain.frames, column))
    assert rich_rating == plain_rating is not None
