"""One sentence on why a game was won or lost, with the numbers behind it. It needs no engine, so it comes at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzbai_app.analysis.guide.faults import Comparison, Faults, GameReason
from fuzbai_app.analysis.guide.play_record import Example, PlayRecord, play_records
from fuzbai_app.analysis.guide.reasons import Lead, why_level
from fuzbai_app.analysis.guide.voice import Voice, sentence_case
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.possession import TEAM_OF_ROD
from fuzbai_app.analysis.shots import Outcome
from fuzbai_app.core.rules.rule_sets import RuleSet
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.wording import counted

_SHORTEST_GAME = 15.0  # s of a recording in which the ball was seen, below which it is only described
_ENOUGH_SEEN = 0.5  # share of the play, likewise
_NEARLY_ALL_SEEN = 0.95  # share of the play, below which the sentence says that it rests on a part
_MOST_NUMBERS = 3
_TOO_LITTLE = "Too little was seen to say why the game went as it did"


@dataclass(frozen=True)
class Explanation:
    voice: Voice
    result: str  # such as "You lost 1–5 to Beginner"
    sentence: str
    numbers: Sequence[Comparison]
    seen: str  # how much of the play the sentence rests on; empty if that is all of it
    examples: Sequence[Example]  # that show what the sentence says
    practise: GameReason | None  # a fault of the side that is spoken to, with its exercise
    records: Sequence[PlayRecord]  # red's and blue's
    has_reason: bool = False  # otherwise the sentence only says what was seen


def reviewed_side(log: MatchLog) -> Team:
    """The only person's, or else the only side that is no built-in agent, or else the side that lost."""
    header = log.header
    if header.drill and not header.human_teams:  # an agent is drilled as red
        return Team.RED
    for sides in (header.human_teams, [team for team in Team if not header.built_in_agent(team)]):
        if len(sides) == 1:
            return sides[0]
    red, blue = log.score or (0, 0)
    return Team.BLUE if blue < red else Team.RED


def explain(analysis: Analysis, team: Team) -> Explanation:
    log, records = analysis.log, play_records(analysis)
    voice, side, rival = Voice(log, team), records[team], records[team.opponent]
    if log.header.drill:
        attempts = len(analysis.goals)
        sentence = f"{voice.name(team)} succeeded in {len(side.goals)} of {counted(attempts, 'attempt')}."
        return Explanation(voice, "A drill", sentence_case(sentence), (), "", rival.goals, None, records)
    result, obstacle = sentence_case(_result(analysis, voice)), _obstacle(analysis)
    reason = None if obstacle else _reason(analysis, side, rival, voice)
    if reason is None:
        sentence = _description(analysis, voice, obstacle or _TOO_LITTLE)
        return Explanation(voice, result, sentence, _seen_numbers(analysis), _seen(analysis), (), None, records)
    return Explanation(
        voice,
        result,
        _sentence(analysis, records, voice),
        [*reason.numbers, *_usual_numbers(analysis, records)][:_MOST_NUMBERS],
        _seen(analysis),
        reason.examples,
        reason if reason.at_fault is team else Faults(side, rival, voice).worst(),
        records,
        has_reason=True,
    )


def _is_short_clip(analysis: Analysis) -> bool:
    sight = analysis.in_sight()
    return analysis.log.header.source != "simulator" and sight.seen + sight.unseen < _SHORTEST_GAME


def _obstacle(analysis: Analysis) -> str:
    """Says why no reason can be given, if none can."""
    log, sight = analysis.log, analysis.in_sight()
    if not analysis.has_ball:
        return "The ball was never seen in play"
    if not analysis.attributed:
        return "the table's rods are unknown, so who kicked it can't be told"
    if log.score is None:
        return "Nobody kept the score, so there is no result to explain"
    if _is_short_clip(analysis):
        return "This recording is too short to judge a game by"
    if log.header.source != "simulator" and (sight.share < _ENOUGH_SEEN or sight.seen < _SHORTEST_GAME):
        return _TOO_LITTLE
    return ""


def _reason(analysis: Analysis, side: PlayRecord, rival: PlayRecord, voice: Voice) -> GameReason | None:
    if len(side.goals) == len(rival.goals):
        return why_level(side, rival, voice)
    behind, ahead = sorted((side, rival), key=lambda record: len(record.goals))
    return Lead(ahead, behind, voice, analysis.log.clock).reason()


def _was_played_out(log: MatchLog) -> bool:
    return not log.abandoned and log.header.rules != RuleSet.FREE


def _lead(log: MatchLog, team: Team) -> int:
    return log.score[team] - log.score[team.opponent] if log.score else 0


