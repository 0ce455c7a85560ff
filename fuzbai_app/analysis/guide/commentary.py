"""A key moment in a player's words: what happened, and what to do instead."""

from dataclasses import dataclass
from typing import NamedTuple

from fuzbai_app.analysis.advice.rod_events import Possession
from fuzbai_app.analysis.chances.captions import IN_PLACE
from fuzbai_app.analysis.chances.results import Cover, Lane, ShotOptions
from fuzbai_app.analysis.chances.turning_points import GOOD_CHANCE
from fuzbai_app.analysis.guide import faults
from fuzbai_app.analysis.guide.key_moments import Happening, KeyMoment
from fuzbai_app.analysis.guide.voice import Voice, sentence_case
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.shots import Goal, Outcome, Shot
from fuzbai_app.analysis.touches import Touch
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.events import Call
from fuzbai_app.recording.log import MatchLog

_HARD, _SOFT = 4.0, 1.5  # m/s, of a shot
_FEET_UP = 1.0  # rad from upright
_IN_LINE = 0.015  # m from the ball to the nearest figure, along the rod
_A_MOMENT = 1.5  # s
_CLEARLY_BETTER = 0.15  # by which a lane's chance must beat that of the shot that was taken
_TIPS = {
    Happening.CONCEDED: faults.BLOCK_TIP,
    Happening.OWN_GOAL: faults.OWN_GOAL_TIP,
    Happening.MISSED: faults.SHOT_TIP,
    Happening.ESCAPED: faults.BLOCK_TIP,
    Happening.UNPLAYED: faults.KICK_TIP,
    Happening.STUCK: faults.PASS_TIP,
}


@dataclass(frozen=True)
class MomentVerdict:
    """What the twin says of a moment. It is empty until the twin has answered, and where the log has no rods."""

    chance: float | None = None  # of the shot that was taken
    options: ShotOptions | None = None
    cover: Cover | None = None


class BetterPlay(NamedTuple):
    words: str
    label: str = ""  # on the table
    lane: Lane | None = None  # to draw
    cover: Cover | None = None
    slide: bool = False  # whether a rod should have stood elsewhere
    heading: str = "What to do instead"


def title(moment: KeyMoment, analysis: Analysis, voice: Voice) -> str:
    example = moment.example
    if analysis.log.header.drill:
        return "A missed attempt"
    if isinstance(example, Goal):
        goals = [goal.team for goal in analysis.goals if goal.time <= example.time]
        own, other = goals.count(example.team), goals.count(example.team.opponent)
        effect = {1: "took the lead", 0: "drew level"}.get(own - other, "pulled away" if own > other else "hit back")
        return sentence_case(f"{voice.name(example.team)} {effect}")
    deed = {
        Happening.MISSED: "didn't score",
        Happening.ESCAPED: "had a chance",
        Happening.UNPLAYED: "didn't kick",
        Happening.STUCK: "didn't get through",
    }
    return sentence_case(f"{voice.rod(example.rod)} {deed[moment.happening]}")


def what_happened(moment: KeyMoment, analysis: Analysis, voice: Voice) -> str:
    example = moment.example
    if isinstance(example, Goal):
        words = example.event.reason.rstrip(".") if analysis.log.header.drill else _goal(example, voice)
    elif isinstance(example, Shot):
        words = _miss(example, voice)
    else:
        words = _ball(example, voice, analysis.log)
    return f"{sentence_case(words)}."


def _shot(kick: Touch) -> str:
    if not kick.struck:
        return "a rebound"
    if not kick.measured or _SOFT <= kick.speed < _HARD:
        return "a shot"
    return "a soft shot" if kick.speed < _SOFT else "a hard shot"


def _goal(goal: Goal, voice: Voice) -> str:
    kick = goal.kick
    if goal.event.call is Call.PENALTY_GOAL:
        return f"the referee gave a penalty goal for {voice.whose(goal.team.opponent)} fouls"
    if goal.rod is not None and (kick is None or kick.rod != goal.rod):  # the user named the scorer
        return f"it went in from {voice.rod(goal.rod)}. The shot was not seen"
    if not goal.seen:
        return "the ball went in, but the shot was not seen"
    if kick is None:
        return "the ball rolled in, and nobody had touched it"
    if kick.rod is None:
        return f"{_shot(kick)} went in"
    if goal.own:
        verb = "kicked the ball" if kick.struck else "touched the ball last, and it rolled"
        return f"{voice.rod(kick.rod)} {verb} into its own goal"
    deflection = "" if goal.deflected_by is None else f", which went in off {voice.rod(goal.deflected_by)}"
    return f"{voice.rod(kick.rod)} scored with {_shot(kick)}{deflection}"


