"""Cutting a recording into games in the window, and answering its questions with keys."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from fuzbai_app.importing.splitting import find_games
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from tests.importing.recordings import draw, log_of, recording, track_of, with_video

LEFT, LONG = Qt.MouseButton.LeftButton, 120_000


def test_cuts_and_names_are_changed_and_each_game_opens(qtbot, open_window, tmp_path):
    log, path = recording("RB 12 rrrrr 12 bbbbb"), tmp_path / "match.h5"
    save_log(replace(log, games=find_games(log)), path)
    review = open_window().review()
    review._open_import(path)
    tools = review.recording
    assert (tools.games.text(), review.match.analysis.log.score) == ("Game 1 of 2", (5, 0))
    dialog, strip = tools.dialog, tools.dialog.strip
    for field, name in zip(dialog.sides.fields[0] + dialog.sides.fields[1], ("Ana", "Bo", "Cy", "ana"), strict=True):
        qtbot.keyClicks(field, name)
    dialog.ok.click()
    assert "Two players are called" in dialog.fault.text()
    dialog.sides.fields[1][1].clear()

    end = dialog.cuts.games[0].end
    qtbot.mousePress(strip, LEFT, pos=QPoint(round(strip.x_of(end)), 30))
    qtbot.mouseMove(strip, QPoint(round(strip.x_of(end - 5)), 30))
    qtbot.mouseRelease(strip, LEFT)
    qtbot.mouseClick(strip, LEFT, pos=QPoint(round(strip.x_of(90)), 30))
    dialog.swaps[1].click()
    dialog.ok.click()
    assert review.match.analysis.log.score == (4, 0)
    tools.menu.actions()[1].trigger()
    shown = review.match.analysis.log
    assert (shown.header.names, shown.score) == (("Cy", "Ana+Bo"), (0, 5))
    assert [swap.time for swap in shown.swaps] == [pytest.approx(90, abs=0.3)]


def test_one_key_answers_and_one_undoes(qtbot, open_window, tmp_path):
    place, path = track_of("0.2 ? 1"), tmp_path / "game.h5"
    draw(place, tmp_path / "game.mp4")
    save_log(with_video(log_of(place)), path)
    review = open_window().review()
    review._open_import(path)
    assert review.recording.check.text() == "Check 1 moment"
    dialog = review.recording.dialog
    dialog.activateWindow()
    qtbot.waitUntil(lambda: dialog.isActiveWindow() and dialog.picture.still is not None, timeout=LONG)
    for key, question in (("B", "Who scored for blue?"), ("U", "Was this a goal?"), ("R", "Who scored for red?")):
        qtbot.keyClick(dialog, key.lower())
        qtbot.waitUntil(lambda question=question: dialog.question.text() == question, timeout=LONG)
    assert load_log(path).score == (1, 0)
    qtbot.keyClick(dialog, "4")
    qtbot.waitUntil(lambda: dialog.queue.question is None, timeout=LONG)
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert [goal.rod for goal in review.match.analysis.goals] == [5]
    assert review.recording.check.isHidden()
