"""The pins for each system, and the reasoning of check_platforms.py. Nothing here asks an index."""

import tomllib

import pytest

from bootstrapping import requirements
from bootstrapping.failures import SetupError
from check_platforms import TARGETS, follow_dependencies, require_every_python
from tests.support import ROOT

WINDOWS, MAC = TARGETS[:2]


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.name)
def test_each_library_has_one_pin_within_its_range(target):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    pins = target.applying(requirements.pins(ROOT, target.machine, glibc=None))
    for library in target.applying(requirements.libraries(project, testing=True, with_pybullet=True)):
        (pin,) = (pin for pin in pins if requirements.name_of(pin.name) == requirements.name_of(library.name))
        assert str(pin.specifier).removeprefix("==") in library.specifier, library


def test_only_an_old_linux_leaves_qts_version_to_pip():
    unpinned = [target.name for target in TARGETS if "pyside6-essentials" not in target.pins()]
    assert unpinned == ["linux-old"]


def wheel(version, *requires):
    return {"metadata": {"version": version, "requires_dist": list(requires)}}


def test_dependencies_are_followed_by_the_targets_markers():
    wheels = {"a": wheel("1", "b; os_name == 'nt'", "c>=2; extra == 'more'"), "c": wheel("1")}
    assert follow_dependencies(MAC, ["a"], wheels) == 1
    with pytest.raises(SetupError, match="b is needed"):
        follow_dependencies(WINDOWS, ["a"], wheels)
    with pytest.raises(SetupError, match="but the pin is 1"):
        follow_dependencies(MAC, ["a[more]"], wheels)


def test_rattlers_wheel_must_suit_every_starting_python():
    def named(tags):
        return wheel("1") | {"download_info": {"url": f"file:///py_rattler-1-{tags}-win_amd64.whl"}}

    require_every_python(named("cp38-abi3"))
    with pytest.raises(SetupError, match=r"Python 3\.9"):
        require_every_python(named("cp310-abi3"))
