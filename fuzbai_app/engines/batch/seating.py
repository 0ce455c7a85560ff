"""How a compiled tactic sees its table and orders its rods: as `SkilledPlayer` does, without the objects."""

from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.mirror import mirror_rod
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.tactics.tactic import Tactic
from fuzbai_app.core.tactics.weakness import Senses
from fuzbai_app.engines.batch.cameras import report
from fuzbai_app.engines.batch.state import Cabinet, TableState


def look(
    cabinet: Cabinet, state: TableState, team: int, tactic: Tactic, senses: Senses, rows: Floats
) -> BallTrajectory | None:
    """`rows` is room for the cameras' report."""
    report(cabinet, state, team, rows)
    senses.blur(rows[0], rows[1])
    return tactic.look(cabinet.table, rows[0], rows[1])


def order(state: TableState, team: int, tactic: Tactic, senses: Senses, ball: BallTrajectory | None) -> None:
    for k in range(4):
        command = tactic.command(k, ball)
        if command is not None:
            drive, position, angle, slide_speed, turn_speed = command
            tactic.estimator.drives[k].order(position, angle, slide_speed, turn_speed)
            _, _, _, slide_speed, turn_speed = senses.slowed(Command(drive, position, angle, slide_speed, turn_speed))
            if team:
                position, angle = mirror_rod(position, angle)
            state.drives[TEAM_INDICES[team][k]].order(position, angle, slide_speed, turn_speed)
