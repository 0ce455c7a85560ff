"""Advice and a player's page, from games that are played in Bullet."""

import json
import shutil
from dataclasses import replace

import h5py
import numpy as np
import pytest

from fuzbai_app.analysis.advice import stored
from fuzbai_app.analysis.advice.baselines import baselines
from fuzbai_app.analysis.advice.following import stretches
from fuzbai_app.analysis.advice.games import advice_for, advise, played
from fuzbai_app.analysis.advice.progress import names_in, progress_of
from fuzbai_app.analysis.advice.results import PracticeKind
from fuzbai_app.analysis.advice.sides import opponent_rating
from fuzbai_app.analysis.advice.trends import Trends, rating_series
from fuzbai_app.analysis.findings import findings
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.cli.app import run
from fuzbai_app.controllers.review.advice import player_page
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.roster import make_agent
from fuzbai_app.recording.library import rename_players
from fuzbai_app.recording.log import Header
from fuzbai_app.recording.reader import load_log


class StuckMidfield(Player):
    def __init__(self):
        self.club = make_agent("club")

    def act(self, seen):
        return [one._replace(position=0.5) if one.drive == Role.MIDFIELD else one for one in self.club.act(seen)]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """Ana, in blue, never slides her midfield."""
    folder = tmp_path_factory.mktemp("games")
    setup = Setup(
        (Seat("club"), Seat("club", "Ana")), Rules(RuleSet.QUALIFICATION, 100, 0), record=folder, unpaced=True
    )
    with Match(setup, [make_agent("club"), StuckMidfield()]) as match:
        match.play()
    return next(folder.glob("*.h5"))


@pytest.fixture(scope="module")
def analysis(path):
    return Analysis(load_log(path))


