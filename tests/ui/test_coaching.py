"""What Review shows of the twin's judgement and of the advice, and where it leads."""

import re
from itertools import pairwise

import av
import pytest
from PySide6.QtCore import QPointF, QUrl

from fuzbai_app import FuzbaiError, Team
from fuzbai_app.analysis.advice.results import Advice, PracticeKind, RodFinding
from fuzbai_app.analysis.coaching import Count
from fuzbai_app.controllers.export import reel_of_logs, report_logs, save_player_page
from fuzbai_app.controllers.play.own_round import OwnRound
from fuzbai_app.controllers.review.chance_worker import WORKING
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.teams import Role
from fuzbai_app.present.plots.progress import SeriesPlot
from fuzbai_app.present.review.story import goals_conceded
from fuzbai_app.present.scene import MARK
from fuzbai_app.recording.library import rename_players
from fuzbai_app.recording.reader import load_log
from tests.support import FIXTURES, ROOT, SAMPLE, copy_of

GAME = ROOT / "logs" / "pro-club.h5"
COMPILING = 240_000  # ms


def follow(text, link):
    assert f'href="{link}"' in text.toHtml()
    text.anchorClicked.emit(QUrl(link))


def test_a_moment_plays_once_and_rests_unless_the_cursor_is_moved():
    head = Playhead()
    head.load(load_log(FIXTURES / "log-v1.h5"))
    head.play_moment(1, 3, 2)
    assert [head.advance(1.5) or head.time for _ in range(3)] == [2.5, 2, 2]
    head.play_moment(1, 3, 2)
    head.seek(2.5)
    head.advance(1)
    assert head.time == 3.5


def test_turning_points_follow_play_show_the_better_option_and_can_be_tried(qtbot, open_window, tmp_path, monkeypatch):
    monkeypatch.setattr("fuzbai_app.analysis.chances.judge.cached_judgement", lambda _: None)
    window = open_window()
    review = window.review()
    review.open([copy_of(GAME, tmp_path)])
    page = review.match
    page.details.click()
    assert WORKING in page.story.toPlainText()
    assert page.traces.plots[0].status == WORKING
    qtbot.waitUntil(lambda: page.opinion.judgement is not None, timeout=COMPILING)
    points = page.opinion.judgement.turning_points
    assert page.story.toPlainText().startswith("Turning points")
    assert page.story.toPlainText().count("Try it") == len(points) >= 3
    assert f"Expected goals\n{page.opinion.chances.expected_goals()[0]:.1f}" in page.statistics.toPlainText()

    number, point = next(
        (n, p) for n, p in enumerate(points) if p.verdict and p.verdict.cover and p.verdict.options.best
    )
    follow(page.story, f"point:{number}")
    assert page.playhead.direction == 1
    page.playhead.advance(10)
    assert page.playhead.time == point.time
    best = [ribbon for ribbon in page.view.scene.ribbons if ribbon.colour == MARK]
    assert tuple(best[-1].points[-1, :2]) == point.verdict.options.best.path[-1]
    assert [ghost.position for ghost in page.view.scene.ghost_rods] == [point.verdict.cover.position]

    judged = {verdict.shot.time for verdict in page.opinion.judgement.verdicts}
    touch = next(t for t in page.analysis.touches if all(abs(t.time - time) > 1 for time in judged))
    page.playhead.seek(touch.time - 0.01)
    qtbot.waitUntil(lambda: "open lane" in page.caption.text(), timeout=COMPILING)
    assert page.analysis.log.table.rods[touch.rod].label in page.caption.text()

    follow(page.story, f"retry:{number}")
    assert window.current is window.play
    assert window.play.flow.activity.frame.time == pytest.approx(point.retry_time)


