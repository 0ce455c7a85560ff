"""The Calibrate screen's model: the segments, and their errors, kept up to date by a process of its own. No Qt here."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.calibration.cases.walls import place_walls
from fuzbai_app.calibration.checking.field_warnings import field_warnings
from fuzbai_app.calibration.checking.scores import Scores, evaluate
from fuzbai_app.calibration.fitting.result import Fit
from fuzbai_app.calibration.segments.rolls import Kind, Segment
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.account import without_flags
from fuzbai_app.recording.copies import without_copies
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.jobs import Done, JobRunner, Progress, Work

_NO_SCORES = Scores({})
_AT_ONCE = 40  # segments, so that a slider's next move is never kept waiting long


def _settled(cases: Sequence[Case], params: Params, table: Table, _: Progress) -> list[tuple[Floats, float]]:
    from fuzbai_app.calibration.fitting.estimate import settled_states  # only its own process needs Numba

    with BulletTwin() as twin:
        states = settled_states(cases, params, table)
        return [(state, case.compare(twin, params, state).error) for case, state in zip(cases, states, strict=True)]


def _scored(cases: Sequence[Case], params: Params, _: Progress) -> Scores:
    return evaluate(cases, params, quick=True)


def _fit(dataset: Dataset, start: Params, free: list[str], progress: Progress) -> Fit:
    from fuzbai_app.calibration.fit import fit  # only its own process needs Numba and SciPy

    return fit(dataset, start, free, progress)


def most_telling(dataset: Dataset) -> Case | None:
    """The segment to show first: the roll in which the ball travels furthest."""
    rolls = [case for case in dataset.cases if case.segment.kind is Kind.ROLL]
    return max(rolls or dataset.cases, key=lambda case: len(case.time) * abs(case.guess[2:4]).sum(), default=None)


def _segments(dataset: Dataset) -> list[tuple[int, Segment]]:
    """A fit comes back from its process with copies of the cases, which only this can compare."""
    return [(case.source, case.segment) for case in dataset.cases]


class CalibrationSession:
    def __init__(self, params: Params, warn: Callable[[str], object]) -> None:
        self.params, self._warn = params, warn
        self.paths: list[Path] = []
        self.dataset = Dataset()
        self.warnings: list[str] = []  # of the logs' field
        self.excluded: set[Case] = set()
        self.states: dict[Case, Floats] = {}
        self.errors: dict[Case, float] = {}
        self.score: Scores | None = None  # None while it is out of date
        self._todo: deque[Case] = deque()
        self._runner = JobRunner()
        self._asked: tuple[int, list[Case]] | None = None  # no cases for the score
        self._version = 0

    @property
    def included(self) -> Dataset:
        return Dataset(self.dataset.sources, [case for case in self.dataset.cases if case not in self.excluded])

    @property
    def waiting(self) -> int:
        return len(self._todo) + bool(self._asked)

    @property
    def summary(self) -> str:
        counts = f"{len(self.dataset.cases) - len(self.excluded)} segments"
        return self._runner.detour or counts + (f", {self.waiting} to go" if self.waiting > 1 else "")

    def new_among(self, paths: Sequence[Path]) -> tuple[list[Path], str]:
        """The logs that aren't here yet, and a note on those that are copies of others."""
        distinct, copies = without_copies([*self.paths, *(path for path in paths if path not in self.paths)])
        return distinct[len(self.paths) :], copies

    def remarks(self, added: Dataset, account: str) -> str:
        """What to tell the user after logs were added. `account` says how they were imported."""
        found = [f"{account} Found: {added.description}".strip()] if account or not added.cases else []
        return "\n".join([*found, *map(without_flags, self.warnings)])

    def judged(self, fit: Fit | None) -> tuple[Scores | None, bool]:
        """The scores to judge the sliders by, and whether they are a fit's own, on held-out segments."""
        if fit and fit.params == self.params and _segments(fit.dataset) == _segments(self.included):
            return fit.scores, True
        return self.score if self.dataset.cases else _NO_SCORES, False

    def kick_at(self, source: int, moment: float) -> Case | None:
        kicks = (case for case in self.dataset.cases if case.segment.kind is Kind.KICK)
        return next((case for case in kicks if (case.source, case.segment.moment) == (source, moment)), None)

    def fit_job(self, start: Params, free: list[str]) -> Work:
        self.rest()  # the fit wants every core
        return partial(_fit, self.included, start, free)

    def add(self, paths: Sequence[Path], dataset: Dataset) -> None:
        """Refuses logs of another table."""
        self.dataset.extend(dataset)
        self.paths += paths
        self.warnings = [warning.text for warning in field_warnings(self.dataset)]
        self.outdate(self.params)

    def add_cases(self, cases: Sequence[Case]) -> None:
        self.dataset.cases += cases
        place_walls(self.dataset.cases)
        self.outdate(self.params)

    def exclude(self, case: Case, excluded: bool) -> None:
        (self.excluded.add if excluded else self.excluded.discard)(case)
        self.outdate(self.params)

    def outdate(self, params: Params) -> None:
        same = params is self.params
        self._todo = deque(case for case in self.dataset.cases if not (same and case in self.errors))
        if not same:
            self.errors = {}
        self.params, self.score, self._version = params, None, self._version + 1

    def hurry(self, case: Case) -> None:
        if case in self._todo:
            self._todo.remove(case)
            self._todo.appendleft(case)

    def poll(self) -> list[Case] | None:
        """Take in what is done and hand out what is next. Returns the segments with news, if there is any news."""
        ending = self._runner.poll()
        news = self._take(ending) if ending else None
        if self._asked is None and self.dataset.cases:
            self._hand_out()
        return news

    def _take(self, ending: Done | Problem) -> list[Case] | None:
        """What failed is said, and not tried again until something changes."""
        assert self._asked is not None
        (version, cases), self._asked = self._asked, None
        if version != self._version:
            return None
        if isinstance(ending, Problem):
            self._warn(f"The errors could not be worked out. {ending.text}")
            self.score = self.score or _NO_SCORES
        elif cases:
            for case, (state, error) in zip(cases, ending.result, strict=True):
                self.states[case], self.errors[case] = state, error
        else:
            self.score = ending.result
        return cases

    def _hand_out(self) -> None:
        if self.score is None:
            self._asked = self._version, []
            self._runner.start(partial(_scored, self.included.cases, self.params))
        elif self._todo:
            cases = [self._todo.popleft() for _ in range(min(_AT_ONCE, len(self._todo)))]
            self._asked = self._version, cases
            self._runner.start(partial(_settled, cases, self.params, self.dataset.table))

    def rest(self) -> None:
        """Give up the process. The next poll goes on from here."""
        self._runner.close(grace=0.0)
        if self._asked and self._asked[0] == self._version:
            self._todo.extendleft(self._asked[1])
        self._asked = None
