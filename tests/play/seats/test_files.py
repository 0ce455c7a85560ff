import json
import os
import subprocess
import sys
import time
from contextlib import closing

import pytest

from fuzbai_app import FuzbaiError, Simulator, Team
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats import file_agent
from fuzbai_app.play.seats.roster import make_agent
from fuzbai_app.recording.reader import load_log
from tests.served import command, served
from tests.support import fuzbai, until

LAB_STYLE = """
import json, os, random, time
from time import perf_counter
import numpy as np
from neighbour import TRAVEL
print("loading"); os.write(1, b"loudly")

class PlayerAgent:
    def __init__(self):
        self.drive, self.calls = json.load(open("geometry.json"))["drive"], []
    def reset(self):
        self.calls.append("reset")
    def process_data(self, camera):
        chance = [random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random()]
        self.calls.append([time.time(), perf_counter(), chance, camera["score"]])
        json.dump(self.calls, open("calls.json", "w"))
        return [{"driveID": np.int64(self.drive), "translationTargetPosition": np.float32(chance[0] * TRAVEL),
                 "translationVelocity": 1, "rotationTargetPosition": 0, "rotationVelocity": 1}]
"""


def agent_file(folder, step="pass", top=""):
    text = f"import os, time\n{top}\nclass PlayerAgent:\n    def process_data(self, camera):\n        {step}\n"
    (folder / "agent.py").write_text(text)
    return str(folder / "agent.py")


def test_a_lab_agent_runs_in_its_folder_on_the_simulated_clock_and_repeats(tmp_path):
    for name, text in (("lab.py", LAB_STYLE), ("neighbour.py", "TRAVEL = 1"), ("geometry.json", '{"drive": 3}')):
        (tmp_path / name).write_text(text)
    runs = []
    for seed in (1, 1, 2):
        result = fuzbai(
            "simulate", "--red", "idle", "--blue", tmp_path / "lab.py", "--seconds", 1, "--seed", seed, "--json"
        )
        assert json.loads(result.stdout)["games"][0]["blue"] == "lab"
        assert "loudly" in result.stderr and "ignored" not in result.stderr
        runs.append(json.loads((tmp_path / "calls.json").read_text()))
    assert runs[0] == runs[1] != runs[2]
    assert runs[0].index("reset") == 50
    assert [runs[0][10][clock] - runs[0][0][clock] for clock in (0, 1)] == pytest.approx([0.2, 0.2], abs=1e-4)


@pytest.mark.parametrize(
    ("step", "top", "told"),
    [
        ("1 / 0", "", r'(?s)stopped.*agent.py", line 5, in process_data.*ZeroDivisionError'),
        ("pass", "import nowhere", "(?s)did not load.*No module named 'nowhere'"),
        ("pass pass", "", "SyntaxError"),
        ("os._exit(7)", "", "ended with code 7"),
        ("while True: pass", "", "hangs"),
        ("pass", "while True: time.sleep(1)", "did not finish importing"),
    ],
)
def test_a_failure_is_told_with_its_reason(tmp_path, monkeypatch, step, top, told):
    monkeypatch.setattr(file_agent, "STEP_LIMIT", 0.5 if told == "hangs" else 10)
    monkeypatch.setattr(file_agent, "LOAD_LIMIT", 1 if "importing" in told else 30)
    with pytest.raises(FuzbaiError, match=told) as failure:
        play_game(Setup((Seat(agent_file(tmp_path, step, top)), Seat("idle")), Rules(seconds=1)))
    assert "fuzbai_app" not in str(failure.value)
    assert "the game with seed 0" in str(failure.value)


@pytest.mark.parametrize("debug", [False, True])
def test_a_failure_gives_the_seed_and_the_game_time(tmp_path, debug):
    agent = agent_file(tmp_path, "assert time.time() - began < 1.49", "began = time.time()")
    with pytest.raises(FuzbaiError, match=r"(?s)AssertionError.* 1\.51 s into the game with seed 41") as failure:
        play_game(Setup((Seat("idle"), Seat(agent)), Rules(seconds=1), seed=41), debug)
    assert "fuzbai_app" not in str(failure.value)


