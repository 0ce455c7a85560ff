"""The real bootstrap, pip and venv, on a project and libraries that are small enough to set up in seconds."""

import json
import os
import shutil
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pip
import pytest
from packaging.version import Version

from bootstrapping.failures import NO_NETWORK
from tests.packaging import registry
from tests.support import ROOT

PIP_VERSION = metadata.version("pip")
pytestmark = pytest.mark.skipif(Version(PIP_VERSION) < Version("25.1"), reason="needs a pip like the pinned one")

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["packaging"]
[project]
name = "fuzbai"
version = "1"
dependencies = ["numpy", "pybullet"]
optional-dependencies.dev = ["pytest"]
"""
BACKEND = """
import os, registry
def build_editable(folder, *_, **__):
    files = {"_fuzbai.pth": os.getcwd()}
    return registry.write_wheel(folder, "fuzbai", "1", files, "fuzbai = fuzbai_app.__main__:main")
"""
PROGRAM = """
import json, sys, numpy, pybullet
def main():
    print(json.dumps([__file__, pybullet.VERSION, *sys.argv[1:]]))
if __name__ == "__main__":
    main()
"""
LIBRARY = "VERSION = {!r}\ndef main():\n    print(VERSION)\n"


class Laptop:
    """The project in an awkward folder, an empty cache, and an index that has a pybullet for any Python."""

    def __init__(self, folder, index):
        self.root, self.index = folder / "Žiga's games", index
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHON"))
        }
        self.environment |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": index.url, "PIP_RESUME_RETRIES": "0"}
        self.environment |= {"XDG_CACHE_HOME": str(folder / "cache"), "NO_PROXY": "127.0.0.1", "DISPLAY": "unused"}
        self.environment["PYTHONIOENCODING"] = "utf-8"
        parts = self.root / "packaging" / "bootstrapping"
        shutil.copytree(ROOT / "packaging" / "bootstrapping", parts)
        shutil.copy(ROOT / "packaging" / "bootstrap.py", parts.parent)
        shutil.copy(registry.__file__, parts.parent)
        (self.root / "fuzbai_app").mkdir()
        for name, text in {
            "pyproject.toml": PYPROJECT,
            "packaging/backend.py": BACKEND,
            "fuzbai_app/__main__.py": PROGRAM,
            "packaging/bootstrapping/host.py": "has_pybullet_wheel = lambda: True\n",
            "packaging/bootstrapping/system_packages.py": "missing_packages = lambda testing: {}\n",
        }.items():
            with (self.root / name).open("a") as file:
                file.write(text)
        self.pin_pybullet("1")

    def pin_pybullet(self, version):
        (self.root / "packaging" / "constraints.txt").write_text(f"pip=={PIP_VERSION}\npybullet=={version}\n")

    def start(self, *arguments):
        command = [sys.executable, self.root / "packaging" / "bootstrap.py", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        if os.name != "nt":  # a shell's background job ignores Ctrl+C, and its children would inherit that
            pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen(command, env=self.environment, cwd=self.root.parent, start_new_session=True, **pipes)

    def run(self, *arguments):
        child = self.start(*arguments)
        output, said = child.communicate()
        return subprocess.CompletedProcess(child.args, child.returncode, output, said)

    def plays(self, pybullet="1"):
        """Returns what the setup said. Standard output must hold the program's JSON and nothing else."""
        result = self.run("a b", "--json")
        assert result.returncode == 0, result.stderr
        program, *rest = json.loads(result.stdout)
        assert (Path(program).parent.parent, rest) == (self.root, [pybullet, "a b", "--json"])
        return result.stderr

    def type_after_activating(self, command):
        line = f".venv\\Scripts\\activate.bat && {command}" if os.name == "nt" else f". .venv/bin/activate && {command}"
        return subprocess.check_output(line, shell=True, cwd=self.root, env=self.environment, encoding="utf-8")

    def packages(self):
        return next(self.root.glob(".venv/**/site-packages"))


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder, site = tmp_path_factory.mktemp("index"), Path(pip.__file__).parent.parent
    files = (file for file in (site / "pip").rglob("*") if file.is_file() and file.suffix != ".pyc")
    registry.write_wheel(
        folder / "pip", "pip", PIP_VERSION, {f.relative_to(site).as_posix(): f.read_bytes() for f in files}
    )
    for name, version in (("numpy", "1"), ("pybullet", "1"), ("pybullet", "2"), ("editables", "1"), ("pytest", "1")):
        registry.write_wheel(
            folder / name, name, version, {f"{name}.py": LIBRARY.format(version)}, f"{name} = {name}:main"
        )
    return folder