def _sentence(analysis: Analysis, records: Sequence[PlayRecord], voice: Voice) -> str:
    log, team = analysis.log, voice.team
    # The sentence opens with the side's name, so the reason is worded again without it.
    reason = _reason(analysis, records[team], records[team.opponent], Voice(log, team, just_named=True))
    assert reason is not None
    name, lead = voice.name(team), _lead(log, team)
    if not analysis.goals and reason.at_fault is team:
        opening = f"{name} didn't score"
    elif not _was_played_out(log):
        opening = f"{voice.was(team)} {'ahead' if lead > 0 else 'behind' if lead else 'level'}"
    elif lead:
        opening = f"{name} {'won' if lead > 0 else 'lost'}"
    else:
        opening = f"{name} didn't win" if reason.at_fault is team else f"{name} drew"
    if analysis.in_sight().share < _NEARLY_ALL_SEEN:
        opening = f"from what was seen, {opening}"
    return sentence_case(f"{opening} because {reason.claim}{': ' if reason.evidence else ''}{reason.evidence}.")


def _description(analysis: Analysis, voice: Voice, obstacle: str) -> str:
    """What was seen, in place of a reason."""
    goals, shots = analysis.goals, analysis.shots
    if not analysis.has_ball:
        return f"{obstacle}, so there is nothing to explain."
    if not analysis.attributed:
        (seconds, _), (most, team) = sorted(zip(_seconds_in_half(analysis), Team, strict=True))
        half = f"{most:.0f} of {counted(round(most + seconds), 'second')} in {voice.whose(team)} half"
        return f"The ball spent {half}, but {obstacle}."
    if len(goals) == 1 and (kick := goals[0].kick) and kick.rod is not None:
        shown = f"{'an own goal off' if goals[0].own else 'a goal by'} {voice.rod(kick.rod)}"
    elif len(goals) == 1:
        unseen = "" if goals[0].seen else ", whose shot was not seen"
        shown = f"a goal for {voice.name(goals[0].team)}{unseen}"
    elif not all(goal.seen for goal in goals):
        return f"{obstacle}: the shot shows in {sum(goal.seen for goal in goals) or 'none'} of the {len(goals)} goals."
    elif goals:
        shown = f"{len(goals)} goals and {counted(len(shots), 'shot')}"
    elif shots:
        sides = ((voice.name(team), sum(shot.team is team for shot in shots)) for team in Team)
        shown = " and ".join(f"{counted(count, 'shot')} by {name}" for name, count in sides if count)
    else:
        return f"{obstacle}, and no shot was seen."
    return f"{obstacle}, but it shows {shown}."


def _result(analysis: Analysis, voice: Voice) -> str:
    log, team, score = analysis.log, voice.team, analysis.log.score
    name, rival, lead = voice.name(team), voice.name(team.opponent), _lead(log, team)
    if score is None:
        return f"{name} against {rival}"
    goals = f"{score[team]}–{score[team.opponent]}"
    if log.abandoned:
        return f"{name} against {rival}, abandoned at {goals}"
    if not _was_played_out(log) or _is_short_clip(analysis):
        return f"{name} against {rival}, {goals}"
    if lead > 0:
        return f"{name} beat {rival} {goals}"
    return f"{name} lost {goals} to {rival}" if lead else f"{name} drew {goals} with {rival}"


def _seconds_in_half(analysis: Analysis) -> tuple[float, float]:
    """Red's half, and then blue's."""
    x, middle = analysis.log.frames.ball_position[:, 0], analysis.log.table.length / 2
    seconds = analysis.seconds * analysis.sight.followed
    return float(seconds[x < middle].sum()), float(seconds[x >= middle].sum())


def _usual_numbers(analysis: Analysis, records: Sequence[PlayRecord]) -> list[Comparison]:
    stats = analysis.statistics()
    assert stats.seconds_by_rod is not None
    return [
        Comparison("Shots", *(str(len(record.shots)) for record in records)),
        Comparison("Shots on target", *(str(len(record.ended(Outcome.GOAL, Outcome.SAVED))) for record in records)),
        Comparison(
            "Seconds with the ball", *(f"{time:.0f}" for time in np.bincount(TEAM_OF_ROD, stats.seconds_by_rod))
        ),
    ]


def _seen_numbers(analysis: Analysis) -> list[Comparison]:
    """For a log that gives no reason."""
    if analysis.has_ball and not analysis.attributed:
        return [Comparison("Seconds with the ball in their half", *(f"{t:.0f}" for t in _seconds_in_half(analysis)))]
    shots = analysis.statistics().shots
    return [Comparison("Shots that were seen", str(shots[0]), str(shots[1]))] if shots and any(shots) else []


def _seen(analysis: Analysis) -> str:
    sight = analysis.in_sight()
    if not sight.unseen or not analysis.has_ball:
        return ""
    whole = sight.seen + sight.unseen
    decimals = 1 if whole < _SHORTEST_GAME or sight.unseen < 1 else 0
    return (
        f"The ball was seen for {sight.seen:.{decimals}f} of the {whole:.{decimals}f} seconds of play. "
        "Nothing is claimed about the rest."
    )
