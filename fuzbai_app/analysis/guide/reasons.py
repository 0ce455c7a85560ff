"""Why one side scored more than the other, or why neither did."""

from collections.abc import Callable

from fuzbai_app.analysis.guide.faults import Faults, GameReason, compared, let_more_in
from fuzbai_app.analysis.guide.play_record import PlayRecord, commonest
from fuzbai_app.analysis.guide.voice import Voice, part_of
from fuzbai_app.analysis.shots import Goal, Outcome
from fuzbai_app.core.rules.clock import PlayingClock
from fuzbai_app.core.table.events import Call
from fuzbai_app.runtime.wording import counted

_CLEARLY_MORE = 1.5  # times as many shots, and at least `_FEWEST_MORE` more, from which a game was not even
_FEWEST_MORE = 3


def _shot_more(side: PlayRecord, rival: PlayRecord) -> bool:
    return len(side.shots) >= max(_CLEARLY_MORE * len(rival.shots), len(rival.shots) + _FEWEST_MORE)


def _penalties(side: PlayRecord) -> list[Goal]:
    return [goal for goal in side.goals if goal.event.call is Call.PENALTY_GOAL]


def _untouched(side: PlayRecord) -> list[Goal]:
    return [goal for goal in side.goals if goal.seen and goal.kick is None and goal.event.call is Call.GOAL]


def _stopped_shots(side: PlayRecord, rival: PlayRecord, voice: Voice) -> GameReason | None:
    stopped = [
        shot
        for shot in rival.ended(Outcome.SAVED, Outcome.BLOCKED)
        if shot.stopped_by in side.balls_by_rod()  # and not by a team-mate of the shooter
    ]
    if 2 * len(stopped) < len(rival.shots) or not stopped:
        return None
    return GameReason(
        f"{voice.name(side.team)} defended well",
        f"{voice.whose(side.team)} figures stopped "
        + part_of(len(stopped), len(rival.shots), voice.whose(rival.team), "shot"),
        examples=sorted(stopped, key=lambda shot: shot.outcome is not Outcome.SAVED)[:1],
    )


class Lead:
    """The lead is split into the goals that each cause accounts for, and the largest part is the reason."""

    def __init__(self, ahead: PlayRecord, behind: PlayRecord, voice: Voice, clock: PlayingClock) -> None:
        self._ahead, self._behind, self._voice, self._clock = ahead, behind, voice, clock
        self._faults = Faults(behind, ahead, voice)
        self._to_winner = voice.team is ahead.team  # who hears of its own strength before the other side's fault

    def reason(self) -> GameReason | None:
        """Returns None if the lead comes mostly from goals that were not seen."""
        ahead, behind = self._ahead, self._behind
        scored, conceded = len(ahead.shot_goals), len(behind.shot_goals)
        # The extra shots account for as many goals as they would at the whole game's rate. Finishing does the rest.
        rate = (scored + conceded) / max(1, len(ahead.shots) + len(behind.shots))
        by_shots = (len(ahead.shots) - len(behind.shots)) * rate
        parts: list[tuple[float, Callable[[], GameReason | None]]] = [
            (sum(not goal.seen for goal in ahead.goals) - sum(not goal.seen for goal in behind.goals), lambda: None),
            (len(behind.own_goals) - len(ahead.own_goals), self._faults.own_goals),
            (len(_penalties(ahead)) - len(_penalties(behind)), self._fouls),
            (len(_untouched(ahead)) - len(_untouched(behind)), self._rolled_in),
            (by_shots, self._more_shots),
            (scored - conceded - by_shots, self._better_finishing),
        ]
        _, largest = max(parts, key=lambda part: part[0])
        return self._faults.never_kicked() or largest()

    def _fouls(self) -> GameReason:
        ahead, behind, voice = self._ahead, self._behind, self._voice
        given = _penalties(ahead)
        return GameReason(
            f"{voice.name(behind.team)} fouled too often",
            f"{part_of(len(given), len(ahead.goals), voice.whose(ahead.team), 'goal')} came from penalties",
            [compared("Penalty goals", ahead.team, len(given), len(_penalties(behind)))],
            given,
        )

    def _rolled_in(self) -> GameReason:
        ahead, goals = self._ahead, _untouched(self._ahead)
        return GameReason(
            f"the ball rolled into {self._voice.whose(self._behind.team)} goal untouched",
            f"no kick came before {part_of(len(goals), len(ahead.goals), self._voice.whose(ahead.team), 'goal')}",
            examples=goals,
        )

    def _even_game(self) -> GameReason | None:
        ahead, behind = self._ahead, self._behind
        if len(ahead.goals) - len(behind.goals) > 1 or _shot_more(ahead, behind) or _shot_more(behind, ahead):
            return None
        goal = ahead.goals[-1]
        if goal.own or goal.kick is None or goal.kick.rod is None:
            scored = "it came"
        else:
            scored = f"{self._voice.rod(goal.kick.rod)} scored it"
        return GameReason(
            "one goal decided an even game", f"{scored} at {self._clock.text(goal.time)}", examples=[goal]
        )

    def _more_shots(self) -> GameReason | None:
        ahead, behind, voice = self._ahead, self._behind, self._voice
        if not self._to_winner and (fault := self._faults.in_making_chances()):
            return fault
        rod, count = commonest(shot.rod for shot in ahead.shots)
        evidence = f"{counted(len(ahead.shots), 'shot')} to {len(behind.shots) or 'none'}"
        if 2 * count > len(ahead.shots) > 2:
            evidence += f", {'all' if count == len(ahead.shots) else 'most'} of them from {voice.rod(rod)}"
        claim = f"{voice.name(ahead.team)} shot {'far ' if _shot_more(ahead, behind) else ''}more often"
        return self._even_game() or GameReason(claim, evidence, examples=ahead.shot_goals[:1])

    def _better_finishing(self) -> GameReason | None:
        ahead, behind, voice, faults = self._ahead, self._behind, self._voice, self._faults
        if not self._to_winner and (fault := faults.kicked_the_air()):
            return fault
        if even := self._even_game():
            return even
        scored_freely = let_more_in(behind, ahead)
        if not self._to_winner:
            return (None if scored_freely else faults.missed_shots()) or faults.let_shots_in()
        if not scored_freely and (kept_out := _stopped_shots(ahead, behind, voice) or faults.missed_shots()):
            return kept_out
        went_in, theirs = (
            part_of(len(side.shot_goals), len(side.shots), voice.whose(side.team), "shot") for side in (ahead, behind)
        )
        return GameReason(
            f"{voice.name(ahead.team)} finished better",
            f"{went_in} went in, against {theirs}",
            [compared("Shots that went in", ahead.team, len(ahead.shot_goals), len(behind.shot_goals))],
            ahead.shot_goals[:1],
        )


def why_level(side: PlayRecord, rival: PlayRecord, voice: Voice) -> GameReason:
    """The reason is the side's own fault, if it has one that kept it from winning."""
    faults = Faults(side, rival, voice)
    if fault := faults.never_kicked():
        return fault
    if _shot_more(side, rival) and (fault := faults.missed_shots()):
        return fault
    if _shot_more(rival, side):
        held = faults.in_making_chances() or _stopped_shots(side, rival, voice)
        if held := held or Faults(rival, side, voice).missed_shots():
            return held
    if not side.shots and not rival.shots:
        return faults.in_making_chances() or GameReason("neither side had a shot", "")
    own, other = (
        f"{voice.name(one.team)} had {counted(len(one.shots), 'shot') if one.shots else 'no shot'}"
        for one in (side, rival)
    )
    return GameReason("little separated the sides", f"{own} and {other}")
