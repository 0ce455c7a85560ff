"""The compiler changes nothing for other code, and its cache is never stale and never in the way."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from fuzbai_app.runtime.jobs import Done, JobRunner
from tests.support import FIXTURES, ROOT, SAMPLE, fuzbai

pytestmark = [pytest.mark.xdist_group("compiled"), pytest.mark.timeout(600)]

# The smallest kernel: it gives the height of a ball that lies on the side ramp.
HEIGHT = """
import numpy as np
from fuzbai_app import Table
from fuzbai_app.engines.batch import kernels, records, state
heights = np.zeros(1)
kernels.resting_heights(np.array([[0.6, 0.02]]), heights, records.packed(state.Cabinet(Table())))
print(f"{heights[0]:.6f}", "compiled" if sum(kernels.resting_heights._cache_misses.values()) else "cached")
"""


def python(script, cwd=ROOT, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    run = subprocess.run([sys.executable, "-c", script], cwd=cwd, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.split()


@pytest.fixture
def package(tmp_path):
    shutil.copytree(ROOT / "fuzbai_app", tmp_path / "copy" / "fuzbai_app")
    return tmp_path / "copy"


def test_a_change_to_any_source_compiles_afresh_and_a_move_does_not(package, tmp_path):
    cache = tmp_path / "cache"
    height, how = python(HEIGHT, package, FUZBAI_CACHE=cache)
    assert how == "compiled"
    moved = package.rename(tmp_path / "moved")
    assert python(HEIGHT, moved, FUZBAI_CACHE=cache) == [height, "cached"]
    with (moved / "fuzbai_app/core/table/ramps.py").open("a", encoding="utf-8") as source:
        source.write("LEAD = -1.0\n")  # so that no place seems to be near a ramp
    assert python(HEIGHT, moved, FUZBAI_CACHE=cache) == ["0.017500", "compiled"] != [height, "compiled"]


def test_no_trouble_with_the_cache_stops_a_kernel(package, tmp_path):
    cache = tmp_path / "cache"
    expected = python(HEIGHT, package, FUZBAI_CACHE=cache)
    (stored,) = cache.rglob("*.bin")
    whole = stored.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2]):
        stored.write_bytes(damaged)
        assert python(HEIGHT, package, FUZBAI_CACHE=cache) == expected
    assert python(HEIGHT, package, FUZBAI_CACHE=cache)[1] == "cached"
    assert python(HEIGHT, package, FUZBAI_CACHE=stored / "no folder") == expected
    if sys.platform != "win32":
        full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
        assert (
            python(full_disk + HEIGHT, package, FUZBAI_CACHE=tmp_path / "full", PYTHONDONTWRITEBYTECODE=1) == expected
        )


def test_doctor_names_the_caches_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FUZBAI_CACHE", str(tmp_path / "cache"))
    assert str(tmp_path / "cache") in fuzbai("doctor").stdout


def test_numba_treats_other_code_as_before(package, tmp_path):
    script = f"""
import bisect, collections, numba
from numba.core import datamodel, types

Point = collections.namedtuple("Point", "after y_after")  # named like methods of ours

def behaviour():
    kind = numba.typeof(Point(1, 2.0))
    try:
        numba.njit(lambda: bisect.bisect((1, 2), 1))()
    except numba.TypingError:
        made = numba.njit(lambda point: Point(point.after + 1, point.y_after))(Point(1, 2.0))
        return made, datamodel.default_manager._handlers[type(kind)], numba.config.CACHE_DIR

before = behaviour()
from fuzbai_app import BatchSimulator
from fuzbai_app.core.skills import trajectory
{HEIGHT}
assert behaviour() == before != None
"""
    assert python(script, package, FUZBAI_CACHE=tmp_path / "cache")[1] == "compiled"


def test_compiling_ahead_leaves_nothing_for_review_and_calibration(tmp_path):
    script = f"""
from pathlib import Path
from fuzbai_app.controllers import compiling_ahead
compiling_ahead.use_idle_time_only = lambda: None
compiling_ahead.compile_ahead(None)

from fuzbai_app.analysis.chances import cache, judge
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.calibration.cases import kernels as fit_kernels
from fuzbai_app.cli.app import run
from fuzbai_app.engines.batch import kernels
from fuzbai_app.recording.reader import load_log

def variants():
    members = vars(kernels) | vars(fit_kernels)
    return {{name: len(member.signatures) for name, member in members.items() if hasattr(member, "signatures")}}

before = variants()
cache._folder = lambda _: Path({str(tmp_path)!r})
assert judge.judgement_of(Analysis(load_log(Path({str(FIXTURES / "log-v1.h5")!r}))))
run(["calibrate", {str(SAMPLE)!r}, "--json"])
assert variants() == before, (before, variants())
"""
    assert python(script)


def _compile_afresh(folder, _):
    from fuzbai_app.engines.batch import code_cache

    code_cache.compiled_folder = lambda: folder
    exec(HEIGHT, {})


def test_a_job_that_has_to_compile_says_how_far_it_is(tmp_path):
    detours = set()
    with closing(JobRunner()) as runner:
        runner.start(partial(_compile_afresh, tmp_path))
        while not (ending := runner.poll(0.005)):
            detours.add(runner.detour)
    assert isinstance(ending, Done)
    assert any(text.startswith("Getting ready") and text.endswith("%") for text in detours)
    assert runner.detour == ""
