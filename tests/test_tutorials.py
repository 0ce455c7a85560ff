"""Each tutorial is followed in an empty folder, and gives what it promises."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from glob import glob

import av
import pytest

from fuzbai_app import Params
from fuzbai_app.cli.app import run
from fuzbai_app.play.seats.learned.weights_file import load_learned
from fuzbai_app.play.seats.roster import learned_by_name
from tests.support import ROOT, fuzbai

# A fenced block, with the paragraph before it.
BLOCK = re.compile(r"((?:^.+\n)+)\n^```(\w+)\n((?s:.*?))^```", re.MULTILINE)


class Reader:
    """Saves each file and types each command. The window waits for a person, so its commands run up to opening it."""

    def __init__(self, terminals):
        self.printed, self.windows, self._terminals = [], [], terminals
        self.changes = {}  # to the commands' text, for shorter waits and free ports

    def follow(self, tutorial):
        page = (ROOT / "docs" / "tutorials" / f"{tutorial}.md").read_text(encoding="utf-8")
        blocks = BLOCK.findall(page.replace("```\n\n```", "```\n\nThen:\n\n```"))
        assert 2 * len(blocks) == page.count("```")
        for paragraph, language, text in blocks:
            if language == "sh":
                for line in text.splitlines():
                    self._type(line)
            else:
                name = re.search(r"Save\sthis\sas\s`(.+?)`", paragraph)[1]
                with open(name, "w", encoding="utf-8") as file:
                    file.write(text)

    def _type(self, line):
        for old, new in self.changes.items():
            line = line.replace(old, new)
        program, *words = shlex.split(line, comments=True)
        words = [name for word in words for name in (glob(word) if "*" in word else [word])]
        assert program in ("fuzbai", "python"), line
        if program == "fuzbai" and words[:1] in ([], ["play"], ["review"]):
            assert run(words) == 0, line
            return
        if program == "fuzbai" and words[0] == "serve":
            self._serve(words)
            return
        if program == "fuzbai":
            done = fuzbai(*words)
        else:
            done = subprocess.run([sys.executable, *words], capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        self.printed.append(done.stdout)

    def _serve(self, words):
        command = [sys.executable, "-m", "fuzbai_app", *words, "--red-port=0", "--blue-port=0", "--manage-port=0"]
        server = self._terminals.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self._terminals.callback(server.terminate)
        address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.]+:\d+", line)))
        self.changes["http://127.0.0.1:23336"] = address


@pytest.fixture
def reader(tmp_path, monkeypatch):
    with ExitStack() as terminals:
        reader = Reader(terminals)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
        monkeypatch.setattr("fuzbai_app.ui.shell.app.open_window", reader.windows.append)
        yield reader


def test_the_player_gets_a_game_against_the_first_level_and_the_library(reader):
    reader.follow("player")
    home, game, library = reader.windows
    assert (home.home, game.home, library.home) == (True, False, False)
    assert (game.players, game.start, library.review) == (("level1", "human"), True, ())


def test_the_coach_gets_three_games_a_report_and_a_reel(reader, tmp_path):
    reader.follow("coach")
    assert len(glob("games/*.h5")) == 3
    assert "3 games" in reader.printed[1]
    assert "club" in (tmp_path / "team.html").read_text(encoding="utf-8")
    with av.open("highlights.mp4") as reel:
        assert reel.streams.video[0].frames > 0


@pytest.mark.xdist_group("compiled")
@pytest.mark.timeout(600)
def test_lab_staff_find_the_wall_that_they_made_up_and_drive_that_table(reader, tmp_path):
    reader.changes = {"--minutes 2": "--minutes 0.02", "100 --seconds 60": "100 --seconds 2"}
    reader.follow("lab-staff")
    fitted = Params.load(tmp_path / "fitted.toml")
    assert fitted.wall.restitution == pytest.approx(0.7, abs=0.02)
    assert reader.windows[0].params.wall == fitted.wall
    assert "<img" in (tmp_path / "fit.html").read_text(encoding="utf-8")
    *_, adapting, driving = reader.printed
    adapted, champion = load_learned(tmp_path / "adapted.npz"), learned_by_name("champion")
    assert adapted.params.wall == fitted.wall
    assert 0 < abs(adapted.weights["guard.0.weights"] - champion.weights["guard.0.weights"]).max() < 0.05
    assert "After, the adapted agent won" in adapting
    assert "The agent scored" in driving


def test_the_students_goalkeeper_beats_a_still_one_and_the_shot_bounces_back(reader):
    reader.follow("student")
    *_, idle, keeper, shot = reader.printed
    idle_saves, keeper_saves = (int(re.search(r"(\d+)%", printed)[1]) for printed in (idle, keeper))
    assert keeper_saves > idle_saves
    assert float(re.search(r"\[\s*(\S+)", shot)[1]) > 0
