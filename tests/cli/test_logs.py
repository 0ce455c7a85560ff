import csv
import gc
import json
import os
import subprocess
import sys
import weakref

import av
import h5py
import numpy as np
import pytest

from fuzbai_app import FuzbaiError
from fuzbai_app.cli.app import run
from fuzbai_app.cli.logs import _with_folders_listed
from fuzbai_app.cli.options import check_output
from fuzbai_app.controllers.export import export_log
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.scene import TEAM_COLOURS
from fuzbai_app.recording.library import rename_players
from fuzbai_app.recording.reader import load_log
from tests.support import FIXTURES, SAMPLE, copy_of, fuzbai, games_like

NO_SCREEN = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")}


def test_a_report_agrees_with_the_game_that_was_recorded(tmp_path):
    played = fuzbai("simulate", "--red", "pro", "--blue", "rookie", "--seconds", 15, "--record", tmp_path, "--json")
    (game,) = json.loads(played.stdout)["games"]
    (report,) = json.loads(fuzbai("report", game["log"], "--json").stdout)
    assert (report["score"], report["duration"]) == (game["score"], pytest.approx(game["duration"]))
    assert sum(report["possession"].values()) == pytest.approx(1)


@pytest.mark.parametrize(("suffix", "start"), [(".html", b"<!DOCTYPE"), (".pdf", b"%PDF"), (".png", b"\x89PNG")])
def test_reports_need_no_screen_and_keep_names_as_text(tmp_path, suffix, start):
    log, target = copy_of(SAMPLE, tmp_path), tmp_path / f"report{suffix}"
    rename_players(log, "<script>", "Žan")
    done = fuzbai("report", log, FIXTURES / "log-v1.h5", "-o", target, env=NO_SCREEN)
    assert (done.returncode, done.stderr) == (0, "")
    content = target.read_bytes()
    assert content.startswith(start)
    assert len(content) > 100_000
    if suffix == ".html":
        assert b"&lt;script&gt;" in content
        assert b"<script>" not in content
        assert content.count(b"src=") == content.count(b'src="data:') == 4


def test_a_folder_stands_for_its_logs(tmp_path):
    log = copy_of(SAMPLE, tmp_path)
    assert _with_folders_listed([tmp_path, SAMPLE]) == [log, SAMPLE]


def test_the_labs_csv_and_no_overwriting(tmp_path):
    target = tmp_path / "game.csv"
    assert fuzbai("export", SAMPLE, "-o", target).returncode == 0
    rows, log = list(csv.DictReader(target.read_text().splitlines(), delimiter=";")), load_log(SAMPLE)
    assert (len(rows), rows[0]["Ball_x"], rows[0]["Ball_size"]) == (len(log.frames), "-1.00", "0")
    assert float(rows[200]["Ball_y"]) == pytest.approx(log.frames.ball_position[200, 1] * 1000, abs=0.01)
    again = fuzbai("export", SAMPLE, "-o", target)
    assert (again.returncode, "--force" in again.stderr) == (2, True)
    assert fuzbai("export", SAMPLE, "-o", target, "--force", "--end", 1).returncode == 0
    assert len(target.read_text().splitlines()) == 102


def test_a_saved_report_names_its_log_without_the_users_folder(tmp_path):
    (home := tmp_path / "zkranjc").mkdir()
    log, env = copy_of(SAMPLE, home), os.environ | {"HOME": str(home), "USERPROFILE": str(home)}
    (printed,) = json.loads(fuzbai("report", log, "--json", "-o", "saved.json", cwd=tmp_path, env=env).stdout)
    (saved,) = json.loads((tmp_path / "saved.json").read_bytes())
    assert (saved["log"], printed["log"]) == (log.name, str(log))


