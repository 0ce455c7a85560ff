import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from fuzbai_app.runtime import stopping
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.jobs import JobRunner
from fuzbai_app.runtime.pipes import ParentEnd
from tests.runtime import children
from tests.support import until


def all_reports(main):
    reports = []
    with closing(ParentEnd(main, "It died.")) as process:
        until(lambda: reports.extend(process.receive()) or not process.alive)
        assert process.receive() == []
    return reports


def test_a_child_that_exits_is_reported_once():
    assert all_reports(children.exits) == [Problem("It died.", fatal=True)]


def test_a_childs_refusal_comes_after_its_other_reports():
    assert all_reports(children.refuses) == ["first", Problem("The folder is in use.", fatal=True)]


def test_a_childs_crash_is_named_and_logged(home):
    first, problem = all_reports(children.crashes)
    assert first == "first"
    assert problem.fatal
    assert problem.text.startswith("It died. Something unexpected went wrong: KeyError('lost')")
    assert "KeyError" in (home / "errors.log").read_text()


@pytest.fixture
def runner():
    with closing(JobRunner()) as made:
        yield made


def ending_of(runner, work):
    runner.start(work)
    return until(runner.poll)


def test_a_runner_outlasts_a_failed_job_and_replaces_a_dead_process(runner):
    first = ending_of(runner, children.its_pid).result
    assert "ZeroDivisionError" in ending_of(runner, children.divides_by_zero).text
    assert ending_of(runner, children.its_pid).result == first
    assert "stopped unexpectedly" in ending_of(runner, children.exits).text
    assert ending_of(runner, children.its_pid).result != first


def test_a_job_that_is_called_off_tidies_up(runner, tmp_path):
    runner.start(partial(children.writes_until_called_off, tmp_path / "half"))
    until(lambda: runner.poll() or runner.progress == 0.5)
    assert (tmp_path / "half").exists()
    runner.close(grace=30)
    assert not (tmp_path / "half").exists()
    assert not runner.busy


def test_the_runtime_loads_nothing_else_of_ours():
    script = "import sys, fuzbai_app.runtime.jobs, fuzbai_app.runtime.pacing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.split(".")[1] for name in loaded if name.startswith("fuzbai_app.")} == {"runtime"}


def test_a_closed_console_on_windows_asks_to_terminate_and_other_events_pass(monkeypatch):
    monkeypatch.setattr(stopping, "_CLOSING_TIME", 0.0)
    ctrl_c, closed = 0, 2
    with stopping.stop_on_signal() as stop:
        assert (stopping.on_console_event(ctrl_c), stop.is_set()) == (False, False)
        assert (stopping.on_console_event(closed), stop.is_set()) == (True, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_the_low_limit_of_a_mac_on_open_files_is_raised():
    script = "import os, fuzbai_app.runtime.streams as s; s.allow_more_open_files(); [os.dup(1) for _ in range(500)]"
    subprocess.run(["sh", "-c", 'ulimit -Sn 256; "$0" -c "$1"', sys.executable, script], check=True)
