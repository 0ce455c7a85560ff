"""The two cameras of one table. The noise on the rods is worked out only when somebody looks."""

from fuzbai_app.core.physics.cameras import SERVE_JUMP
from fuzbai_app.core.physics.optics import see_ball
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.mirror import SEEN_ORDER, SEEN_SIGN
from fuzbai_app.engines.batch.rng import hashed, quarter
from fuzbai_app.engines.batch.state import Cabinet, TableState

_HASHES = 10  # for each picture: one for each camera's ball, and four for its rods


def measure(twin: TableState, row: Floats) -> None:
    """The truth, as a packed frame."""
    ball = twin.ball
    row[0], row[1], row[2], row[3], row[4], row[5] = ball.x, ball.y, ball.z, ball.vx, ball.vy, ball.vz
    for index in range(at.ROD_COUNT):
        drive = twin.drives[index]
        row[at.FRAME_FIRST_POSITION + index], row[at.FRAME_FIRST_ANGLE + index] = drive.slide.place, drive.turn.place


def capture(cabinet: Cabinet, twin: TableState) -> None:
    """Take a new tick's picture, and let the one that is due arrive."""
    twin.newest = 0 if twin.newest > twin.settings.lag else twin.newest + 1
    measure(twin, twin.history[twin.newest])
    _develop(cabinet, twin)


def retake(cabinet: Cabinet, twin: TableState, afresh: bool) -> None:
    """Replace this tick's picture, after something was placed by hand. `afresh` replaces those on their way too."""
    if afresh or twin.ticks == 0:
        twin.newest = 0
        for index in range(1, twin.settings.lag + 2):
            measure(twin, twin.history[index])
    measure(twin, twin.history[twin.newest])
    _develop(cabinet, twin)


def _picture(twin: TableState) -> int:
    """The number of the picture that shows. Until the delay has passed the first stands, noise and all."""
    return max(0, twin.ticks - twin.settings.lag)


def _develop(cabinet: Cabinet, twin: TableState) -> None:
    settings, late, kept = twin.settings, twin.late, twin.settings.lag + 2
    oldest = twin.newest + 1 if twin.newest + 1 < kept else 0
    older, newer = twin.history[oldest], twin.history[oldest + 1 if oldest + 1 < kept else 0]
    for column in range(at.FRAME_SIZE):
        late[column] = newer[column]
    if settings.between:
        moved = abs(newer[0] - older[0]) + abs(newer[1] - older[1]) < SERVE_JUMP
        for column in range(0 if moved else at.FRAME_FIRST_POSITION, at.FRAME_SIZE):
            late[column] += (older[column] - newer[column]) * settings.between
    place, pace = settings.noise[0], settings.noise[2]
    for camera in range(2):
        bits, seen = hashed(twin.key, _picture(twin) * _HASHES + camera), twin.seen_ball[camera]
        noise = quarter(bits, 0) * place, quarter(bits, 1) * place, quarter(bits, 2) * pace, quarter(bits, 3) * pace
        seen[0], seen[1], seen[2], seen[3], seen[4] = see_ball(cabinet.table, camera, late, noise, seen)
    twin.rows_fresh = False


def _finish_rows(twin: TableState) -> None:
    settings, count = twin.settings, _picture(twin) * _HASHES + 2
    for camera in range(2):
        row = twin.rows[camera]
        for column in range(at.SEEN_FIRST_POSITION):
            row[column] = twin.seen_ball[camera, column]
        for first in range(0, 2 * at.ROD_COUNT, 4):
            bits, width = hashed(twin.key, count), settings.noise[at.SEEN_FIRST_POSITION + first]
            count += 1
            for part in range(4):
                clean = twin.late[at.FRAME_FIRST_POSITION + first + part]
                row[at.SEEN_FIRST_POSITION + first + part] = clean + quarter(bits, part) * width
        if settings.wrap_angles:
            for column in range(at.SEEN_FIRST_ANGLE, at.SEEN_SIZE):
                row[column] = wrap_angle(row[column])
    twin.rows_fresh = True


def report(cabinet: Cabinet, twin: TableState, team: int, rows: Floats) -> None:
    """Write what the cameras report now into `rows`, in the team's own view."""
    if not twin.rows_fresh:
        _finish_rows(twin)
    shift = cabinet.table.mirror.seen_shift
    for camera in range(2):
        if team:
            for column in range(at.SEEN_SIZE):
                value = twin.rows[1 - camera, SEEN_ORDER[1, column]]
                rows[camera, column] = value * SEEN_SIGN[camera, column] + shift[camera, column]
        else:
            for column in range(at.SEEN_SIZE):
                rows[camera, column] = twin.rows[camera, column]
