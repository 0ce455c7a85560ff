"""The launchers, the checks before a setup, and the handing over to the program."""

import ast
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bootstrapping import host, start, storage
from bootstrapping.failures import NO_SPACE, NO_TRUST, SetupError, explain
from bootstrapping.processes import run
from bootstrapping.wheels import DownloadProgress, any_pip
from tests.support import ROOT

unix_only = pytest.mark.skipif(os.name == "nt", reason="needs Unix's shell or signals")

SAVES_SLOWLY = """
import sys, time
try:
    print("playing", flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    time.sleep(0.6)  # longer than the 0.25 s that subprocess.call allows
    print("saved")
    sys.exit(3)
"""


def test_every_part_is_written_in_the_syntax_of_python_3_9():
    parts = list((ROOT / "packaging" / "bootstrapping").glob("*.py"))
    assert len(parts) > 5
    for part in parts:
        ast.parse(part.read_bytes(), feature_version=(3, 9))


def test_an_older_python_gets_one_sentence():
    script = "import runpy, sys; sys.version_info = (3, 8, 18); runpy.run_path(sys.argv[1], run_name='__main__')"
    result = subprocess.run([sys.executable, "-c", script, ROOT / "packaging" / "bootstrap.py"], capture_output=True)
    assert result.returncode == 1
    assert result.stderr.startswith(b"FuzbAI needs Python 3.9 or later") and len(result.stderr.splitlines()) == 1


@unix_only
def test_windows_way_of_handing_over_waits_for_the_program_to_save():
    """A signal to the process group stands in for the console, which tells each of its processes."""
    script = "import sys; from bootstrapping.processes import wait_for; sys.exit(wait_for(sys.argv[1:]))"
    command = [sys.executable, "-c", script, sys.executable, "-c", SAVES_SLOWLY]
    with subprocess.Popen(command, cwd=ROOT / "packaging", stdout=subprocess.PIPE, start_new_session=True) as child:
        assert child.stdout.readline() == b"playing\n"
        os.killpg(child.pid, signal.SIGINT)
        assert (child.stdout.read(), child.wait()) == (b"saved\n", 3)


def test_too_little_space_is_refused_with_both_amounts(tmp_path):
    storage.require_space(tmp_path, 1)
    with pytest.raises(SetupError, match=r"needs 1,000,000,000,000 MB in .*, and [\d,]+ MB are free\.$"):
        storage.require_space(tmp_path, 10**18)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_disk_that_fills_up_is_one_sentence(monkeypatch, capsys):
    with pytest.raises(SetupError) as caught:
        run([sys.executable, "-c", "open('/dev/full', 'wb', buffering=0).write(b'x')"], "write")
    assert str(caught.value) == NO_SPACE
    monkeypatch.setattr(start, "prepare", lambda _: Path("/dev/full").write_text("x"))
    assert start.main([]) == 1
    assert capsys.readouterr().err == NO_SPACE + "\n"


@pytest.mark.parametrize(
    ("output", "sentence"),
    [
        ("OSError: [WinError 112] Na disku ni dovolj prostora", NO_SPACE),
        ("Retrying after connection broken by 'SSLError([SSL: CERTIFICATE_VERIFY_FAILED])'", NO_TRUST),
        ("ERROR: No matching distribution found for av==15.1.0", "No ready-built av was found for this system"),
        ("Something\nelse\n", "The setup could not work:\nSomething\nelse"),
    ],
)
def test_a_failure_names_its_cause(output, sentence):
    assert str(explain(output, "work")).startswith(sentence)


def test_progress_adds_the_downloads_up():
    progress = DownloadProgress()
    for line in (
        "  Downloading numpy-2.4.6-cp312-cp312-win_amd64.whl (12.0 MB)",
        "Progress 12000000 of 12000000",
        "Downloading http://127.0.0.1/a-b/pyside6_essentials-6.12.1-cp310-abi3-win_amd64.whl (80.0 MB)",
        "Progress 1000000 of 80000000",
        "Progress 30000000 of 80000000",
    ):
        progress.read(line)
    assert progress.text == "42 MB so far; pyside6_essentials: 30.0 of 80.0 MB"


