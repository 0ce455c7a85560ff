"""How a compiled tactic sees its table and orders its rods: as `SkilledPlayer` does, without the objects."""

from fuzbai_app.agents.path import Path
from fuzbai_app.agents.skilled import Tactic
from fuzbai_app.agents.weakness import Senses
from fuzbai_app.sim.batch.cameras import report
from fuzbai_app.sim.batch.state import Cabinet, Twin
from fuzbai_app.table.commands import Command
from fuzbai_app.table.frames import Floats
from fuzbai_app.table.mirror import mirror_rod
from fuzbai_app.table.rod import TEAM_INDICES


def look(cabinet: Cabinet, twin: Twin, team: int, tactic: Tactic, senses: Senses, rows: Floats) -> Path | None:
    """`rows` is room for the cameras' report."""
    report(cabinet, twin, team, rows)
    senses.blur(rows[0], rows[1])
    return tactic.look(cabinet.table, rows[0], rows[1])


def order(twin: Twin, team: int, tactic: Tactic, senses: Senses, ball: Path | None) -> None:
    for k in range(4):
        command = tactic.command(k, ball)
        if command is not None:
            drive, position, angle, slide_speed, turn_speed = command
            tactic.estimator.drives[k].order(position, angle, slide_speed, turn_speed)
            _, _, _, slide_speed, turn_speed = senses.slowed(Command(drive, position, angle, slide_speed, turn_speed))
            if team:
                position, angle = mirror_rod(position, angle)
            twin.drives[TEAM_INDICES[team][k]].order(position, angle, slide_speed, turn_speed)
