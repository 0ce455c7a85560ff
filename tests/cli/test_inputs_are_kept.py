"""No command writes over a file that it, or its log, reads from."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from fuzbai_app import Params
from fuzbai_app.cli.app import run
from fuzbai_app.core.config.table_file import save_table
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.recording.log import Video
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from tests.support import SAMPLE


def log_of_footage(folder):
    """`g.h5`, as if imported from `films/g.mp4`."""
    log, footage = load_log(SAMPLE), folder / "films" / "g.mp4"
    footage.parent.mkdir()
    footage.write_bytes(b"footage")
    times = log.frames.time
    video = Video(times, np.zeros((len(times), 2)), np.zeros((len(times), 4, 2)), relative_path="films/g.mp4")
    save_log(replace(log, video=video), folder / "g.h5")
    return folder / "g.h5", footage


@pytest.fixture
def folder(tmp_path, home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log_of_footage(tmp_path)
    log = load_log(SAMPLE)
    save_log(replace(log, header=replace(log.header, source="import", origin="track.csv")), tmp_path / "track.h5")
    (tmp_path / "track.csv").write_text("t,x,y\n0,1,1\n")
    (tmp_path / "agent.py").write_text("class PlayerAgent: ...")
    Params().save(tmp_path / "params.toml")
    for path in (tmp_path / "table.toml", home / "tables" / "mine.toml"):
        save_table(FUZBAI, path)
    assert run(["competition", "new", "cup", "--team", "A=agent.py", "--team", "B=idle"]) == 0
    return tmp_path


@pytest.mark.skipif(sys.platform == "win32", reason="makes symbolic links")
@pytest.mark.parametrize(
    ("command", "source", "suffix"),
    [
        ("export g.h5", "films/g.mp4", ".mp4"),
        ("reel g.h5", "films/g.mp4", ".mp4"),
        ("reel .", "films/g.mp4", ".mp4"),
        ("calibrate g.h5", "films/g.mp4", ".mp4"),
        ("export track.h5", "track.csv", ".csv"),
        ("report g.h5", "g.h5", ".json"),
        ("progress pro .", "g.h5", ".json"),
        ("calibrate g.h5 --params params.toml", "params.toml", ".toml"),
        ("import track.csv", "track.csv", ".csv"),
        ("import track.csv --table table.toml", "table.toml", ".toml"),
        ("import track.csv --table Mine", "home/tables/mine.toml", ".toml"),
        ("urdf --params params.toml", "params.toml", ".urdf"),
        ("urdf --table table.toml", "table.toml", ".urdf"),
        ("competition export cup", "cup/competition.sqlite", ".csv"),
        ("competition export cup", "agent.py", ".csv"),
    ],
)
def test_an_input_is_refused_as_the_output_under_any_name(folder, capsys, command, source, suffix):
    before = (folder / source).read_bytes()
    os.link(source, f"hard{suffix}")
    os.symlink(source, f"soft{suffix}")
    for output in (f"hard{suffix}", f"soft{suffix}", *([source] if source.endswith(suffix) else [])):
        for force in ([], ["--force"]):
            assert run([*command.split(), "-o", output, *force]) == 2
            said = capsys.readouterr().err
            assert "Name another file" in said
            assert "--force" not in said
        assert (folder / output).read_bytes() == before


def test_another_file_is_still_overwritten_with_force(folder):
    (folder / "g.csv").write_text("old")
    assert run(["export", "g.h5", "-o", "g.csv", "--force", "--end", "1"]) == 0
    assert (folder / "g.csv").read_text() != "old"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_a_command_needs_no_standard_streams(tmp_path):
    """As under Windows' pythonw.exe."""
    (tmp_path / "agent.py").write_text("class PlayerAgent:\n  def process_data(self, camera): print('thinking')")
    script = '"$0" -m fuzbai_app simulate --red agent.py --blue idle --seconds 1 --record logs <&- >&- 2>&-'
    assert subprocess.run(["sh", "-c", script, sys.executable], cwd=tmp_path, check=False).returncode == 0
    assert load_log(*(tmp_path / "logs").iterdir()).end > 1