def test_debugging_plays_the_same_game_and_leaves_the_process_as_it_was(tmp_path):
    for side, travel in (("red", 1), ("blue", 0.5)):
        (tmp_path / side).mkdir()
        files = {"lab.py": LAB_STYLE, "neighbour.py": f"TRAVEL = {travel}", "geometry.json": '{"drive": 3}'}
        for name, text in files.items():
            (tmp_path / side / name).write_text(text)
    seats = Seat(str(tmp_path / "red" / "lab.py")), Seat(str(tmp_path / "blue" / "lab.py"))
    before, positions = (time.time, os.getcwd(), list(sys.path)), []
    for debug in (False, True):
        result = play_game(Setup(seats, Rules(seconds=0.3), record=tmp_path), debug)
        positions.append(load_log(result.log).frames.rod_position.tolist())
    assert positions[0] == positions[1]
    assert (time.time, os.getcwd(), sys.path) == before
    assert "neighbour" not in sys.modules


def test_a_breakpoint_stops_in_the_agent(tmp_path):
    agent = agent_file(tmp_path, "if not vars(self): self.n = 20; breakpoint()\n        return []")
    arguments = "simulate", "--red", agent, "--blue", "idle", "--seconds", 0.1, "--debug", "--json"
    result = fuzbai(*arguments, input="p self.n + 4301\nc\n")
    assert "4321" in result.stderr
    assert json.loads(result.stdout)["games"][0]["duration"] == 0.1


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ("time.sleep(0.03)", ["too slow for real time"]),
        ("threading.Event().wait(0.021)", ["too slow for real time"]),
        (f"return [{command(2, 350)}]", ["millimetres"]),
        (f"return [{command(2, 3.5)}]", []),
    ],
)
def test_a_slow_agent_and_one_that_sends_millimetres_are_told_once(tmp_path, step, told):
    agent = agent_file(tmp_path, step, "import threading")
    warnings = play_game(Setup((Seat(agent), Seat("idle")), Rules(seconds=0.1))).warnings
    assert len(warnings) == len(told)
    assert all(words in warning for words, warning in zip(told, warnings, strict=True))


def test_real_time_never_waits_and_a_failure_costs_only_its_side(tmp_path):
    told = []
    agent = make_agent(
        agent_file(tmp_path, "while not os.path.exists('go'): time.sleep(0.01)\n        os._exit(7)"), True, told.append
    )
    with Simulator() as sim:
        agent.begin(0)
        for _ in range(100):
            assert not agent.act(sim.observe(Team.RED))
            time.sleep(0.005)
        (tmp_path / "go").touch()
        until(lambda: agent.act(sim.observe(Team.RED)) or told)
    assert agent.failed and "ended with code 7" in told[0]


def test_in_real_time_an_exception_is_told_once_and_costs_only_its_frame(tmp_path):
    step = f"self.n = getattr(self, 'n', 0) + 1; 1 / (self.n > 3); return [{command(2, 0.9)}]"
    told = []
    agent = make_agent(agent_file(tmp_path, step), True, told.append)
    with Simulator() as sim, closing(agent):
        agent.begin(0)
        commands = until(lambda: agent.act(sim.observe(Team.RED)) or agent.failed)
    assert not agent.failed
    assert commands[0].position == 0.9
    assert len(told) == 1
    assert "ZeroDivisionError" in told[0]


def test_the_starter_plays_as_a_file_and_over_rest(tmp_path):
    path = tmp_path / "mine.py"
    assert fuzbai("starter", "-o", path).returncode == 0
    assert play_game(Setup((Seat("idle"), Seat(str(path))), Rules(goals=2))).score[1] == 2
    with served("--start") as table, subprocess.Popen([sys.executable, path, table.blue.url]) as client:
        try:
            assert until(lambda: table.blue.encoders()[1][0] != 0.5)
        finally:
            client.kill()
