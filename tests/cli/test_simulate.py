import json
import os
import subprocess
import sys

import pytest

from tests.support import fuzbai

GAME = ("simulate", "--red", "club", "--blue", "Pro", "--seconds", 8)


def test_json_is_all_that_is_printed_and_jobs_change_nothing():
    one, two = (fuzbai(*GAME, "--games", 3, "--seed", 7, "--swap", "--json", "--jobs", jobs) for jobs in (1, 2))
    assert one.stderr == two.stderr == ""
    games = json.loads(one.stdout)["games"]
    assert games == json.loads(two.stdout)["games"]
    assert [(g["seed"], g["red"], g["duration"]) for g in games] == [(7, "club", 8), (8, "pro", 8), (9, "club", 8)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--red", "boss"), "boss"),
        (("--red", "human"), "window"),
        (("--games", 0), "games"),
        (("--goals", "9" * 23, "--record", "games"), "goals"),
        (("--seconds", "nan"), "seconds"),
        (("--rules", "free"), "never ends"),
        (("--params", "absent.toml"), "absent.toml"),
        (("--colour",), "--colour"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(tmp_path, arguments, cause):
    done = fuzbai(*GAME, *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_simulating_loads_no_qt():
    script = f"import sys; from fuzbai_app.cli.app import run; run({list(map(str, GAME))}); print(sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "pybullet" in loaded
    assert "PySide6" not in loaded


@pytest.mark.skipif(sys.platform != "linux", reason="uses Mesa's and X11's switches")
@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({"QT_QPA_PLATFORM": "offscreen", "MESA_GL_VERSION_OVERRIDE": "2.1"}, "OpenGL 3.3"),
        ({"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""}, "no screen"),
    ],
)
def test_a_machine_that_cannot_show_the_table_is_told_why(environment, cause):
    done = fuzbai(env=os.environ | environment)
    assert done.returncode == 2
    assert cause in done.stderr
