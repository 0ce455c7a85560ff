import io
import multiprocessing
import os
import random
import subprocess
import sys
import time

import h5py
import numpy as np
import pytest

from fuzbai_app import Command, Team
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.recording import ordered_file
from fuzbai_app.recording.library import describe
from fuzbai_app.recording.log import Header
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.recorder import Recorder
from tests.support import frame, params, until


def game(folder, warn=pytest.fail, name="", seconds=3):
    setup = Setup((Seat("club", name), Seat("pro")), Rules(seconds=seconds, goals=0), seed=4, record=folder)
    return Match(setup, [seat_player(seat) for seat in setup.seats], warn)


def test_a_log_holds_the_game_and_plain_h5py_reads_it(tmp_path):
    with game(tmp_path) as match:
        match.start()
        frames, seen = [match.frame], []
        while match.referee.running:
            if len(frames) == 150:
                match.set_params(params(wall__friction=0.3))
            match.tick()
            frames.append(match.frame)
            seen.append(match.sim.observe(Team.RED).rows)
    log = load_log(match.log)
    assert log.events == tuple(match.referee.events)
    assert log.changes == ((1.49, "wall.friction", 0.3),)
    np.testing.assert_allclose(log.frames.ball_position, [f.ball_position for f in frames], atol=1e-6)
    np.testing.assert_allclose(log.cameras[200].rows, seen[199], atol=1e-5)
    with h5py.File(match.log) as file:
        assert [file.attrs[key] for key in ("format", "format_version", "source", "red", "seed")] == [
            "fuzbai-match",
            1,
            "simulator",
            "club",
            4,
        ]
        assert (file["frames/time"].dtype, file["cameras/rod_angle"].dtype) == (np.float64, np.float32)
        assert all("unit" in dataset.attrs for group in file.values() for dataset in group.values())


def test_blues_commands_are_recorded_in_reds_view(tmp_path):
    recorder = Recorder.into(tmp_path, Header(), pytest.fail)
    recorder.command(0.5, Team.BLUE, Command(1, 0.25, 1.0))
    recorder.close()
    orders = load_log(recorder.path).commands
    assert (orders.rod[0], orders.position[0], orders.angle[0]) == (7, 0.75, -1)


def test_names_never_steer_the_path_and_no_log_replaces_another(tmp_path):
    header = Header(red="../../Žiga: <b>\0", blue="")
    paths = set()
    for _ in range(2):
        recorder = Recorder.into(tmp_path / "logs", header, pytest.fail)
        recorder.close()
        paths.add(recorder.path)
    assert paths == set((tmp_path / "logs").iterdir())
    assert [load_log(path).header.red for path in paths] == ["../../Žiga: <b>"] * 2


def record_for_ever(folder, played):
    with game(folder, seconds=3600) as match:
        match.start()
        while True:
            match.tick()
            played.value = match.frame.time


def test_a_killed_recording_opens_with_at_most_the_last_second_missing(tmp_path):
    chance = random.Random(1)
    # Thirty fresh interpreters would take most of a minute.
    starter = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    starter.set_forkserver_preload(["fuzbai_app.play.matches.batch", "pytest"])
    for attempt in range(30):
        folder, played = tmp_path / str(attempt), multiprocessing.RawValue("d", 0.0)
        process = starter.Process(target=record_for_ever, args=(folder, played))
        process.start()
        until(lambda played=played: played.value)
        time.sleep(chance.uniform(0, 0.5))
        process.kill()
        process.join()
        (path,) = folder.glob("*.h5")
        assert load_log(path).end >= played.value - 1
        with h5py.File(path) as file:
            assert all(len(dataset[...]) == len(dataset) for group in file.values() for dataset in group.values())
        assert describe(path).recording


def test_the_file_is_sound_after_every_single_write(tmp_path, monkeypatch):
    """What random kills seldom hit: the middle of a commit that begins a new chunk."""
    recorder, states = Recorder.into(tmp_path, Header(), pytest.fail), []
    current = ordered_file.OrderedFile._current

    def snapshot(self, *span):
        if 20.2 < tick / 100 < 20.8 or tick < 60:
            states.append(recorder.path.read_bytes())
        return current(self, *span)

    monkeypatch.setattr(ordered_file.OrderedFile, "_current", snapshot)
    for tick in range(2100):
        recorder.frame(frame(tick / 100, (0.5, 0.3)))
    recorder.close()
    assert len(states) > 20
    for state in states:
        with h5py.File(io.BytesIO(state)) as file:
            times = file["frames/time"][...]
            assert np.array_equal(times, np.arange(len(times)) / 100)
            assert (file["frames/rod_position"][...] == 0.5).all()


def test_a_folder_that_cannot_be_written_warns_and_the_game_goes_on(tmp_path):
    (tmp_path / "file").touch()
    warnings = []
    with game(tmp_path / "file" / "logs", warnings.append) as match:
        match.play()
    assert (match.referee.played, match.log, len(warnings)) == (3, None, 1)
    assert "not being recorded" in warnings[0]


@pytest.mark.skipif(os.name != "posix", reason="limits the file size as a full disk would")
def test_a_full_disk_warns_and_keeps_what_was_recorded(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1_300_000,) * 2)"
    script = f"{limit}; from fuzbai_app.cli import main; main()"
    arguments = f"simulate --red club --blue club --seconds 40 --goals 0 --record {tmp_path}".split()
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    assert "The recording has stopped" in done.stderr
    assert "40 s" in done.stdout
    assert 10 < load_log(next(tmp_path.glob("*.h5"))).end < 40
