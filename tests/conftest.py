import multiprocessing
import os
import threading

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Windows on one screen would take each other's focus, so one worker gets them all."""
    for item in items:
        if "qtbot" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("screen"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own data folder."""
    monkeypatch.setenv("FUZBAI_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def nothing_left_running():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        if not thread.daemon:
            thread.join(2)
            assert not thread.is_alive(), thread
    assert not multiprocessing.active_children()
