"""The queue of a video's uncertain moments: one question at a time, each answered with one key and saved at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.uncertain import UncertainMoment, Unsettled, uncertain_moments
from fuzbai_app.controllers.review.corrections import camera_in, with_answer, with_ball
from fuzbai_app.controllers.video.strokes import Stroke, goal_strokes, tracked_strokes
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.video.annotations import Answer, AnswerKind, Click
from fuzbai_app.importing.video.calls import video_of
from fuzbai_app.recording.games import game_at, game_of, games_of
from fuzbai_app.recording.library import save_calls, save_tracking
from fuzbai_app.recording.log import GameSpan, MatchLog
from fuzbai_app.recording.players import participants
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.jobs import Progress
from fuzbai_app.runtime.wording import clock_text, counted, shortened

_LEAD_IN, _LEAD_OUT = 1.5, 0.7  # s of a loop, before and after the moment
_MOST_OF_A_GAP = 2.5  # s that a loop shows
_CONTEXT = 10.0  # s to either side of a new goal, which are analysed to see whether its shot was seen
_SLOW = 0.5  # times real speed, at which a shot can be followed


class OfferedAnswer(NamedTuple):
    key: str
    text: str
    kind: AnswerKind
    team: Team | None = None
    rod: int | None = None


@dataclass(frozen=True)
class QueueQuestion:
    text: str
    detail: str
    choices: tuple[OfferedAnswer, ...]
    loop: tuple[float, float]
    speed: float
    takes_click: bool


@dataclass(frozen=True)
class _QueueState:
    log: MatchLog
    waiting: tuple[UncertainMoment, ...]
    clicks: tuple[Click, ...] = ()
    said: str = ""  # the answer that led here


def to_ask(analysis: Analysis) -> list[UncertainMoment]:
    """Without a video there is nothing to judge by."""
    return [one for one in uncertain_moments(analysis) if one.doubt is not Unsettled.SHOT] if analysis.log.video else []


def moments_to_check(path: Path, number: int, progress: Progress) -> list[UncertainMoment]:
    """Lists those of one game, or with 0 of every game. What may change the score comes first."""
    log, found = load_log(path), []
    games = [game_of(log, number)] if number else games_of(log)
    for done, game in enumerate(games):
        progress(done / len(games))
        found += to_ask(Analysis(game))
    return sorted(found, key=lambda moment: (moment.doubt, moment.time))


class CheckQueue:
    """If an answer can't be saved, it is refused and the question stays."""

    def __init__(self, path: Path, moments: Sequence[UncertainMoment]) -> None:
        self._path, self._states = path, [_QueueState(load_log(path), tuple(moments))]

    @property
    def log(self) -> MatchLog:
        return self._states[-1].log

    @property
    def clicks(self) -> tuple[Click, ...]:
        """The ball is to be tracked on from these, once the queue is closed."""
        return self._states[-1].clicks

    @property
    def said(self) -> str:
        return self._states[-1].said

    @property
    def changed(self) -> bool:
        return self.log is not self._states[0].log

    @property
    def can_undo(self) -> bool:
        return len(self._states) > 1

    @property
    def status(self) -> str:
        waiting, done = self._states[-1].waiting, len(self._states) - 1
        if not waiting:
            return f"You went through {counted(done, 'moment')}." if done else ""
        of_goals = sum(moment.doubt is not Unsettled.BALL for moment in waiting)
        left = f"{of_goals} left about goals." if of_goals else "None of the rest is about a goal."
        return f"Question {done + 1} of {done + len(waiting)}. {left}"

    @property
    def question(self) -> QueueQuestion | None:
        if not (waiting := self._states[-1].waiting):
            return None
        moment, game = waiting[0], game_at(self.log, waiting[0].time)
        score = "{} : {}".format(*game.score_between(game.start, moment.time - 1e-6) or (0, 0))
        where = f"Game {game.game_number}, at" if game.game_number else "At"
        detail = f"{where} {clock_text(moment.time)} and a score of {score}. {moment.reason}"
        end = min(moment.end, moment.time + _MOST_OF_A_GAP) + _LEAD_OUT
        loop = max(self.log.start, moment.time - _LEAD_IN), min(self.log.end, end)
        speed = _SLOW if moment.doubt is Unsettled.SCORER else 1.0
        text, choices = _ASKERS[moment.doubt](game, moment)
        return QueueQuestion(text, detail, choices, loop, speed, takes_click=moment.doubt is Unsettled.BALL)

    def strokes(self, frame: int) -> list[Stroke]:
        """The goals are marked, since the figures on a real table may be neither red nor blue."""
        camera = camera_in(self.log, frame)
        return [*(goal_strokes(camera) if camera else ()), *tracked_strokes(self.log, frame)]

    def choose(self, choice: OfferedAnswer) -> None:
        moment, *rest = self._states[-1].waiting
        answer = Answer(*self._frames_of(moment), choice.kind, choice.team, choice.rod)
        log = with_answer(self.log, answer)
        save_calls(self._path, log)
        if moment.doubt is not Unsettled.BALL and choice.kind is not AnswerKind.UNSURE:
            # The answer decides whether there is a scorer to ask about, and of which side.
            rest = [*_scorer_doubts(log, moment), *(one for one in rest if one.time != moment.time)]
        self._states.append(_QueueState(log, tuple(rest), self.clicks, choice.text))

    def place_ball(self, click: Click) -> None:
        moment, *rest = self._states[-1].waiting
        log = with_answer(with_ball(self.log, click), Answer(*self._frames_of(moment), AnswerKind.UNSURE))
        save_tracking(self._path, log)
        self._states.append(_QueueState(log, tuple(rest), (*self.clicks, click), f"The ball in frame {click.frame}"))

    def skip(self) -> None:
        """The moment is asked about again the next time."""
        if (state := self._states[-1]).waiting:
            self._states.append(replace(state, waiting=state.waiting[1:], said="Skipped"))

    def undo(self) -> None:
        if not self.can_undo:
            return
        before = self._states[-2].log
        if before.frames is not self.log.frames:
            save_tracking(self._path, before)
        elif before is not self.log:
            save_calls(self._path, before)
        self._states.pop()

    def _frames_of(self, moment: UncertainMoment) -> tuple[int, int]:
        video = video_of(self.log)
        return video.index_at(moment.time), video.index_at(moment.end)


