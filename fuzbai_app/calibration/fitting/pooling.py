"""From all segments' evidence to one value for each parameter, and its uncertainty."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import special

from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.fitting.estimate import SegmentEvidence
from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.recording.log import Column

_RESAMPLES = 200  # of the bootstrap
_FEWEST = 3  # segments
_RIDGE = 1e-4  # a weak regularisation toward no change, which settles what the data leaves open
_T_DEGREES = 3.0  # degrees of freedom of the Student's t that a segment's residual is taken to follow
_SCATTERS = 0.01 * 2 ** np.arange(0, 8.5, 0.5)  # in steps


class PooledEvidence:
    """No two bounces are quite alike, so each segment may have its own values, scattered about the table's.

    That scatter is estimated for each kind, and limits how much one segment can count. Heavy tails keep a few odd
    ones from swaying anything. Inside, values are in steps from `params`.
    """

    def __init__(self, evidence: Mapping[Case, SegmentEvidence], keys: Sequence[str], params: Params) -> None:
        self.cases, self.keys = list(evidence), list(keys)
        self._origin = np.array([params.get(key) for key in keys])
        self._scale = np.array([FITTABLE[key].step for key in keys])
        self._low, self._high = (
            (np.array([getattr(specs()[key], end) for key in keys]) - self._origin) / self._scale
            for end in ("low", "high")
        )
        most = max(len(e.keys) for e in evidence.values())
        slopes, offsets = np.zeros((len(evidence), most, len(keys))), np.zeros((len(evidence), most))
        now = {key: params.get(key) for key in FITTABLE}
        for row, e in enumerate(evidence.values()):
            offsets[row, : len(e.keys)] = e.offset + e.slope @ ([now[key] for key in e.keys] - e.at)
            for column, key in enumerate(e.keys):
                if key in keys:
                    slopes[row, : len(e.keys), self.keys.index(key)] = e.slope[:, column] * FITTABLE[key].step
        self._counts = np.array([len(e.keys) for e in evidence.values()])
        self.scatter: dict[str, float] = {}  # of each kind's segments
        self._kinds = np.array([case.segment.kind.value for case in self.cases])
        strengths, turned = np.linalg.eigh(slopes @ slopes.transpose(0, 2, 1))
        self._weigh(strengths.clip(0), turned.transpose(0, 2, 1) @ slopes, np.einsum("nji,nj->ni", turned, offsets))

    def _weigh(self, strengths: Floats, slopes: Floats, offsets: Floats) -> None:
        scatter, self._best = np.ones(len(slopes)), np.zeros(len(self.keys))
        for _ in range(3):
            shrink = (1 + scatter[:, None] ** 2 * strengths) ** -0.5
            self._slopes, self._offsets = slopes * shrink[..., None], offsets * shrink
            self._grams = (self._slopes.transpose(0, 2, 1) @ self._slopes).reshape(len(slopes), -1)
            self._pulls = np.einsum("nik,ni->nk", self._slopes, self._offsets)
            self._best = self._bounded(np.ones(len(slopes)))
            variances = 1 + _SCATTERS[:, None, None] ** 2 * strengths
            residual = ((slopes @ self._best + offsets) ** 2 / variances).sum(axis=2)
            cost = np.log(variances).sum(axis=2) + (_T_DEGREES + self._counts) * np.log1p(residual / _T_DEGREES)
            for kind in set(self._kinds.tolist()):
                own = self._kinds == kind
                scatter[own] = self.scatter[kind] = float(_SCATTERS[cost[:, own].sum(axis=1).argmin()])

    def _solve(self, shares: Floats, start: Floats, rounds: int, held: Column | None = None) -> tuple[Floats, Floats]:
        """Runs iteratively reweighted least squares for each row of `shares`. What is `held` keeps its start."""
        size = len(self.keys)
        values, pull_back = (
            np.tile(start, (len(shares), 1)),
            np.full(size, _RIDGE) if held is None else _RIDGE + 1e14 * held,
        )
        for _ in range(rounds):
            residual = ((self._slopes @ values.T + self._offsets[..., None]) ** 2).sum(axis=1).T
            weights = shares * (_T_DEGREES + self._counts) / (_T_DEGREES + residual)
            grams = (weights @ self._grams).reshape(-1, size, size) + np.diag(pull_back)
            values = np.linalg.solve(grams, (pull_back * start - weights @ self._pulls)[..., None])[..., 0]
        return values, grams

    def _bounded(self, shares: Floats) -> Floats:
        values, held = self._best, np.zeros(len(self.keys), bool)
        while True:
            values = self._solve(shares[None], values, 15, held)[0][0]
            beyond = np.where(held, 0.0, np.maximum(self._low - values, values - self._high))
            if beyond.max() <= 0:
                return np.asarray(values.clip(self._low, self._high))
            held[beyond.argmax()], values = True, values.clip(self._low, self._high)

    def _named(self, values: Floats) -> dict[str, float]:
        return dict(zip(self.keys, values.tolist(), strict=True))

    def best(self, chosen: Column | None = None) -> dict[str, float]:
        """Returns the best values from all segments, or only from those of a mask."""
        values = self._origin + self._scale * (self._best if chosen is None else self._bounded(chosen.astype(float)))
        return {key: specs()[key].within(v) for key, v in self._named(values).items()}

    def half_widths(self) -> dict[str, float]:
        """Returns 95% half-widths by the Bayesian bootstrap (Rubin, 1981), or from the noise alone if that is wider."""
        (best,), (gram,) = self._solve(np.ones((1, len(self.cases))), self._best, 15)
        resampled = self._solve(np.random.default_rng(0).exponential(size=(_RESAMPLES, len(self.cases))), best, 8)[0]
        spread = np.maximum(np.sqrt(((resampled - best) ** 2).mean(axis=0)), np.sqrt(np.diag(np.linalg.inv(gram))))
        known = ((self._slopes @ np.linalg.inv(gram)) ** 2).sum(axis=1)
        return self._named(_quantile(known) * spread * self._scale)

    def alone(self, key: str, chosen: Column) -> tuple[float, float] | None:
        """Returns one key's value and half-width from some of the segments, with the other keys held at their best."""
        column = self.keys.index(key)
        chosen = chosen & self._slopes[..., column].any(axis=1)
        if chosen.sum() < _FEWEST:
            return None
        slopes, residuals = self._slopes[chosen, :, column], self._slopes[chosen] @ self._best + self._offsets[chosen]
        gram, pull, rest = (slopes**2).sum(axis=1), (slopes * residuals).sum(axis=1), (residuals**2).sum(axis=1)
        shares = np.random.default_rng(0).exponential(size=(_RESAMPLES, len(gram)))
        shares[0], change = 1.0, np.zeros((_RESAMPLES, 1))
        for _ in range(15):
            weights = (
                shares * (_T_DEGREES + self._counts[chosen]) / (_T_DEGREES + rest + change * (2 * pull + change * gram))
            )
            change = (-(weights @ pull) / (weights @ gram + _RIDGE))[:, None]
        spread = max(float(np.sqrt(np.mean((change - change[0]) ** 2))), float(weights[0] @ gram + _RIDGE) ** -0.5)
        value = self._origin[column] + self._scale[column] * (self._best[column] + change[0, 0])
        return float(value), float(_quantile(gram[:, None])[0] * spread * self._scale[column])


def _quantile(known: Floats) -> Floats:
    """Returns Student's t quantile for each column's effective sample size, by Kish's formula."""
    telling = known.sum(axis=0) ** 2 / np.maximum(1e-300, (known**2).sum(axis=0))
    return np.where(telling > 1.5, special.stdtrit(np.maximum(1.0, telling - 1), 0.975), np.inf)