def _miss(shot: Shot, voice: Voice) -> str:
    taken = f"{voice.rod(shot.rod)} took {_shot(shot.touch)}"
    if shot.stopped_by is None:
        return f"{taken}, and it went wide"
    stopper = voice.rod(shot.stopped_by)
    return f"{taken}, and {stopper} saved it" if shot.outcome is Outcome.SAVED else f"{taken}, and it hit {stopper}"


def _ball(ball: Possession, voice: Voice, log: MatchLog) -> str:
    if ball.kick:
        return f"{voice.rod(ball.rod)} kicked the ball, but it didn't get past the next rod"
    if _feet_up(log, ball.rod, ball.time):
        return f"the ball came to {voice.rod(ball.rod)} while its feet were in the air, and was not kicked forward"
    stay = "a moment" if ball.seconds < _A_MOMENT else f"{ball.seconds:.0f} seconds"
    return f"the ball was within reach of {voice.rod(ball.rod)} for {stay}, and was not kicked forward"


def _odds(chance: float) -> str:
    tenths = round(chance * 10)
    if tenths in (0, 10):
        return "nearly always goes in" if tenths else "hardly ever goes in"
    return f"goes in about {'once' if tenths == 1 else f'{tenths} times'} out of 10"


def _feet_up(log: MatchLog, rod: int, time: float) -> bool:
    return bool(abs(wrap_angle(log.frames.rod_angle[log.frames.index_at(time), rod])) > _FEET_UP)


def better_play(moment: KeyMoment, verdict: MomentVerdict, voice: Voice, log: MatchLog) -> BetterPlay:
    """Where the twin says nothing, it gives the usual advice for such a moment."""
    happening, chance, options = moment.happening, verdict.chance, verdict.options
    usual = _usual_advice(moment, log)
    if happening is Happening.CONCEDED and verdict.cover:
        return _cover(verdict.cover, moment, voice, log)
    if happening is Happening.ESCAPED and chance is not None:
        return BetterPlay(f"Such a shot {_odds(chance)}. {usual.words}")
    good_shot = BetterPlay(f"Such a shot {_odds(chance or 0.0)}.", heading="It was the right shot")
    if happening is Happening.SCORED and chance is not None and chance >= GOOD_CHANCE:
        return good_shot
    if options is None or not moment.had_the_ball:
        return usual
    if (lane := options.best) and lane.chance >= (chance or 0.0) + _CLEARLY_BETTER:
        way = f"Shoot along the yellow line{', off the wall' if lane.bank else ''}."
        if isinstance(moment.example, Possession):
            return BetterPlay(f"{usual.words} The yellow line shows a way that was open.", "Shoot here", lane)
        taken = "" if chance is None else f" The one that was taken {_odds(chance)}."
        return BetterPlay(f"{way} That shot {_odds(lane.chance)}.{taken}", "Shoot here", lane)
    if chance is not None and (chance >= GOOD_CHANCE or happening is Happening.SCORED):
        return good_shot._replace(words=f"No better one was open. {good_shot.words}")
    return BetterPlay(f"No good shot was open. {usual.words}") if happening is Happening.MISSED else usual


def _usual_advice(moment: KeyMoment, log: MatchLog) -> BetterPlay:
    example = moment.example
    if isinstance(example, Possession) and moment.happening is Happening.UNPLAYED:
        if _feet_up(log, example.rod, example.time):
            return BetterPlay("Keep the feet down until the ball is there, and only then kick.", "Feet down here")
        if example.gap < _IN_LINE:
            return BetterPlay("A figure was right behind the ball, so this was the moment to kick.", "Kick now")
    return BetterPlay(_TIPS.get(moment.happening, ""), "Slide a figure here", slide=True)


def _cover(cover: Cover, moment: KeyMoment, voice: Voice, log: MatchLog) -> BetterPlay:
    rod = voice.rod(cover.rod)
    if cover.distance >= IN_PLACE:
        when = "There was time after the kick." if cover.in_time else "The shot was too quick, so be there before it."
        return BetterPlay(f"Slide {rod} to the yellow ring. {when}", "Slide a figure here", cover=cover, slide=True)
    stood = f"{sentence_case(rod)} stood in the ball's way at the kick"
    if _feet_up(log, cover.rod, moment.time + cover.available):
        words = f"{stood}, but had its feet in the air when the ball came. Keep them down."
        return BetterPlay(words, "Feet down here", cover=cover)
    return BetterPlay(f"{stood}, but the ball got past. Stay squarely behind it.", "Stay here", cover=cover)