@pytest.fixture
def laptop(tmp_path, wheels):
    with registry.serving(wheels) as index:
        yield Laptop(tmp_path, index)


def test_two_first_starts_set_up_once_and_a_move_needs_no_download(laptop):
    other = laptop.start()
    said = laptop.plays() + other.communicate()[1]
    assert other.returncode == 0
    assert said.count("FuzbAI is set up.") == 1 and "another window" in said
    assert "pytest-1-py3-none-any.whl" not in laptop.index.requested
    assert laptop.plays() == ""

    (laptop.packages() / "added_by_the_user.py").touch()
    laptop.root = laptop.root.rename(laptop.root.with_name("Špela’s café"))
    laptop.index.requested.clear()
    assert "has moved" in laptop.plays()
    assert laptop.index.requested == []
    assert laptop.root.name in json.loads(laptop.type_after_activating("fuzbai"))[0]
    assert laptop.type_after_activating("numpy").strip() == "1"
    assert (laptop.packages() / "added_by_the_user.py").exists()
    laptop.environment["LC_ALL"] = "C"
    assert laptop.plays() == ""


@pytest.mark.skipif(os.name == "nt", reason="a test cannot press Ctrl+C for one process on Windows")
def test_after_ctrl_c_the_next_start_carries_on(laptop):
    laptop.index.cut = "numpy-"
    laptop.index.may_hang_up.clear()
    first = laptop.start()
    assert laptop.index.was_cut.wait(120)
    os.killpg(first.pid, signal.SIGINT)
    output, said = first.communicate()
    assert (first.returncode, output) == (130, "")
    assert said.endswith("The next start carries on.\n") and "Traceback" not in said

    laptop.index.cut = ""
    laptop.plays()
    assert laptop.index.requested.count("pybullet-1-py3-none-any.whl") == 1

    # What a stop in the middle of pip's work leaves: no finished stamp, half a package, and half a wheel.
    stamp = laptop.root / ".venv" / "bootstrap.json"
    stamp.write_text(json.dumps(json.loads(stamp.read_text()) | {"finished": False}))
    for name in ("numpy.py", "pybullet.py", "pybullet-1.dist-info/INSTALLER", "pybullet-1.dist-info/RECORD"):
        (laptop.packages() / name).unlink()
    os.truncate(next(laptop.root.parent.glob("cache/*/wheels/numpy-*")), 100)
    laptop.plays()


def test_a_lost_connection_is_one_sentence_and_spares_what_works(laptop):
    laptop.plays()
    laptop.index.cut = "pytest-"
    result = laptop.run("test")
    assert (result.returncode, result.stdout, result.stderr.splitlines()[-1]) == (1, "", NO_NETWORK)
    assert laptop.plays() == ""

    laptop.index.cut = ""
    laptop.pin_pybullet("2")
    assert laptop.run("test").returncode == 0
    assert laptop.plays(pybullet="2") == ""


def test_without_a_network_nothing_starts(tmp_path):
    with registry.serving(tmp_path) as closed:
        laptop = Laptop(tmp_path, closed)
    result = laptop.run()
    assert (result.returncode, result.stdout, result.stderr.splitlines()[-1]) == (1, "", NO_NETWORK)
    assert "Traceback" not in result.stderr