_UNSURE = OfferedAnswer("C", "I can't tell", AnswerKind.UNSURE)
_NO_GOAL = OfferedAnswer("N", "No goal", AnswerKind.OUT)


def _side(game: MatchLog, team: Team) -> str:
    name = game.header.titles[team]
    return team.label if name == team.label else f"{team.label} ({shortened(name)})"


def _ask_goal(game: MatchLog, moment: UncertainMoment) -> tuple[str, tuple[OfferedAnswer, ...]]:
    goals = (OfferedAnswer(team.name[0], f"Goal for {_side(game, team)}", AnswerKind.GOAL, team) for team in Team)
    out = _NO_GOAL._replace(text="No goal, and play stopped")
    went_on = OfferedAnswer("P", "No goal, and play went on", AnswerKind.IN_PLAY)
    return "Was this a goal?", (*goals, out, went_on, _UNSURE)


def _ask_scorer(game: MatchLog, moment: UncertainMoment) -> tuple[str, tuple[OfferedAnswer, ...]]:
    assert moment.team is not None
    team, players, choices = moment.team, participants(game.header, game.swaps), []
    for rod in (rod for rod in game.table.rods if rod.team is team):
        name = next(player.name for player in players if player.holds(rod.index, moment.time))
        text = rod.role.label.title() + ("" if name == team.label else f" ({shortened(name)})")
        choices.append(OfferedAnswer(str(rod.role.value), text, AnswerKind.GOAL, team, rod.index))
    choices.sort()
    other = OfferedAnswer(team.opponent.name[0], f"It was {team.opponent.label}'s goal", AnswerKind.GOAL, team.opponent)
    unsure = _UNSURE._replace(text="An own goal, or I can't tell")
    return f"Who scored for {_side(game, team)}?", (*choices, other, _NO_GOAL, unsure)


def _ask_ball(game: MatchLog, moment: UncertainMoment) -> tuple[str, tuple[OfferedAnswer, ...]]:
    hidden = OfferedAnswer("P", "Hidden, and play went on", AnswerKind.IN_PLAY)
    return "Where is the ball?", (hidden, _NO_GOAL._replace(text="Not in play"), _UNSURE)


_ASKERS = {Unsettled.GOAL: _ask_goal, Unsettled.SCORER: _ask_scorer, Unsettled.BALL: _ask_ball}


def _scorer_doubts(log: MatchLog, moment: UncertainMoment) -> list[UncertainMoment]:
    around = game_of(replace(log, games=(GameSpan(moment.time - _CONTEXT, moment.end + _CONTEXT),)), 1)
    doubts = (one for one in to_ask(Analysis(around)) if one.doubt is Unsettled.SCORER)
    return [one for one in doubts if moment.time - 1e-6 <= one.time <= moment.end + 1e-6]
