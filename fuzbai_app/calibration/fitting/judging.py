"""From a pool of evidence to each parameter's interval, and to whether the data determines it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.calibration.fitting import agreement
from fuzbai_app.calibration.fitting.agreement import Part
from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.calibration.fitting.result import Estimate
from fuzbai_app.calibration.fitting.search import Search
from fuzbai_app.calibration.fitting.sweep import Sweep
from fuzbai_app.calibration.segments import noise
from fuzbai_app.calibration.segments.camera_faults import fault_interval
from fuzbai_app.core.config.params import Params, specs


def relative_width(key: str, estimate: Estimate) -> float:
    """Above 1, the data doesn't determine it."""
    return (estimate.high - estimate.low) / 2 / max(FITTABLE[key].widest, 0.3 * abs(estimate.value), 1e-12)


def undetermined(key: str, estimate: Estimate, why: str = "Not determined.") -> Estimate:
    return replace(estimate, flag=f"{why} {FITTABLE[key].experiment}")


def unknown(key: str, start: Params, why: str = "No data.") -> Estimate:
    return undetermined(key, Estimate(start.get(key), specs()[key].low, specs()[key].high), why)


def moved(estimate: Estimate, value: float) -> Estimate:
    """The interval grows to hold the new value."""
    return replace(estimate, value=value, low=min(estimate.low, value), high=max(estimate.high, value))


def widened(key: str, estimate: Estimate, more: float) -> Estimate:
    value, spec = estimate.value, specs()[key]
    low, high = value - math.hypot(value - estimate.low, more), value + math.hypot(estimate.high - value, more)
    return replace(estimate, low=spec.within(low), high=spec.within(high))


def judged(key: str, value: float, low: float, high: float, logs: Mapping[int, Part] | None = None) -> Estimate:
    """Widens the interval by the method's own error, and by the logs' disagreement."""
    spec, logs = specs()[key], logs or {}
    more = math.hypot(FITTABLE[key].least, agreement.disagreement(key, list(logs.values())))
    low, high = value - math.hypot(value - low, more), value + math.hypot(high - value, more)
    estimate = Estimate(value, low, high, by_log=dict(logs))
    loose = relative_width(key, estimate) > 1
    estimate = replace(estimate, low=max(spec.low, low), high=min(spec.high, high))
    if loose:
        return undetermined(key, estimate)
    if not spec.low + 1e-6 < value < spec.high - 1e-6:
        return replace(estimate, flag=f"Not determined: it ended on its bound, {value:.3g}.")
    return estimate


def from_search(search: Search, sweeps: Sequence[Sweep]) -> dict[str, Estimate]:
    """A swept key is held in the pool, so the others' intervals cover all that they could be along its own."""
    estimates = {}
    for swept in sweeps:
        value, (low, high) = search.params.get(swept.key), swept.interval()
        estimates[swept.key] = judged(swept.key, value, min(low, value), max(high, value))
    if not search.keys:
        return estimates
    pool = search.pool()
    for key, half in pool.half_widths().items():
        value, below, above = search.params.get(key), [half, search.last_change[key]], [half, search.last_change[key]]
        for swept in sweeps:
            shifts = swept.shifts(key, search.params.get(swept.key))
            below.append(min(shifts))
            above.append(max(shifts))
        logs = agreement.by_log(pool, key)
        estimates[key] = judged(key, value, value - math.hypot(*below), value + math.hypot(*above), logs)
    return estimates


def noise_estimate(key: str, dataset: Dataset, start: Params) -> Estimate:
    residuals = dataset.residuals[key]
    if not (found := noise.half_width(residuals)):
        measured = (
            f"It needs {noise.FEWEST_RESIDUALS} frames of a rolling ball in clear view, and has {len(residuals)}."
        )
        has_cameras = any(len(source.residuals[noise.NOISE_KEYS[-1]]) for source in dataset.sources)
        if key == noise.NOISE_KEYS[0] or (has_cameras and key == noise.NOISE_KEYS[1]):
            return replace(unknown(key, start), flag=f"{measured} Let the ball roll for longer where no rod hides it.")
        return unknown(key, start)
    own = {number: noise.half_width(source.residuals[key]) for number, source in enumerate(dataset.sources)}
    value, half = min(specs()[key].high, found[0]), found[1]
    return judged(key, value, value - half, value + half, {n: Part(*part) for n, part in own.items() if part})


def fault_estimate(key: str, dataset: Dataset, start: Params) -> Estimate:
    """A fault that the data can't tell from none is taken to be none."""
    found = fault_interval(key, np.vstack([source.faults[key] for source in dataset.sources]))
    if not found:
        return unknown(key, start)
    spec, least = specs()[key], FITTABLE[key].least
    value, low, high = (spec.within(end) for end in (found[0], found[1] - least, found[2] + least))
    estimate = Estimate(0.0 if low <= 0.0 <= high else value, low, high)
    if relative_width(key, estimate) <= 1:
        return estimate
    return undetermined(key, moved(estimate, start.get(key)) if low <= start.get(key) <= high else estimate)


def _furthest_apart(parts: Mapping[int, Part]) -> tuple[int, int]:
    """Returns the log with the highest lower end, and that with the lowest upper end."""
    high = max(parts, key=lambda source: parts[source].value - parts[source].half)
    return min((source for source in parts if source != high), key=lambda source: sum(parts[source])), high


def warnings(estimates: Mapping[str, Estimate], dataset: Dataset) -> Iterator[str]:
    """Warns of logs that disagree, and of values that no table has."""
    differing = []
    for key, estimate in estimates.items():
        parts = {source: Part(*part) for source, part in estimate.by_log.items()}
        if agreement.disagree(key, list(parts.values())):
            both = " but ".join(f"{parts[n].text} in {dataset.sources[n].name}" for n in _furthest_apart(parts))
            differing.append((key, both))
    if differing:
        more = f" They also differ on {', '.join(key for key, _ in differing[1:])}." if differing[1:] else ""
        yield (
            f"The logs disagree: {differing[0][0]} is {differing[0][1]}.{more} The intervals allow for that. If the "
            "table, the ball or the camera changed in between, calibrate them apart."
        )
    for key, estimate in estimates.items():
        low, high = FITTABLE[key].likely
        if estimate.high < low or estimate.low > high or (estimate.identified and not low <= estimate.value <= high):
            yield (
                f"{key} comes out at {estimate.value:.3g}, far from any table's ({low:g} to {high:g}). "
                "Check the log's scale, frame rate and table."
            )
