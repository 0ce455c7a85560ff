"""The two cameras of one table. The noise on the rods is worked out only when somebody looks."""

from fuzbai_app.core.physics.cameras import SERVE_JUMP, delay_in_ticks
from fuzbai_app.core.physics.optics import see_ball
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.mirror import SEEN_ORDER, SEEN_SIGN
from fuzbai_app.engines.batch.rng import hashed, quarter
from fuzbai_app.engines.batch.state import Cabinet, TableState

_HASHES = 10  # for each picture: one for each camera's ball, and four for its rods


def measure(state: TableState, row: Floats) -> None:
    """The truth, as a packed frame."""
    ball = state.ball
    row[0], row[1], row[2], row[3], row[4], row[5] = ball.x, ball.y, ball.z, ball.vx, ball.vy, ball.vz
    for index in range(at.ROD_COUNT):
        drive = state.drives[index]
        row[at.FRAME_FIRST_POSITION + index], row[at.FRAME_FIRST_ANGLE + index] = drive.slide.place, drive.turn.place


def capture(cabinet: Cabinet, state: TableState) -> None:
    """Take a new tick's picture, and let the one that is due arrive."""
    settings = state.settings
    state.newest = state.newest + 1 if state.newest + 1 < settings.frames_kept else 0
    measure(state, state.history[state.newest])
    lag, between = settings.lag, settings.between
    if settings.dropped or settings.jitter:
        bits = hashed(state.key + 1, state.ticks)
        if (quarter(bits, 0) + 1) / 2 < settings.dropped:
            return
        lag, between = delay_in_ticks(settings.delay + settings.jitter * quarter(bits, 1))
    _develop(cabinet, state, lag, between)


def retake(cabinet: Cabinet, state: TableState, afresh: bool) -> None:
    """Replace this tick's picture, after something was placed by hand. `afresh` replaces those on their way too."""
    if afresh or state.ticks == 0:
        state.newest = 0
        for index in range(1, state.settings.frames_kept):
            measure(state, state.history[index])
    measure(state, state.history[state.newest])
    _develop(cabinet, state, state.settings.lag, state.settings.between)


def _develop(cabinet: Cabinet, state: TableState, lag: int, between: float) -> None:
    settings, late, kept = state.settings, state.late, state.settings.frames_kept
    state.picture = max(0, state.ticks - settings.lag)  # until the delay has passed the first stands, noise and all
    due = state.newest - lag if state.newest >= lag else state.newest - lag + kept
    older, newer = state.history[due - 1 if due else kept - 1], state.history[due]
    for column in range(at.FRAME_SIZE):
        late[column] = newer[column]
    if between:
        moved = abs(newer[0] - older[0]) + abs(newer[1] - older[1]) < SERVE_JUMP
        for column in range(0 if moved else at.FRAME_FIRST_POSITION, at.FRAME_SIZE):
            late[column] += (older[column] - newer[column]) * between
    place, pace = settings.noise[0], settings.noise[2]
    for camera in range(2):
        bits, seen = hashed(state.key, state.picture * _HASHES + camera), state.seen_ball[camera]
        noise = quarter(bits, 0) * place, quarter(bits, 1) * place, quarter(bits, 2) * pace, quarter(bits, 3) * pace
        seen[0], seen[1], seen[2], seen[3], seen[4] = see_ball(
            cabinet.table, camera, late, noise, settings.offset, seen
        )
    state.rows_fresh = False


def _finish_rows(state: TableState) -> None:
    settings, count = state.settings, state.picture * _HASHES + 2
    for camera in range(2):
        row = state.rows[camera]
        for column in range(at.SEEN_FIRST_POSITION):
            row[column] = state.seen_ball[camera, column]
        for first in range(0, 2 * at.ROD_COUNT, 4):
            bits, width = hashed(state.key, count), settings.noise[at.SEEN_FIRST_POSITION + first]
            count += 1
            for part in range(4):
                clean = state.late[at.FRAME_FIRST_POSITION + first + part]
                row[at.SEEN_FIRST_POSITION + first + part] = clean + quarter(bits, part) * width
        if settings.wrap_angles:
            for column in range(at.SEEN_FIRST_ANGLE, at.SEEN_SIZE):
                row[column] = wrap_angle(row[column])
    state.rows_fresh = True


def report(cabinet: Cabinet, state: TableState, team: int, rows: Floats) -> None:
    """Write what the cameras report now into `rows`, in the team's own view."""
    if not state.rows_fresh:
        _finish_rows(state)
    shift = cabinet.table.mirror.seen_shift
    for camera in range(2):
        if team:
            for column in range(at.SEEN_SIZE):
                value = state.rows[1 - camera, SEEN_ORDER[1, column]]
                rows[camera, column] = value * SEEN_SIGN[camera, column] + shift[camera, column]
        else:
            for column in range(at.SEEN_SIZE):
                rows[camera, column] = state.rows[camera, column]
