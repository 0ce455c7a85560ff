"""Compiled code keeps to the rules in docs/explanation/architecture.md. A failure names the line that doesn't."""

import importlib
import inspect
import sys

import pytest

from fuzbai_app import Params
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.tactics.weakness import Senses, Weakness
from fuzbai_app.core.value import Value
from fuzbai_app.engines.batch import records
from fuzbai_app.engines.batch.match import BatchMatch
from fuzbai_app.engines.batch.state import Cabinet, TableState
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.roster import make_agent
from tests.engines.compiled_rules import broken_rules
from tests.support import ROOT


@pytest.fixture(scope="module")
def kernels():
    paths = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / "fuzbai_app").rglob("*kernels.py"))
    members = (member for path in paths for member in vars(importlib.import_module(".".join(path.parts))).values())
    return [member.py_func for member in members if hasattr(member, "py_func")]


@pytest.fixture(scope="module")
def record_classes():
    tactics = [make_agent(name).tactic for name in ("club", "pro", "champion")]
    for thing in (
        Cabinet(FUZBAI),
        TableState(Params(), FUZBAI),
        BatchMatch(Rules(), 1),
        Senses(Weakness(), 0),
        *tactics,
    ):
        records.packed(thing)
    return list(records._CLASSES.values())


def test_no_line_of_compiled_code_breaks_a_rule(kernels, record_classes):
    problems, reached = broken_rules(kernels, [*record_classes, *Value.__subclasses__()])
    assert not problems, "\n".join(problems)
    assert {BallTrajectory.after, BatchMatch.tick} <= reached


def test_a_broken_rule_is_named_with_its_line():
    def kernel(rod, numbers):
        if rod.role is rod.team:
            return Command(1, 0.5, 0.0)
        return [-number for number in numbers], rod.label, Weakness()

    line = inspect.getsourcelines(kernel)[1]
    problems, _ = broken_rules([kernel], [type(FUZBAI.rods[0])])
    expected = [(1, "=="), (2, "5 values"), (3, "Weakness is neither"), (3, "comprehension"), (3, "property")]
    assert len(problems) == len(expected)
    for offset, words in expected:
        assert any(problem.startswith(f"{__file__}:{line + offset}: ") and words in problem for problem in problems)


def test_no_field_that_starts_as_a_whole_number_gets_a_fraction(record_classes, monkeypatch):
    """A record would silently round it."""
    problems = set()

    def checked(self, name, value):
        if isinstance(value, float) and isinstance(getattr(self, name, None), int):
            caller = sys._getframe(1)
            problems.add(f"{caller.f_code.co_filename}:{caller.f_lineno}: {name} must start as a float")
        object.__setattr__(self, name, value)

    for cls in record_classes:
        monkeypatch.setattr(cls, "__setattr__", checked)
    for seats in (("champion", "pro"), ("level1", "blitz")):
        play_game(Setup(tuple(map(Seat, seats)), Rules(seconds=10)))
    assert not problems, "\n".join(sorted(problems))
