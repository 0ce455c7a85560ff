"""Where on a table things show that look like the ball, and are not."""

import numpy as np

from fuzbai_app.importing.video.ball.candidates import CandidateRows
from fuzbai_app.recording.log import Column

RIVALLING = 0.7  # share of a score, from which clutter could be mistaken for it
_STRIP, _STRIPS = 0.01, 400  # m along the table, and how many of them there are from a little before its start
_NEIGHBOURS = np.add.outer([-_STRIPS, 0, _STRIPS], [-1, 0, 1]).ravel()  # of a spot, whose sides are a strip wide
_OFTEN, _MIN_WITNESSES = 0.1, 15  # a share of the frames, and a number of them
_SCORES = np.geomspace(0.1, 1.0, 12)  # at which the clutter is counted


class Clutter:
    """How often each stretch of the table's length has clutter, and with what scores. Figures keep to their rods."""

    def __init__(self, found: CandidateRows, is_clutter: Column) -> None:
        frames, clutter = np.nonzero(is_clutter)[0], found[is_clutter]
        strongest = np.zeros((len(found), _STRIPS), np.float32)
        for side in (-1, 0, 1):
            np.maximum.at(strongest, (frames, _strips(clutter["place"]) + side), clutter["score"])
        counts = [(strongest > RIVALLING * score).sum(axis=0) for score in _SCORES]
        self._shares = np.array(counts, np.float32) / max(1, len(found))

    def share(self, found: CandidateRows) -> Column:
        """Returns the share of the frames that have clutter at each candidate's x, with nearly its score or more."""
        return np.asarray(self._shares[np.searchsorted(_SCORES[1:], found["score"]), _strips(found["place"])])


def _strips(places: Column) -> Column:
    return np.asarray(np.fmin(np.fmax(places[..., 0] / _STRIP + 20, 1), _STRIPS - 2), np.int16)


class FixedClutter:
    """The spots in which something like the ball keeps showing while the ball is seen elsewhere."""

    def __init__(self, found: CandidateRows, is_clutter: Column) -> None:
        """Takes only the frames in which the ball was seen."""
        frames, clutter = np.nonzero(is_clutter)[0], found[is_clutter]
        spots = (_spots(clutter["place"])[:, None] + _NEIGHBOURS).ravel()
        frames, scores = (np.repeat(each, len(_NEIGHBOURS)) for each in (frames, clutter["score"]))
        once = np.unique(frames * _STRIPS**2 + spots, return_index=True)[1]
        order = once[np.lexsort((-scores[once], spots[once]))]
        spots, scores, often = spots[order], scores[order], max(_MIN_WITNESSES, round(_OFTEN * len(found)))
        is_nth = np.arange(len(spots)) - np.searchsorted(spots, spots) == often - 1
        self._scores = np.zeros(_STRIPS**2, np.float32)  # that each spot's clutter often reaches
        self._scores[spots[is_nth]] = scores[is_nth]

    def explains(self, found: CandidateRows) -> Column:
        return np.asarray(RIVALLING * found["score"] < self._scores[_spots(found["place"])])


def _spots(places: Column) -> Column:
    return np.asarray(_strips(places).astype(np.intp) * _STRIPS + _strips(places[..., ::-1]))
