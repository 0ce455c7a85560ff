"""Whatever environment.yml leaves out, pip would fetch or compile, and perhaps lay over conda's copy."""

import tomllib

import yaml
from packaging.requirements import Requirement

from tests.support import ROOT

CONDA_NAMES = {"fastapi": "fastapi-core", "opencv-python-headless": "py-opencv"}


def test_the_conda_environment_lists_every_dependency_with_its_range():
    *from_conda, from_pip = yaml.safe_load((ROOT / "packaging" / "environment.yml").read_text())["dependencies"]
    python, _pip, *libraries = from_conda + from_pip["pip"]
    listed = {entry.name.lower(): entry.specifier for entry in map(Requirement, libraries)}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = {
        CONDA_NAMES.get(entry.name, entry.name.lower()): entry.specifier
        for entry in map(Requirement, project["dependencies"])
        if not entry.marker or entry.marker.evaluate({"python_version": python.removeprefix("python=")})
    }
    assert listed == needed
