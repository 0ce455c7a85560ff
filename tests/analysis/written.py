"""Games that are written out as the ball's path, so that all that happens in them is known."""

import numpy as np

from fuzbai_app.analysis.summary import result_of, totals_of
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.plausibility import Cause
from fuzbai_app.importing.track import RawTrack, make_log

RATE = 100


def written(*points, hidden=None, rows_left_out=False):
    """The ball goes straight from each (time, x, y) to the next. It is not seen between the two `hidden` times."""
    times, *along = np.transpose(points)
    time = np.arange(round(times[-1] * RATE) + 1) / RATE
    place = np.column_stack([np.interp(time, times, one) for one in along])
    lost = (time > hidden[0]) & (time < hidden[1]) if hidden else np.zeros(len(time), bool)
    place[lost] = np.nan
    rows = np.flatnonzero(~lost if rows_left_out else np.isfinite(time))
    track = RawTrack("written", FUZBAI, time[rows], place[rows], rows)
    return make_log(track, Account("row", "in row"), dict.fromkeys(Cause, "")).log


def player_totals(analyses):
    return totals_of(map(result_of, analyses))
