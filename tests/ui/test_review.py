import os
import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QScrollArea

from fuzbai_app import Params, Team
from fuzbai_app.controllers.play.practice import practice_at
from fuzbai_app.controllers.review.library import COLUMNS
from fuzbai_app.controllers.review.opening import MOST_KEPT
from fuzbai_app.controllers.review.playhead import LEAD_IN, Playhead
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules, RuleSet
from fuzbai_app.play.seats.roster import BUILT_IN
from fuzbai_app.present.plots.base import MatchPlot
from fuzbai_app.present.plots.maps import ShotMap
from fuzbai_app.present.reports.match_report import match_report
from fuzbai_app.recording.library import rename_players
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from fuzbai_app.ui.widgets.dialogs import Form
from tests.analysis.written import written
from tests.support import FIXTURES, SAMPLE, copy_of, games_like

Key = Qt.Key


@pytest.fixture
def window(open_window, tmp_path):
    window = open_window(review=(copy_of(SAMPLE, tmp_path),))
    window.review().match.details.click()
    return window


def press(window, *keys):
    for key in keys:
        QTest.keyClick(window.windowHandle(), key)


def test_the_playhead_reverses_loops_and_stops_at_the_end():
    head = Playhead()
    head.load(load_log(FIXTURES / "log-v1.h5"))
    head.set_speed(8)
    head.play(1)
    head.advance(1)
    assert (head.time, head.direction) == (6, 0)
    head.select((2, 1))
    head.loop(True)
    head.play(-1)
    times = [head.advance(0.05) or head.time for _ in range(4)]
    assert times == pytest.approx([2, 1.6, 1.2, 2])


def test_a_moment_to_check_opens_its_time(open_window, tmp_path):
    save_log(written((0, 0.5, 0.3), (6, 0.55, 0.3), hidden=(4, 5)), tmp_path / "gap.h5")
    page = open_window(review=(tmp_path / "gap.h5",)).review().match
    assert "The ball was not seen for 1.0 s." in page.story.toPlainText()
    page.story.anchorClicked.emit(QUrl(re.search('href="(at:.*?)"', page.story.toHtml())[1]))
    assert page.playhead.time == pytest.approx(4 - LEAD_IN)


def test_a_coachs_number_opens_its_moments(window):
    page = window.review().match
    blocked = [shot.time for shot in page.analysis.shots if shot.team is Team.RED and shot.stopped_by in (2, 4, 6, 7)]
    assert 'href="count:1/blocks"' in page.statistics.toHtml()
    page.statistics.anchorClicked.emit(QUrl("count:1/blocks"))
    assert page.tabs.currentWidget() is page.events
    assert [moment.time for moment in page.events.shown] == blocked
    assert page.playhead.time == pytest.approx(max(0, blocked[0] - LEAD_IN))
    page.events.team.activated.emit(0)
    assert page.events.kind.currentText() == "Goals and fouls"


def test_keys_jump_step_select_and_bookmark_and_everything_follows(window):
    page = window.review().match
    goal = page.analysis.goals[0]
    press(window, Key.Key_PageDown)
    assert page.playhead.time == pytest.approx(goal.time - LEAD_IN)
    press(window, Key.Key_Left, Key.Key_A, Key.Key_Right, Key.Key_G)
    frames = page.analysis.log.frames
    assert page.view.scene.frame.ball_position == pytest.approx(
        frames[frames.index_at(goal.time - LEAD_IN)].ball_position
    )
    assert len(page.view.scene.ghosts) == 2
    page.playhead.seek(goal.time + 1)
    press(window, Key.Key_B)
    assert page.traces.plots[0].span == page.maps.plots[0].span == page.playhead.selection
    assert sum(page.strip.score) == page.story.toPlainText().count("m/s") == 1

    page.playhead.seek(3)
    press(window, Key.Key_M, *"a bar", Key.Key_Return)
    assert load_log(page.analysis.log.path).bookmarks == ((3, "a bar"),)
    page.load(page.analysis)  # as on coming back from a comparison
    assert page.bookmarks.marks == [(3, "a bar")]


