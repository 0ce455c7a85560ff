"""Review and its reports on tables other than FuzbAI's."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from fuzbai_app import FuzbaiError, Params, Table, Team, load_table
from fuzbai_app.analysis.findings import findings, goal_story
from fuzbai_app.analysis.match import WHOLE, Analysis
from fuzbai_app.controllers.play.practice import practice_at
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.present.plots.maps import MatchPicture
from fuzbai_app.present.reports.match_report import match_report
from fuzbai_app.present.review.story import story_html
from fuzbai_app.recording.log import Frames, Header, MatchLog
from fuzbai_app.recording.reader import load_log
from tests.support import SAMPLE, copy_of


def recorded_on(table, folder):
    rules = Rules(RuleSet.QUALIFICATION, seconds=3)
    return Path(play_game(Setup((Seat("pro"), Seat("club")), rules, record=folder, table=table)).log)


def toy_goal():
    """The ball lies still in the middle of a 0.3 m field, and is then knocked into blue's goal."""
    time = np.arange(0, 1.2, 0.01)
    position, velocity = np.tile([0.15, 0.09, 0.0175], (len(time), 1)), np.zeros((len(time), 3))
    position[100:, 0] += time[100:] - 1
    velocity[100:, 0] = 1
    no_rods = np.full((len(time), 8), np.nan)
    frames = Frames(time, position, velocity, no_rods, no_rods)
    goal = Event(float(time[-1]), Call.GOAL, team=Team.RED)
    return Analysis(MatchLog(Header("import"), frames, Table.bare(0.3, 0.18), events=(goal,)))


def test_the_library_the_replay_and_a_comparison_name_each_table(qtbot, open_window, home):
    three_keeper = load_table("three-keeper")
    logs = recorded_on(three_keeper, home / "logs"), copy_of(SAMPLE, home / "logs")
    review = open_window(review=()).review()
    qtbot.waitUntil(lambda: review.library.found.rowCount() == 2)
    review.library.search.setText("three-figure")
    assert review.library.found.rowCount() == 1

    review.open(logs[:1])
    assert review.match.view.scene.table == three_keeper
    assert "Table: Three-figure goalkeeper, 1200 × 680 mm, no ramps." in review.match.story.toPlainText()

    review.open(logs)
    assert review.compare.heading.text() == "Totals over 2 games on 2 different tables"
    assert "FuzbAI, 1210 × 700 mm" in [label.text() for label in review.compare.findChildren(QLabel)]


def test_a_tables_name_stays_text(qtbot, tmp_path):
    analysis = Analysis(load_log(recorded_on(replace(load_table("compact"), name="<b>Ours"), tmp_path)))
    match_report(analysis).save(tmp_path / "report.html")
    for html in (story_html(analysis, WHOLE), (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "Table: &lt;b&gt;Ours, 1050 × 600 mm." in html


def test_a_goal_on_a_field_without_rods_is_nobodys_own_goal():
    analysis = toy_goal()
    (goal,) = analysis.goals
    assert goal_story(analysis, goal) == "Sent in at 1.0 m/s"
    assert findings(analysis) == []
    with pytest.raises(FuzbaiError, match="rods are unknown"):
        practice_at(analysis.log, 0.5, Params())


def test_inferred_calls_give_a_score_but_no_fouls():
    analysis = toy_goal()
    assert analysis.statistics().score == (1, 0)
    assert analysis.statistics().fouls is None
    assert "goals are inferred" in story_html(analysis, WHOLE)


def test_a_click_reaches_less_far_on_a_small_field(qtbot):
    plot, picked = MatchPicture(), []
    qtbot.addWidget(plot)
    plot.show_range(toy_goal(), WHOLE)
    plot.picked.connect(picked.append)
    plot.click(200, 110)
    assert picked == []
    plot.click(200, 94)
    assert picked == pytest.approx([1.05])
