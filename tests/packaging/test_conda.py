"""The real rattler, on a channel of small stand-ins."""

import os
import runpy
import sys
from pathlib import Path

import pytest
import rattler

from bootstrapping import conda
from bootstrapping.failures import NO_NETWORK, SetupError
from tests.packaging import registry

SYSCONFIG = "lib/python3.12/_sysconfigdata_test.py"
PACKAGES = (
    ("python", "3.12.1", ["zlib"], {SYSCONFIG: "paths = '/placeholder/bin', \"/placeholder/lib\"\n"}),
    ("python", "3.13.0", [], {"too-new": ""}),
    ("pybullet", "3.25", ["python >=3.12", "numpy >=1.23,<3"], {"pybullet": ""}),
    ("numpy", "2.0", ["blas", "zlib"], {"numpy": ""}),
    ("blas", "1", [], {"blas": ""}),
    ("zlib", "1", [], {"zlib": ""}),
)


@pytest.fixture
def prefix(tmp_path):
    return tmp_path / "Žiga's cache" / "python"


@pytest.fixture
def fetch(prefix, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return lambda channel: conda.fetch(
        Path(rattler.__file__).parent.parent, channel.url, prefix, prefix.with_name("kept")
    )


@pytest.fixture
def channel(tmp_path):
    registry.write_channel(tmp_path / "channel", PACKAGES)
    platform = tmp_path / "channel" / str(rattler.Platform.current())
    platform.mkdir()
    (platform / "repodata.json").write_text('{"packages": {}}')
    with registry.serving(tmp_path / "channel") as server:
        yield server


def test_it_takes_python_and_pybullet_and_leaves_numpy_to_pip(channel, fetch, prefix, capsys):
    fetch(channel)
    assert {"pybullet", "zlib", "numpy", "blas", "too-new"} & set(os.listdir(prefix)) == {"pybullet", "zlib"}
    said = capsys.readouterr()
    assert said.out == "" and "Downloading Python 3.12 and pybullet from conda-forge: 0 MB." in said.err


@pytest.mark.skipif(os.name == "nt", reason="Python has no such module on Windows")
def test_an_apostrophe_in_the_prefix_leaves_pythons_configuration_readable(channel, fetch, prefix):
    fetch(channel)
    assert runpy.run_path(str(prefix / SYSCONFIG))["paths"] == (f"{prefix}/bin", f"{prefix}/lib")


def test_after_a_lost_connection_it_fetches_only_what_it_lacks(channel, fetch, prefix):
    channel.cut = "pybullet-"
    with pytest.raises(SetupError) as caught:
        fetch(channel)
    assert str(caught.value) == NO_NETWORK
    channel.cut = ""
    fetch(channel)
    assert (prefix / "pybullet").exists() and (prefix / "zlib").exists()
    assert channel.requested.count("zlib-1-0.tar.bz2") == 1


def test_no_network_is_one_sentence(fetch, tmp_path):
    with registry.serving(tmp_path) as closed:
        pass
    with pytest.raises(SetupError) as caught:
        fetch(closed)
    assert str(caught.value) == NO_NETWORK


def test_a_missing_package_is_named(channel, fetch, monkeypatch):
    monkeypatch.setattr(conda, "SPECS", ("python 3.12.*", "absent"))
    with pytest.raises(SetupError, match="No ready-built absent was found"):
        fetch(channel)


def test_on_windows_the_link_also_names_condas_dlls(monkeypatch):
    folders = []
    monkeypatch.setattr(os, "add_dll_directory", folders.append, raising=False)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    exec(conda.link_line(windows=True), {})
    assert Path(sys.path[-1]) == Path(sys.base_prefix, "Lib", "site-packages")
    assert folders == [os.path.join(sys.base_prefix, "Library", "bin")]
