"""Runs the engines for the pictures in a fit's report."""

from pathlib import Path

import numpy as np

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case, CaseComparison
from fuzbai_app.calibration.checking.behaviour import recorded_behaviour, twin_behaviour
from fuzbai_app.calibration.fitting.result import Fit
from fuzbai_app.calibration.segments.noise import simulated_residuals
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params
from fuzbai_app.runtime.jobs import Progress

_COMPARED = 15  # segments of a kind, of which the one with the median error is pictured


def write_report(fit: Fit, path: Path, progress: Progress) -> None:
    from fuzbai_app.present.reports.calibration_report import calibration_report

    recorded, examples = recorded_behaviour(fit.dataset.cases), []
    with BulletTwin() as twin:
        simulated = twin_behaviour(twin, fit.params, fit.dataset.table, recorded)
        for done, kind in enumerate(Kind):
            progress(done / len(Kind))
            if cases := [case for case in fit.dataset.cases if case.segment.kind is kind]:
                examples.append(_typical_segment(twin, fit, cases))
    calibration_report(fit, (recorded, simulated), examples, simulated_residuals(fit.params)).save(path)


def _typical_segment(twin: BulletTwin, fit: Fit, cases: list[Case]) -> tuple[Case, CaseComparison, CaseComparison]:
    """One of the longer segments, compared with the twin before the fit and after it."""
    from fuzbai_app.calibration.fitting.estimate import settled_states  # the window shouldn't load Numba

    def compared(chosen: list[Case], params: Params) -> list[CaseComparison]:
        states = settled_states(chosen, params, fit.dataset.table)
        return [case.compare(twin, params, state) for case, state in zip(chosen, states, strict=True)]

    longer = sorted(cases, key=lambda case: -len(case.time))[: len(cases) // 2 + 1]
    some = longer[:: len(longer) // _COMPARED + 1]
    after = compared(some, fit.params)
    middle = int(np.argsort([pair.error for pair in after])[len(after) // 2])
    return some[middle], compared([some[middle]], fit.start)[0], after[middle]
