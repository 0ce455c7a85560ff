import importlib.util
import io
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="system packages are a matter for Linux")


@pytest.fixture
def bootstrap():
    spec = importlib.util.spec_from_file_location("bootstrap", ROOT / "packaging" / "bootstrap.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.LIBRARIES = {"libc.so.6": "libc6", "libabsent.so.9": "libabsent9"}
    return module


def test_elsewhere_what_is_missing_is_named(bootstrap, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    bootstrap.install_system_packages(bootstrap.missing_packages(testing=False))
    said = capsys.readouterr().err
    assert "libabsent.so.9" in said
    assert "libc.so.6" not in said


def test_only_the_tests_need_a_browser(bootstrap, monkeypatch):
    monkeypatch.setenv("PATH", "")
    bootstrap.is_debian = lambda: True
    assert {"chromium", "chromium-driver"} <= set(bootstrap.missing_packages(testing=True).values())
    assert "chromium" not in bootstrap.missing_packages(testing=False)


@pytest.mark.parametrize(("user", "answer", "installs"), [(0, "", True), (1000, "y\n", True), (1000, "n\n", False)])
def test_debian_installs_as_root_and_otherwise_asks(bootstrap, monkeypatch, tmp_path, user, answer, installs):
    for name, body in (("apt-get", f'echo "$@" >> {tmp_path}/calls'), ("sudo", '"$@"')):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr("os.geteuid", lambda: user)
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    sys.stdin.isatty = lambda: True
    bootstrap.install_system_packages({"libabsent.so.9": "libabsent9"})
    assert ((tmp_path / "calls").exists() and "libabsent9" in (tmp_path / "calls").read_text()) == installs
