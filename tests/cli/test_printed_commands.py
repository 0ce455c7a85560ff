import os
import re
import shlex
import subprocess
import sys

import pytest

from fuzbai_app.runtime.shell import fuzbai_command, quote_for_cmd, quote_for_powershell
from tests.support import fuzbai

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def run_as_printed(command, folder):
    script = f'fuzbai() {{ {shlex.quote(sys.executable)} -m fuzbai_app "$@"; }}; {command}'
    return subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, text=True, check=False)


@posix
def test_the_command_for_a_team_and_a_folder_that_look_like_options_runs(tmp_path):
    (tmp_path / "broken.py").write_text("raise ValueError")
    teams = "--team=-Minus's $HOME=broken.py", "--team=B=idle"
    assert fuzbai("competition", "new", *teams, "--tables", 1, "--", "-my cup", cwd=tmp_path).returncode == 0
    said = fuzbai("competition", "run", "--", "-my cup", cwd=tmp_path).stderr
    done = run_as_printed(re.search("fuzbai competition undo-forfeits.*", said)[0], tmp_path)
    assert (done.stderr, done.returncode) == ("", 0)
    assert "2" in done.stdout


@posix
def test_the_command_for_a_starter_with_an_awkward_name_runs(tmp_path):
    said = fuzbai("starter", "-o", "-Žiga's agent.py", cwd=tmp_path).stdout
    done = run_as_printed(said.partition("Try: ")[2].strip() + " --seconds 1", tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("word", "for_cmd", "for_powershell"),
    [
        ("--ball", "--ball", "--ball"),
        (r"C:\films\a.mp4", r"C:\films\a.mp4", r"C:\films\a.mp4"),
        (r"C:\My films\a.mp4", r'"C:\My films\a.mp4"', r'"C:\My films\a.mp4"'),
        ("1,2@3", '"1,2@3"', '"1,2@3"'),
        ("-a.py", '"-a.py"', '"-a.py"'),  # PowerShell would split it at the dot
        ("R&D", '"R&D"', '"R&D"'),
        ("Ca$h's", '"Ca$h\'s"', "'Ca$h''s'"),
        ('The "A" team', '"The ""A"" team"', "'The \"A\" team'"),
        ("a b\\", '"a b\\\\"', "'a b\\'"),
    ],
)
def test_quoting_for_the_shells_of_windows(word, for_cmd, for_powershell):
    assert (quote_for_cmd(word), quote_for_powershell(word)) == (for_cmd, for_powershell)


def test_windows_gets_the_quotes_of_the_shell_that_started_us(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.delenv("PROMPT", raising=False)
        in_powershell = fuzbai_command("report", arguments=["-$a.h5"])
        windows.setenv("PROMPT", "$P$G")
        in_cmd = fuzbai_command("report", arguments=["-$a.h5"])
    assert (in_powershell, in_cmd) == ("fuzbai report \"--\" '-$a.h5'", 'fuzbai report "--" "-$a.h5"')


def test_a_stream_in_a_code_page_of_windows_escapes_what_it_cannot_encode(tmp_path):
    done = fuzbai("starter", "-o", "č.py", cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stdout.split()[1]) == (0, r"\u010d.py.")
