"""From all segments' evidence to one change of the parameters, and its uncertainty."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, stats

from fuzbai_app.calibration.estimate import Evidence
from fuzbai_app.table.frames import Floats

_RESAMPLES = 120
_VAGUE = 1e-3  # a faint pull toward no change, which settles what the data leaves open


class Pool:
    """Changes are in units of `scale`. Each segment has a Cauchy loss, so a few odd ones sway nothing."""

    def __init__(self, evidence: Sequence[Evidence], scale: Floats, low: Floats, high: Floats) -> None:
        self._slopes, self._offsets = (
            np.array([e.slope for e in evidence]) * scale,
            np.array([e.offset for e in evidence]),
        )
        self._grams = np.einsum("nik,nil->nkl", self._slopes, self._slopes)
        self._pulls = np.einsum("nik,ni->nk", self._slopes, self._offsets)
        self._scale, self._low, self._high = scale, low / scale, high / scale
        self._count = len(evidence)

    def _solve(self, counts: Floats, change: Floats, rounds: int) -> tuple[Floats, Floats]:
        for _ in range(rounds):
            misfit = ((self._slopes @ change + self._offsets) ** 2).sum(axis=1)
            weights = counts / (1 + misfit / (2 * max(2.0, float(np.median(misfit)))))
            gram = np.tensordot(weights, self._grams, 1) + _VAGUE * np.eye(len(change))
            change = np.linalg.solve(gram, pull := -weights @ self._pulls)
            if (change < self._low).any() or (change > self._high).any():
                root = np.linalg.cholesky(gram)
                change = optimize.lsq_linear(root.T, np.linalg.solve(root, pull), (self._low, self._high), "bvls").x
        return change, gram

    def best(self) -> Floats:
        return np.asarray(self._solve(np.ones(self._count), self._scale * 0, 25)[0] * self._scale)

    def half_widths(self) -> Floats:
        """Of 95% intervals: by resampling whole segments, or by their noise alone if that gives more."""
        best, gram = self._solve(np.ones(self._count), self._scale * 0, 25)
        draws = np.random.default_rng(0).multinomial(self._count, np.full(self._count, 1 / self._count), _RESAMPLES)
        resampled = np.array([self._solve(counts, best, 6)[0] for counts in draws])
        spread = np.maximum(np.sqrt(((resampled - best) ** 2).mean(axis=0)), np.sqrt(np.diag(np.linalg.inv(gram))))
        telling = np.einsum("nkk->nk", self._grams).astype(bool).sum(axis=0)
        return np.where(telling > 2, stats.t.ppf(0.975, np.maximum(1, telling - 1)) * spread * self._scale, np.inf)
