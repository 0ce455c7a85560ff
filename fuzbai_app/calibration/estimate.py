"""The work on single segments, which is spread over the cores: each one's own state, and what it says beyond that."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzbai_app.calibration.cases import Case
from fuzbai_app.calibration.twin import Twin
from fuzbai_app.table.frames import Floats
from fuzbai_app.table.params import Params, specs

_OUTLIER = 3.0  # standard deviations at which a sample counts half


class Evidence(NamedTuple):
    """With its state refitted, a segment's misfit after a change d of the parameters is |slope d + offset|²."""

    slope: Floats
    offset: Floats
    state: Floats
    follow: Floats  # how the state changes with d


def _cost(misfit: Floats, case: Case, state: Floats) -> float:
    strain = (state - case.guess) / case.leeway
    return float(_OUTLIER**2 * np.log1p((misfit / _OUTLIER) ** 2).sum() + strain @ strain)


def _weights(misfit: Floats) -> Floats:
    scale = _OUTLIER * max(1.0, float(np.median(np.abs(misfit))))
    return np.asarray((1 + (misfit / scale) ** 2) ** -0.5)


def _system(case: Case, state: Floats, misfit: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    weights = _weights(misfit)
    matrix = np.vstack([slopes * weights[:, None], np.diag(1 / case.leeway)])
    return matrix, np.concatenate([misfit * weights, (state - case.guess) / case.leeway])


def settle(case: Case, twin: Twin, params: Params, state: Floats, rounds: int) -> tuple[Floats, Floats, Floats]:
    """The state that fits best, its misfit, and the misfit's slopes by the state."""
    misfit = case.misfit(twin, params, state)
    for _ in range(rounds):
        slopes = (
            np.column_stack([case.misfit(twin, params, state + step) - misfit for step in np.diag(case.steps)])
            / case.steps
        )
        step = -np.linalg.lstsq(*_system(case, state, misfit, slopes), rcond=None)[0]
        step /= max(1.0, float(np.abs(step / case.leeway).max()))
        before = after = _cost(misfit, case, state)
        for tried in (state + step, state + step / 3):
            if (after := _cost(then := case.misfit(twin, params, tried), case, tried)) < before:
                state, misfit = tried, then
                break
        if before - after < max(1.0, 0.02 * before):
            break
    return state, misfit, slopes


class EvidenceJob(NamedTuple):
    cases: Sequence[Case]
    states: Sequence[Floats]
    params: Params
    steps: dict[str, float]  # the free parameters, and by how much to vary each
    rounds: int


def gather_evidence(job: EvidenceJob) -> list[Evidence]:
    cases, _, params, steps, rounds = job
    with Twin() as twin:
        settled = [settle(case, twin, params, state, rounds) for case, state in zip(cases, job.states, strict=True)]
        by_key = [np.zeros((len(misfit), len(steps))) for _, misfit, _ in settled]
        # One change of parameters serves all segments, since setting Bullet up costs more than a roll.
        for k, (key, step) in enumerate(steps.items()):
            low, high = max(specs()[key].low, params.get(key) - step), min(specs()[key].high, params.get(key) + step)
            for value, sign in ((low, -1), (high, 1)):
                varied = params.changed({key: value})
                for case, (state, _, _), slopes in zip(cases, settled, by_key, strict=True):
                    if key in case.keys():  # noqa: SIM118
                        slopes[:, k] += sign * case.misfit(twin, varied, state) / (high - low)
    return [_evidence(case, *own, slopes) for case, own, slopes in zip(cases, settled, by_key, strict=True)]


def _evidence(case: Case, state: Floats, misfit: Floats, by_state: Floats, by_key: Floats) -> Evidence:
    """A QR step takes out all that the segment's own state could explain."""
    own, count = len(state), by_key.shape[1]
    matrix, target = _system(case, state, misfit, by_state)
    keys = np.vstack([by_key * _weights(misfit)[:, None], np.zeros((own, count))])
    used = np.flatnonzero(keys.any(axis=0))
    whole = np.column_stack([matrix, keys[:, used], target])
    r = np.asarray(np.linalg.qr(np.pad(whole, ((0, count + 1), (0, 0))), "r"))
    # A segment that no parameters could explain counts for that much less.
    unexplained = max(1.0, abs(r[-1, -1]) / np.sqrt(max(1, len(misfit) - own - len(used))))
    slope, offset, follow = np.zeros((count, count)), np.zeros(count), np.zeros((own, count))
    slope[: len(used), used], offset[: len(used)] = r[own:-1, own:-1] / unexplained, r[own:-1, -1] / unexplained
    follow[:, used] = -np.linalg.solve(r[:own, :own], r[:own, own:-1])
    return Evidence(slope, offset, state, follow)


def scan(job: tuple[Sequence[Case], Sequence[Params]]) -> Floats:
    """Each segment's cost under each set of parameters, from its guessed state."""
    cases, candidates = job
    with Twin() as twin:
        return np.log1p(
            [[_cost(c.misfit(twin, params, c.guess), c, c.guess) for c in cases] for params in candidates]
        ).T
