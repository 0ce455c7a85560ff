"""Playing on from a moment of a log."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from fuzbai_app.controllers.play.activity import Activity, Setting
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt, briefing, last_call, names
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.events import STOPPAGES, Call
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.matches.situation import Situation
from fuzbai_app.play.seats.roster import BUILT_IN, HUMAN
from fuzbai_app.present.calls import headline
from fuzbai_app.present.review.replay import frame_at
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.errors import FuzbaiError

_LEAVE = "Back to the review", Choice.BACK_TO_REVIEW


@dataclass(frozen=True)
class Practice(Activity):
    frame: Frame
    params: Params  # as they were at that moment
    table: Table
    players: tuple[str, str]

    open_settings = Setting.PLAYERS | Setting.SPEED | Setting.PARAMETERS
    worth_keeping = False

    def setup(self, chosen: Setup) -> Setup:
        task, rules = Situation(self.frame), Rules(RuleSet.FREE)
        return replace(chosen, rules=rules, params=self.params, record=None, task=task, table=self.table)

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        detail = "You get one rally from this moment, as often as you like. You can change sides in Settings."
        return briefing(session, detail, [start, _LEAVE])

    def closing_card(self, session: Session) -> Prompt:
        outcome = last_call(session, *STOPPAGES - {Call.FINISH})
        return Prompt(headline(outcome, names(session)), "", [("Try again", Choice.START), _LEAVE])


def practice_at(log: MatchLog, time: float, usual: Params, side: Team | None = None) -> Practice:
    """Refuses a moment at which nobody could take over."""
    if not log.table.has_rods:
        raise FuzbaiError("This log is from a table whose rods are unknown, so it can't be played from.")
    frame = frame_at(log, time)
    x, y, _ = frame.ball_position.tolist()
    if not (0 < x < log.table.length and math.isfinite(y)):
        raise FuzbaiError("The ball is out of play here. Move to a moment when it is on the field.")
    params = usual
    if log.header.source == "simulator":
        with suppress(FuzbaiError):
            changes = {
                c.key: bool(c.value) if isinstance(usual.get(c.key), bool) else c.value
                for c in log.changes
                if c.time <= frame.time and c.key in specs()
            }
            params = Params.from_toml(log.header.params).changed(changes)
    people = log.header.human_teams
    built_in = {team: agent for team in Team if (agent := log.header.built_in_agent(team)) and agent in BUILT_IN}
    # The side that a person played, or else one that no built-in agent had. Blue, if that leaves both or neither.
    sides = people or [team for team in Team if team not in built_in]
    if side is None:
        side = Team.RED if sides == [Team.RED] else Team.BLUE
    opponent = built_in.get(side.opponent, "club")
    return Practice(frame, params, log.table, (opponent, HUMAN) if side else (HUMAN, opponent))
