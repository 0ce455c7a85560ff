"""Who and what counts when logs are pooled."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from fuzbai_app import Team
from fuzbai_app.analysis.advice.progress import progress_of
from fuzbai_app.analysis.advice.sides import opponent_rating
from fuzbai_app.analysis.advice.wording import headline
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.calibration.cases.dataset import read_dataset
from fuzbai_app.calibration.checking.field_warnings import dataset_notes
from fuzbai_app.controllers.review.opening import read_logs
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.ladder import RATINGS
from fuzbai_app.recording import library
from fuzbai_app.recording.log import Bookmark
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from fuzbai_app.runtime.folders import RESOURCES
from tests.analysis.written import player_totals
from tests.support import FIXTURES, fuzbai

V1 = FIXTURES / "log-v1.h5"  # pro against club, from before logs said who is built in


def played(folder, red, blue):
    return Path(play_game(Setup((red, blue), Rules(seconds=1), record=folder)).log)


def test_copies_of_a_log_count_once_with_a_note(tmp_path):
    copies = [shutil.copy(V1, tmp_path / f"{n}.h5") for n in range(10)]
    library.save_bookmarks(copies[3], [Bookmark(1.0, "The same game, with a bookmark")])
    logs = [*copies, played(tmp_path, Seat("pro"), Seat("club"))]

    page = progress_of("pro", logs)
    assert (len(page.games), page.copies) == (2, 9)
    assert "Copies of other logs left out: 9" in headline(page)

    report, opened, dataset = fuzbai("report", tmp_path, "--json"), read_logs(logs, lambda _: None), read_dataset(logs)
    assert len(json.loads(report.stdout)) == len(opened.results) == len(dataset.sources) == 2
    for note in (report.stderr, *opened.faults, *dataset_notes(dataset)):
        assert "leaves out 9 logs: 1.h5 is the same game as 0.h5" in note


def test_only_a_built_in_agent_has_a_known_rating(tmp_path):
    file = shutil.copy(RESOURCES / "agents" / "champion.npz", tmp_path / "champion.npz")
    header = load_log(played(tmp_path, Seat(str(file)), Seat("club", "Pro"))).header
    assert header.names == ("champion.npz", "Pro")
    assert [opponent_rating(header, team) for team in Team] == [RATINGS["club"], None]


def test_an_older_log_knows_its_agents_by_name_and_keeps_them_when_renamed(tmp_path):
    path = shutil.copy(V1, tmp_path / "old.h5")
    library.rename_players(path, "champion", "Ana")
    for header in (load_log(V1).header, load_log(path).header):
        assert [opponent_rating(header, team) for team in Team] == [RATINGS["club"], RATINGS["pro"]]


def test_the_champion_in_an_older_log_keeps_its_rating(tmp_path):
    log, path = load_log(played(tmp_path, Seat("champion"), Seat("club"))), tmp_path / "older.h5"
    save_log(replace(log, header=replace(log.header, built_in="")), path)
    assert opponent_rating(load_log(path).header, Team.BLUE) == 2400
    assert opponent_rating(log.header, Team.BLUE) > 2400


def test_a_person_named_like_an_agent_is_not_pooled_with_it(tmp_path):
    log, path = load_log(played(tmp_path, Seat("rookie"), Seat("club"))), tmp_path / "person.h5"
    save_log(replace(log, header=replace(log.header, red="Pro", people="red", built_in="- club")), path)
    assert [game.log for game in progress_of("pro", [V1, path]).games] == [path]
    _, *rows = player_totals(Analysis(load_log(one)) for one in (V1, path))
    assert {row[0]: row[1] for row in rows} == {"club": "2", "pro": "1", "Pro (not the built-in)": "1"}