def test_every_plot_draws_and_a_click_on_a_shot_goes_there(qtbot, window):
    page = window.review().match
    for tabs in (page.traces, page.maps):
        for plot in reversed(tabs.plots):
            tabs.setCurrentWidget(plot)
            qtbot.wait(20)
            image = plot.grab().toImage()
            assert (
                len({image.pixel(x, y) for x in range(60, image.width(), 3) for y in range(0, image.height() - 40, 3)})
                > 2
            )
    plot = page.findChild(ShotMap)
    page.maps.setCurrentWidget(plot)
    shot = page.analysis.goals[0].kick
    at = plot.canvas.mapFromScene(plot.item.vb.mapViewToScene(QPointF(shot.x * 1000, shot.y * 1000)))
    QTest.mouseClick(plot.canvas.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert page.playhead.time == pytest.approx(shot.time - LEAD_IN)


def test_play_from_here_as_often_as_wanted(qtbot, window):
    review = window.review()
    review.match.playhead.seek(3)
    there = review.match.view.scene.frame.ball_position
    review.play_from_here()
    session = window.play.session
    assert window.current is window.play
    assert session.people
    for _ in range(2):
        window.play.flow.restart()
        qtbot.waitUntil(lambda: session.board.mode is PlayMode.PLAYING, timeout=20_000)
        first = next(s.frame for s in session._recent if s.board.mode is PlayMode.PLAYING)
        assert first.ball_position == pytest.approx(there, abs=0.07)


def test_a_finished_game_is_one_click_from_review(qtbot, open_window, home):
    window = open_window(rules=Rules(seconds=0.5), start=True)
    qtbot.waitUntil(lambda: window.play.card.isVisible(), timeout=20_000)
    next(button for button in window.play.card.buttons if button.text() == "Review").click()
    assert window.review().match.analysis.log.path.parent == home / "logs"
    asked = []
    window.review().show_player = asked.append
    next(button for button in window.play.card.buttons if button.text() == "Progress").click()
    assert asked == [window.review().match.analysis.log.header.blue]


def test_the_library_survives_a_bad_file_searches_and_compares(qtbot, open_window, home):
    for name, source in (("a.h5", SAMPLE), ("b.h5", FIXTURES / "log-v1.h5"), ("bad.h5", FIXTURES / "params-v1.toml")):
        copy_of(source, home / "logs", name)
    review = open_window(review=()).review()
    qtbot.waitUntil(lambda: review.library.found.rowCount() == 3)
    review.library.search.setText("club")
    review.library.table.setCurrentIndex(review.library.found.index(0, 0))
    (entry,) = review.library.selected()
    entry.path.chmod(0o600)
    review.library.rename.click()
    form = review.findChild(Form)
    form.findChildren(QLineEdit)[entry.header.names.index("club")].setText("Žiga")
    form.accept()
    assert "Žiga" in load_log(entry.path).header.names
    assert entry.path.stat().st_mode & 0o077 == 0 or os.name == "nt"
    review.library.search.setText("PRO")
    review.library.table.selectAll()
    review.library.open.click()
    assert review.pages.currentWidget() is review.compare
    assert "<td>pro</td><td>2</td>" in review.compare.totals.text()


def test_a_dropped_file_opens_or_says_why_not(open_window):
    window = open_window()
    for path in (FIXTURES / "log-v1.h5", FIXTURES / "settings-v1.json"):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        window.dropEvent(
            QDropEvent(
                QPoint(), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
            )
        )
    assert window.review().match.analysis.log.header.red == "pro"
    assert "not an HDF5" in window.review().notice.words.text()


def test_a_report_from_the_menu_and_a_cancelled_clip(qtbot, window, tmp_path, monkeypatch):
    review, targets = window.review(), [tmp_path / "out" / "clip.mp4", tmp_path / "out" / "report.html"]
    monkeypatch.setattr("fuzbai_app.ui.screens.review.screen.file_to_save", lambda *_: targets.pop())
    review.save_report()
    qtbot.waitUntil(lambda: not review.jobs.busy, timeout=240_000)  # the engine may have to compile
    review.match.playhead.select((0, 50))
    review.save_export(".mp4")
    qtbot.waitUntil(lambda: review.jobs._bar.maximum() > 0, timeout=60_000)
    review.jobs.cancel()
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["report.html"]


@pytest.mark.parametrize(
    ("people", "names", "side", "opponent"),
    [
        ("red", ("Ana", "blitz"), Team.RED, "blitz"),
        ("red", ("Ana", "my_agent"), Team.RED, "club"),
        ("red", ("pro", "rookie"), Team.RED, "rookie"),
        ("blue", ("my_agent", "pro"), Team.BLUE, "club"),
        ("red blue", ("Ana", "pro"), Team.BLUE, "club"),
        ("", ("my_agent", "blitz"), Team.RED, "blitz"),
        ("", ("pro", "club"), Team.BLUE, "pro"),
    ],
)
def test_play_from_here_seats_the_person_on_their_side(people, names, side, opponent):
    log = load_log(FIXTURES / "log-v1.h5")
    built_in = " ".join(
        n if n in BUILT_IN and team.label not in people else "-" for team, n in zip(Team, names, strict=True)
    )
    log = replace(log, header=replace(log.header, people=people, red=names[0], blue=names[1], built_in=built_in))
    practice = practice_at(log, 1.5, Params())
    assert (practice.players[side], practice.players[side.opponent]) == ("human", opponent)


def test_a_goal_has_one_time_in_play_in_review_and_in_the_report(qtbot, open_window, tmp_path):
    window = open_window("pro", "idle", rules=Rules(goals=2), seed=1, start=True)
    qtbot.waitUntil(window.play.card.isVisible, timeout=90_000)
    calls = window.play.panel.calls
    lines = [calls.item(row).text() for row in reversed(range(calls.count()))]
    in_play = [line.split()[0] for line in lines if "Goal for" in line]
    assert len(in_play) == 2
    assert window.play.strip.clock == in_play[-1]

    window.open_logs([window.play.session.log])
    page = window.review().match
    page.details.click()
    _, goals = page.story.toPlainText().split("Goals\n")
    axis = page.traces.plots[0].item.getAxis("bottom")
    qtbot.waitUntil(lambda: axis.clock is page.analysis.log.clock)
    assert axis.tickStrings([goal.time for goal in page.analysis.goals], 1, 1) == in_play
    assert re.findall(r"\d+:\d\d", goals) == in_play
    assert [line.split()[0] for line in page.events._lines.stringList() if "Goal for" in line] == in_play
    for number, goal in enumerate(page.analysis.goals, 1):  # a clip has the same strip
        page.playhead.seek(goal.time)
        assert sum(page.strip.score) == number
        assert page.strip.clock.startswith(in_play[number - 1])
    match_report(page.analysis).save(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.findall(r"<tr><td>(\d+:\d\d)</td>", report) == in_play


def test_the_clock_of_free_play_is_the_playing_time(qtbot, open_window):
    play = open_window("idle", "idle", rules=Rules(RuleSet.FREE), start=True).play
    qtbot.waitUntil(lambda: play.session.frame.time > 2, timeout=30_000)
    assert play.strip.clock == f"0:{int(play.session.board.played + 1e-6):02d}"


def test_a_restarted_game_is_abandoned_and_in_no_total(qtbot, open_window, home):
    window = open_window("idle", "idle", start=True)
    session = window.play.session
    qtbot.waitUntil(lambda: session.log is not None)
    cut_short = session.log
    window.play.flow.end_game()
    qtbot.waitUntil(lambda: session.frame.time > 0, timeout=30_000)
    review = window.review()
    qtbot.waitUntil(lambda: review.library.found.rowCount() == 1)
    assert review.library.found.index(0, COLUMNS.index("State")).data() == "Abandoned"
    window.open_logs([cut_short, SAMPLE])
    assert "idle" not in review.compare.totals.text()
    assert review.compare.heading.text() == "Totals over 1 game, leaving out 1 abandoned"
    window.open_logs([cut_short])
    assert review.match.story.toPlainText().startswith("Abandoned")


def test_many_games_open_in_the_background_with_totals_in_sight(qtbot, open_window, tmp_path, monkeypatch):
    monkeypatch.setattr("fuzbai_app.controllers.review.chance_worker.ChanceWorker.chances", lambda *_: None)
    logs = games_like(FIXTURES / "log-v1.h5", tmp_path, MOST_KEPT + 1)
    for n in (0, 1):
        rename_players(logs[n], "W" * 169 + str(n), "club")
    window = open_window(review=(*logs, tmp_path / "gone.h5"))
    window.resize(1280, 720)
    review = window.review()
    qtbot.waitUntil(lambda: len(review.compare.findChildren(MatchPlot)) == MOST_KEPT, timeout=60_000)
    assert list(review.compare.results) == logs
    assert [analysis.log.path for analysis in review.compare.analyses] == logs[:MOST_KEPT]
    assert f"<td>pro</td><td>{len(logs) - 2}</td>" in review.compare.totals.text()
    assert "gone.h5" in review.notice.words.text()
    for area in review.compare.findChildren(QScrollArea):
        area.horizontalScrollBar().setValue(area.horizontalScrollBar().maximum())
    totals = review.compare.totals
    assert totals.visibleRegion().boundingRect() == totals.rect()
    assert "W0<" in totals.text()
    assert "W1<" in totals.text()

    window.open_logs(logs)
    assert review.jobs.busy
    window.open_logs(logs[:1])
    assert not review.jobs.busy  # or the comparison would come and take the game's place
    page = review.match
    page.details.click()
    page.tabs.setCurrentWidget(page.statistics)
    review.notice.say("W" * 170)
    qtbot.wait(50)
    assert "W" * 30 not in page.statistics.toPlainText() + "".join(page.events._lines.stringList())
    assert window.minimumSizeHint().width() <= 1280