def test_windows_refuses_a_folder_that_is_too_deep(monkeypatch):
    deep = Path("C:/Users/Žiga", "x" * 100)
    monkeypatch.setattr(host, "limits_paths", lambda: False)
    host.require_support(deep)
    monkeypatch.setattr(host, "limits_paths", lambda: True)
    host.require_support(Path("C:/Users/Žiga/OneDrive - University of Ljubljana/Desktop/fuzbai-main/fuzbai-main"))
    with pytest.raises(SetupError, match="at most 109 characters"):
        host.require_support(deep)


def test_a_mac_before_13_is_told_so(monkeypatch):
    for version in ("13.0", "26.1", "10.16"):
        monkeypatch.setattr("platform.mac_ver", lambda version=version: (version,))
        host.require_support(Path())
    monkeypatch.setattr("platform.mac_ver", lambda: ("12.7.6",))
    with pytest.raises(SetupError, match="needs macOS 13 or later"):
        host.require_support(Path())


def write_program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@unix_only
def test_a_python_without_pip_borrows_debians(tmp_path, monkeypatch):
    write_program(tmp_path / "python", "exit 1")
    write_program(tmp_path / "apt-get", "exit 100")
    write_program(tmp_path / "dpkg-deb", 'test -f "$2" && touch pip-23-py3-none-any.whl')
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    with pytest.raises(SetupError, match="python3-pip"):
        any_pip(tmp_path / "python", tmp_path)
    write_program(tmp_path / "apt-get", 'test "$1" = download && touch "$2.deb"')
    assert any_pip(tmp_path / "python", tmp_path)[1] == tmp_path / "pip-23-py3-none-any.whl" / "pip"


@pytest.fixture
def download(tmp_path):
    """The launchers, beside a bootstrap that prints its arguments and fails."""
    root = tmp_path / "Žiga's games & more"
    (root / "packaging").mkdir(parents=True)
    for name in ("start-linux.sh", "start-macos.command", "start-windows.bat", "packaging/start.sh"):
        shutil.copy(ROOT / name, root / name)
    (root / "packaging" / "bootstrap.py").write_text("import sys; print(sys.argv[1:]); sys.exit(4)")
    return root


@pytest.fixture
def programs(tmp_path):
    """A folder for PATH, which has no Python yet."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "dirname").symlink_to(shutil.which("dirname"))
    return tmp_path / "bin"


def launch(launcher, programs, *arguments, stdin=subprocess.DEVNULL, **variables):
    pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([launcher, *arguments], env={"PATH": str(programs), **variables}, cwd="/", **pipes)


@unix_only
@pytest.mark.parametrize("name", ["start-linux.sh", "start-macos.command"])
def test_a_launcher_finds_a_python_that_works_or_says_where_to_get_one(download, programs, name):
    write_program(programs / "python3", "exit 1")
    child = launch(download / name, programs)
    assert "python.org" in child.communicate()[1] and child.returncode == 1
    write_program(programs / "python", f'exec "{sys.executable}" "$@"')
    child = launch(download / name, programs, "a b")
    assert child.communicate() == ("['a b']\n", "") and child.returncode == 4


@unix_only
def test_the_window_stays_open_on_an_error(download, programs):
    keyboard, terminal = os.openpty()
    with launch(download / "start-macos.command", programs, stdin=terminal) as child:
        assert any("Press Enter" in line for line in child.stderr)
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(0.2)
        os.write(keyboard, b"\n")
        assert child.wait(30) == 1
    os.close(keyboard)
    os.close(terminal)


@unix_only
def test_from_a_file_manager_the_linux_launcher_opens_a_terminal(download, programs):
    write_program(programs / "gnome-terminal", 'echo "terminal $1"; shift; exec "$@"')
    write_program(programs / "python3", f'exec "{sys.executable}" "$@"')
    assert launch(download / "start-linux.sh", programs, DISPLAY="unused").communicate()[0] == "terminal --\n[]\n"


def test_the_windows_launcher_has_windows_line_ends():
    text = (ROOT / "start-windows.bat").read_bytes()
    assert text.isascii() and text.count(b"\n") == text.count(b"\r\n") > 0


@pytest.mark.skipif(os.name != "nt", reason="needs cmd.exe")
def test_the_windows_launcher_passes_arguments_and_status_on(download):
    line = f'"{download / "start-windows.bat"}" "a b"'
    result = subprocess.run(line, shell=True, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (4, "['a b']\n")