def test_a_clip_of_a_range(tmp_path):
    fuzbai("export", SAMPLE, "-o", tmp_path / "clip.mp4", "--start", 2, "--end", 2.5, "--speed", 0.5, env=NO_SCREEN)
    with av.open(tmp_path / "clip.mp4") as video:
        pictures = [picture.to_ndarray(format="rgb24").astype(int) for picture in video.decode(video=0)]
    assert len(pictures) == 50
    assert abs(pictures[0] - pictures[-1])[100:].max() > 100


def test_a_clip_is_bt709_and_has_its_index_first(tmp_path):
    fuzbai("export", SAMPLE, "-o", clip := tmp_path / "clip.mp4", "--end", 0.1, env=NO_SCREEN)
    assert clip.read_bytes().index(b"moov") < clip.read_bytes().index(b"mdat")
    with av.open(clip) as video:
        codec, frame = video.streams.video[0].codec_context, next(video.decode(video=0))
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
    red = np.array(list(bytes.fromhex(TEAM_COLOURS[Team.RED][1:])))
    near = [
        (abs(frame.to_ndarray(format="rgb24", src_colorspace=matrix) - red).max(axis=-1) <= 5).sum()
        for matrix in ("ITU709", "ITU601")
    ]
    assert near[0] > 200 > 4 * near[1]


@pytest.mark.parametrize(("name", "cause"), [("file/a.toml", "is not a folder"), ("a" * 300, "too long")], ids=range(2))
def test_an_output_that_cannot_be_written_is_refused_before_the_work(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(FuzbaiError, match=cause):
        check_output(tmp_path / name, False, [])


def test_a_clip_goes_into_a_relative_folder_with_a_colon(tmp_path):
    if sys.platform == "win32":
        pytest.skip("Windows has no such folders")
    done = fuzbai("export", SAMPLE, "-o", "final:2026/clip.mp4", "--end", 0.1, cwd=tmp_path)
    assert done.stderr == ""
    assert (tmp_path / "final:2026" / "clip.mp4").stat().st_size > 1000


@pytest.mark.parametrize("date", ["9999-12-31T23:59:59", "0001-01-01T00:00:00"])
def test_a_log_at_the_end_of_the_calendar_is_exported(tmp_path, date):
    with h5py.File(log := copy_of(SAMPLE, tmp_path), "r+") as file:
        file.attrs["started_at"] = date
    export_log(log, tmp_path / "a.csv", (0, 2), 1, lambda _: None)
    assert (tmp_path / "a.csv").read_text().splitlines()[-1].startswith("01.01.2000 00:00:02.000;")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", [("report", SAMPLE, "--json"), ("report", SAMPLE), ("--version",)], ids=len)
def test_a_full_disk_under_standard_output_is_one_message(arguments):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "fuzbai_app", *arguments]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.stderr == "Error: Cannot write the output: no space left on device.\n"
    assert done.returncode == 2


def test_no_control_character_reaches_the_terminal(tmp_path):
    rename_players(log := copy_of(SAMPLE, tmp_path), "a\x1b[2J\x9b", "Žan\nforged\u202e")
    text = fuzbai("report", log, FIXTURES / "log-v1.h5").stdout + fuzbai("report", "absent\x1b[2J.h5").stderr
    assert r"a\x1b[2J\x9b" in text
    assert r"Žan\nforged\u202e" in text
    assert r"absent\x1b[2J.h5" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("options", [["--json"], [], ["-o", "all.json"]], ids=str)
def test_a_report_holds_few_logs_at_a_time(tmp_path, monkeypatch, options):
    loaded, most = [], []

    def noting(path):
        gc.collect()
        most.append(sum(log() is not None for log in loaded))
        loaded.append(weakref.ref(log := load_log(path)))
        return log

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("fuzbai_app.controllers.export.load_log", noting)
    assert run(["report", *map(str, games_like(FIXTURES / "log-v1.h5", tmp_path / "games", 6)), *options]) == 0
    assert len(most) == 6
    assert max(most) <= 2


def test_a_bad_log_leaves_no_half_of_a_json_list():
    done = fuzbai("report", SAMPLE, "absent.h5", "--json")
    assert done.returncode == 2
    assert done.stdout == ""