def test_the_plots_line_up_and_a_finding_leads_to_its_moments_and_its_drill(qtbot, open_window, tmp_path):
    window = open_window(review=(copy_of(GAME, tmp_path),))
    page = window.review().match
    page.details.click()
    plot, timeline = page.traces.plots[0], page.playback.timeline
    qtbot.waitUntil(lambda: hasattr(plot, "span"))
    plot.grab()
    for time in (page.playhead.start, page.playhead.end):
        in_plot = plot.canvas.mapTo(page, plot.canvas.mapFromScene(plot.item.vb.mapViewToScene(QPointF(time, 0))))
        assert in_plot.x() == pytest.approx(timeline.mapTo(page, QPointF(timeline.x_of(time), 0)).x(), abs=2)

    page.tabs.setCurrentWidget(page.rods)
    assert page.rods.toPlainText().count("Let through") == 2
    page.tabs.setCurrentWidget(page.advice)
    assert sorted(advice.player for advice in page.advice.players) == ["club", "pro"]

    moments = tuple(goals_conceded(page.analysis, Team.BLUE))
    finding = RodFinding("<i>", Role.GOALKEEPER, "", "Let <b> in.", "Block.", 4, 5, 3.0, moments, PracticeKind.CONCEDED)
    page.advice.show_advice([Advice("<i>", True, 1, (finding,), (), "")])
    assert "Let <b> in." in page.advice.toPlainText()
    follow(page.advice, "moment:0.0.-1")
    page.playhead.advance(10)
    assert page.playhead.time == moments[-1].time
    follow(page.advice, "drill:0.0")
    activity, session = window.play.flow.activity, window.play.session
    assert isinstance(activity, OwnRound)
    assert len(activity.training.drill.balls) == len(moments)
    window.play.flow.restart()
    qtbot.waitUntil(lambda: session.board.mode is PlayMode.SERVE, timeout=30_000)
    assert len(activity.marks(session)) == 2  # the ring, and the ball's way
    qtbot.waitUntil(lambda: sum(session.board.score) > 0, timeout=30_000)


def test_a_players_page_opens_from_the_library_and_is_saved(qtbot, open_window, home, tmp_path):
    for number, source in enumerate((GAME, SAMPLE)):
        rename_players(copy_of(source, home / "logs", f"{number}.h5"), "<b>Ana", f"rival {number}")
    review = open_window(review=()).review()
    qtbot.waitUntil(lambda: review.library.found.rowCount() == 2)
    review.library.progress.click()
    qtbot.waitUntil(lambda: not review.jobs.busy, timeout=COMPILING)
    assert review.pages.currentWidget() is review.player
    assert review.player.name.currentText() == "<b>Ana"
    assert len(review.player.progress.games) == 2
    assert len(review.player.findChildren(SeriesPlot)) == 3
    counts, blocks = review.player.counts, review.player.progress.coaching[Count.BLOCKS]
    follow(counts, "count:blocks")
    assert counts.toHtml().count('href="moment:') == len(blocks) > 1
    follow(counts, "moment:1")
    review.match.playhead.advance(10)
    assert (review.match.analysis.log.path, review.match.playhead.time) == (blocks[1].log, blocks[1].time)
    assert review.match.tabs.isVisible()
    review.leave_page()
    assert review.player.isVisible()
    save_player_page(review.player.progress, tmp_path / "page.html", lambda _: None)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<h1>Progress of &lt;b&gt;Ana</h1>" in page
    assert "Practise next" in page


def test_ten_games_make_a_short_pdf(qtbot, themed, tmp_path):
    report_logs([GAME] * 10, tmp_path / "ten.pdf", lambda _: None)
    content = (tmp_path / "ten.pdf").read_bytes()
    assert 1 < len(re.findall(rb"/Type /Page\b", content)) <= 6
    assert len(content) < 3e6


def test_a_reel_stops_at_the_kick_and_needs_something_to_show(qtbot, themed, tmp_path):
    reel_of_logs([GAME], tmp_path / "reel.mp4", 1, lambda _: None)
    with av.open(tmp_path / "reel.mp4") as video:
        pictures = [picture.to_ndarray(format="gray")[::4, ::4].astype(int) for picture in video.decode(video=0)]
    moving = [abs(one - other).max() > 60 for one, other in pairwise(pictures)]
    assert 70 <= moving.count(False) < len(moving) - 20
    assert pictures[0][152:166, 40:280].max() > 180  # the caption
    with pytest.raises(FuzbaiError, match="nothing for a reel"):
        reel_of_logs([], tmp_path / "none.mp4", 1, lambda _: None)
    assert not (tmp_path / "none.mp4").exists()
