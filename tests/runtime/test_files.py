import errno
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from fuzbai_app.runtime import files
from fuzbai_app.runtime.claims import canonical_name
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause, check_file_name, replacing

WRITER = """
import pathlib, sys
from fuzbai_app.runtime.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as scratch:
    scratch.write_text("whole")
    print(scratch.name, flush=True)
    input()
"""


def writer(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", WRITER, path], **pipes)


def write(path, text):
    with replacing(path) as scratch:
        scratch.write_text(text)


def test_only_the_scratch_file_of_a_process_that_has_ended_is_removed(tmp_path):
    (tmp_path / ".download.part").touch()
    with writer(tmp_path / "running") as running, writer(tmp_path / "killed") as killed:
        in_use, stale = (tmp_path / process.stdout.readline().strip() for process in (running, killed))
        killed.kill()
        killed.wait()
        assert stale.exists()
        write(tmp_path / "next", "")
        assert (in_use.exists(), stale.exists()) == (True, False)
        running.communicate("\n")
    assert {path.name for path in tmp_path.iterdir()} == {".download.part", "running", "next"}
    assert (tmp_path / "running").read_text() == "whole"


def windows_error(code, number=errno.EACCES, text="Access is denied"):
    error = OSError(number, text)
    error.winerror = code
    return error


def hold_open(monkeypatch, times):
    """Stands in for another program that has the file open on Windows."""
    refusals, really_replace = [windows_error(32)] * times, Path.replace

    def replace(scratch, path):
        if refusals:
            raise refusals.pop()
        return really_replace(scratch, path)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(files, "_REPLACE_PAUSE", 0)


def test_a_file_that_is_open_for_a_moment_is_replaced_afterwards(tmp_path, monkeypatch):
    hold_open(monkeypatch, 3)
    write(tmp_path / "a", "new")
    assert (tmp_path / "a").read_text() == "new"


def test_a_file_that_stays_open_is_kept_and_the_cause_is_named(tmp_path, monkeypatch):
    write(tmp_path / "a", "old")
    hold_open(monkeypatch, 1000)
    with pytest.raises(FuzbaiError, match="open in another program"):
        write(tmp_path / "a", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.fixture
def on(monkeypatch):
    def pretending(platform, function, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", platform)
            return function(*arguments)

    return pretending


@pytest.mark.parametrize(
    "name", ["con.csv", "NUL", r"C:\cups\Aux\c.sqlite", "com1.h5", "a 5:3.mp4", "a?.h5", r"cup.\a"]
)
def test_windows_refuses_its_reserved_names_in_words(on, name):
    on("linux", check_file_name, PureWindowsPath(name))
    with pytest.raises(FuzbaiError, match="Windows doesn't allow"):
        on("win32", check_file_name, PureWindowsPath(name))


@pytest.mark.parametrize(
    "name", [r"C:\Žiga's games\console.csv", r"..\..\com10.h5", r"\\?\D:\a.h5", "D:2026_con_nul.h5"]
)
def test_windows_takes_ordinary_names(on, name):
    assert on("win32", check_file_name, PureWindowsPath(name)) is None


def test_errors_of_windows_are_put_into_words(on):
    assert "259 characters" in on("win32", cause, FileNotFoundError(errno.ENOENT, "", "a" * 260))
    assert (
        cause(windows_error(10049, 10049, "The requested address is not valid."))
        == "the requested address is not valid"
    )


def test_spellings_of_a_new_file_are_one_file_on_a_mac(on, tmp_path):
    spellings = tmp_path / "\u017doga.HTML", tmp_path / "z\u030coga.html"
    assert len({on("darwin", canonical_name, path) for path in spellings}) == 1
    assert len({on("linux", canonical_name, path) for path in spellings}) == 2
