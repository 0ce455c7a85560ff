"""Stretches of consecutive frames."""

from itertools import pairwise

import numpy as np

from fuzbai_app.recording.log import Column


def true_runs(flags: Column, breaks: Column | bool = False) -> list[tuple[int, int]]:
    """Returns the first row of each run of true flags, and the row after its last. Each break starts a new run."""
    edges = np.flatnonzero(breaks | np.diff(flags, prepend=False))
    return [(first, end) for first, end in pairwise([*edges.tolist(), len(flags)]) if flags[first]]