@pytest.fixture
def without_engine(monkeypatch, tmp_path):
    """Expected goals have their own tests, and a cache without them must not be the shared one."""
    monkeypatch.setenv("FUZBAI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(stored, "chances_of", lambda _: None)


def with_header(analysis, **changes):
    return Analysis(replace(analysis.log, header=replace(analysis.log.header, **changes)))


@pytest.mark.parametrize("opponent", ["club", "a stranger"])
def test_a_stuck_rod_is_named_with_its_moments(analysis, path, opponent):
    other, ana = advice_for([with_header(analysis, red=opponent, built_in="club -" if opponent == "club" else "- -")])
    first = ana.findings[0]
    assert first.role is Role.MIDFIELD
    assert first.practice is PracticeKind.CONCEDED
    assert 0 < len(first.moments) <= first.count <= first.out_of
    assert {(moment.log, moment.team) for moment in first.moments} == {(path, Team.BLUE)}
    assert ("unknown" in ana.basis) == (opponent != "club")
    assert not other.findings
    assert Role.MIDFIELD not in {strength.role for strength in other.strengths}
    plotted = [
        series.key for series in Trends([played(analysis)[1][0]]).rod_series([first]) if series.role is first.role
    ]
    assert plotted[0] == first.measure
    assert findings(analysis)[0].team is Team.BLUE


def test_tilted_feet_are_measured_as_they_stood(analysis):
    frames, rod = analysis.log.frames, analysis.log.table.rods[0]
    angles = frames.rod_angle.copy()
    angles[:, rod.index] = 2 * np.pi - 0.5
    tilted = Analysis(replace(analysis.log, frames=replace(frames, rod_angle=angles)))
    assert np.mean([stretch.tilt for stretch in stretches(tilted, rod)]) == pytest.approx(0.5, abs=1e-3)


def test_what_both_sides_do_alike_is_nobodys_weakness(analysis):
    side, samples = played(analysis)[Team.BLUE]
    states = replace(side, opponent_rating=None, score=(3, 3), tallies=side.tallies[[0, 0]])
    assert not advise("Ana", [(states, samples)] * 10).findings


def test_a_person_comes_first_and_a_drill_says_nothing(analysis):
    assert [advice.player for advice in advice_for([with_header(analysis, people="blue")])] == ["Ana", "club"]
    assert [advice.games for advice in advice_for([with_header(analysis, drill="shooting/1")])] == [0, 0]


def test_only_a_built_in_agent_has_a_known_level_and_help_lowers_it():
    assert opponent_rating(Header(red="Ana", blue="Our team", built_in="- pro"), Team.RED) == 2000
    assert opponent_rating(Header(built_in="- pro", people="red", assist="much"), Team.RED) == 1900
    assert opponent_rating(Header(red="Ana", blue="pro", built_in="- -"), Team.RED) is None


def test_a_rating_is_recovered_whoever_the_opponent_is(analysis):
    side, random = played(analysis)[0][0], np.random.default_rng(1)
    sides = []
    for opponent in [1000.0] * 20 + [1800.0] * 20:
        scored = int(random.binomial(12, 1 / (1 + np.exp(baselines().slope * (opponent - 1400)))))
        sides.append(replace(side, opponent_rating=opponent, score=(scored, 12 - scored)))
    points = rating_series(sides).points
    assert points[19].low < 1400 < points[19].high
    assert points[-1].low < 1400 < points[-1].high
    assert points[-1].high - points[-1].low < points[0].high - points[0].low


def test_a_persons_first_draw_with_level_1_is_rated_near_it(analysis):
    side = replace(played(analysis)[0][0], person=True, opponent_rating=600.0, score=(1, 1))
    assert rating_series([side]).points[0].value == pytest.approx(600, abs=100)


def test_a_mended_rod_is_what_got_better(analysis):
    (sound, _), (stuck, _) = played(analysis)
    sound = replace(stuck, tallies=sound.tallies)
    better, _ = Trends([stuck, sound]).changes()
    assert better[0].role is Role.MIDFIELD
    assert Trends([stuck] * 4).changes() == ((), ())


def test_the_same_chances_count_for_more_against_a_better_opponent(analysis):
    side = played(analysis)[0][0]
    trends = Trends([replace(side, opponent_rating=rating) for rating in (800.0, 2000.0)])
    easy, hard = trends.expected_goals(np.array([4.0, 4.0]), np.ones(2), against=False).points
    assert easy.low < easy.value < hard.value < hard.high


@pytest.mark.usefixtures("without_engine")
def test_a_page_comes_from_the_cache_until_its_log_changes(path, tmp_path, monkeypatch):
    copy = shutil.copy(path, tmp_path / "game.h5")
    page = progress_of("ana", [copy, copy])
    assert len(page.games) == 1
    with monkeypatch.context() as patch:
        patch.delattr(stored, "load_game")
        patch.delattr(stored, "describe")
        assert progress_of("ana", [copy]) == page
    rename_players(copy, "club", "Bor")
    assert names_in([copy]) == ["club", "Bor"]
    assert player_page("Bor (blue)", [copy], lambda _: None)[1].player == "Bor"  # as the advice names a side


@pytest.mark.usefixtures("without_engine")
def test_the_command_leaves_out_drills_and_damaged_logs(path, tmp_path, capsys):
    shutil.copy(path, tmp_path / "game.h5")
    with h5py.File(shutil.copy(path, tmp_path / "drill.h5"), "r+") as file:
        file.attrs["drill"] = "shooting/1"
    (tmp_path / "bad.h5").write_text("no log")
    assert run(["progress", "Ana", str(tmp_path), "--json"]) == 0
    printed = capsys.readouterr()
    page = json.loads(printed.out)
    assert (page["games"], page["left_out"]) == (1, 1)
    assert page["findings"][0]["rod"] == "midfield"
    assert "bad.h5" in printed.err
    assert run(["progress", "Ana", str(tmp_path / "drill.h5")]) == 0
    assert "0 games" in capsys.readouterr().out
    assert run(["progress", "Ana", str(path)]) == 0
    assert "Practise next\n  The midfield." in capsys.readouterr().out


@pytest.mark.usefixtures("without_engine")
def test_an_unknown_name_lists_the_names_and_a_missing_log_is_refused(path, capsys):
    assert run(["progress", "Anna", str(path)]) == 2
    assert "club, Ana" in capsys.readouterr().err
    assert run(["progress", "Ana", str(path), "missing.h5"]) == 2
    assert "missing.h5" in capsys.readouterr().err
