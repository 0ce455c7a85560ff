import io
import sys

import pytest

from bootstrapping import system_packages

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="system packages are a matter for Linux")


@pytest.fixture(autouse=True)
def libraries(monkeypatch):
    monkeypatch.setattr(system_packages, "LIBRARIES", {"libc.so.6": "libc6", "libabsent.so.9": "libabsent9"})


def test_elsewhere_what_is_missing_is_named(monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    system_packages.install_system_packages(system_packages.missing_packages(testing=False))
    said = capsys.readouterr().err
    assert "libabsent.so.9" in said
    assert "libc.so.6" not in said


def test_only_the_tests_need_a_browser(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(system_packages, "is_debian", lambda: True)
    assert {"chromium", "chromium-driver"} <= set(system_packages.missing_packages(testing=True).values())
    assert "chromium" not in system_packages.missing_packages(testing=False)


@pytest.mark.parametrize(("user", "answer", "installs"), [(0, "", True), (1000, "y\n", True), (1000, "n\n", False)])
def test_debian_installs_as_root_and_otherwise_asks(monkeypatch, tmp_path, user, answer, installs):
    for name, body in (("apt-get", f'echo "$@" >> {tmp_path}/calls'), ("sudo", '"$@"')):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr("os.geteuid", lambda: user)
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    sys.stdin.isatty = lambda: True
    system_packages.install_system_packages({"libabsent.so.9": "libabsent9"})
    assert ((tmp_path / "calls").exists() and "libabsent9" in (tmp_path / "calls").read_text()) == installs
