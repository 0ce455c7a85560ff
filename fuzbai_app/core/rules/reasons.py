"""A ruling as the event that people read and logs keep."""

from fuzbai_app.core.rules import possession
from fuzbai_app.core.rules.rulings import NOBODY, Decision, Ruling, is_foul
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.rod import ROD_LABELS, ROD_ROLES, ROD_TEAMS
from fuzbai_app.core.table.teams import Role, Team

_CALLS = {
    Decision.BOUNCED_OUT: (Call.NO_GOAL, "The ball bounced back out of the goal"),
    Decision.GOAL: (Call.GOAL, "The ball is in {opponent}'s goal"),
    Decision.OUT: (Call.OUT, "The ball left the table"),
    Decision.DEAD_BALL: (Call.DEAD_BALL, "The ball stopped out of everyone's reach"),
    Decision.AT_REST: (Call.AT_REST, "The ball lay still at the {rod}"),
    Decision.HELD_TOO_LONG: (Call.FOUL, f"{{holder}} kept the ball over {possession.LIMIT:g} s"),
    Decision.SPUN_BEFORE: (Call.FOUL, "{rod} spun more than a full turn before striking the ball"),
    Decision.SPUN_AFTER: (Call.FOUL, "{rod} spun more than a full turn after striking the ball"),
}


def event_for(ruling: Ruling, time: float) -> Event | None:
    if ruling.decision == Decision.PLAY_ON:
        return None
    call, template = _CALLS[ruling.decision]
    team = None if ruling.team == NOBODY else Team(ruling.team)
    rod = None if ruling.rod == NOBODY else ruling.rod
    words = {"opponent": "" if team is None else team.opponent.label}
    if rod is not None:
        rear = f"{ROD_TEAMS[rod].label} goalkeeper and defence"
        words |= {"rod": ROD_LABELS[rod], "holder": rear if ROD_ROLES[rod] <= Role.DEFENCE else ROD_LABELS[rod]}
    reason = template.format_map(words)
    if is_foul(ruling.decision):
        reason = reason.capitalize() + (", so the goal is cancelled" if ruling.cancels_goal else "")
    return Event(time, call, reason, team, rod)
