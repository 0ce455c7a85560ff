"""What the twin says of the game under review, and of the frame at the cursor."""

from collections.abc import Callable

from fuzbai_app.analysis.chances import judge
from fuzbai_app.analysis.chances.results import Chances, Cover, Judgement, ShotOptions, TurningPoint
from fuzbai_app.analysis.guide.commentary import MomentVerdict
from fuzbai_app.analysis.guide.key_moments import KeyMoment
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.possession import NOBODY
from fuzbai_app.controllers.review.chance_worker import WORKING, ChanceWorker
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.present.review.highlights import goal_highlight
from fuzbai_app.present.review.replay import advice_in_words, verdict_at

_BEFORE_KICK = 0.001  # s, so that the frame is the last in which the ball lay there
_HOW = "Pause while a rod has the ball to see its open lanes to the goal. The best one is wide and yellow."


class SecondOpinion:
    def __init__(
        self, playhead: Playhead, twin: ChanceWorker, judged: Callable[[], None], answered: Callable[[], None]
    ) -> None:
        """`judged` is called when the game's judgement comes, and `answered` when a frame's lanes do."""
        self._playhead, self._twin, self._judged, self._answered = playhead, twin, judged, answered
        self._analysis: Analysis | None = None
        self.judgement: Judgement | None = None
        self._chances: Chances | None = None  # until the judgement comes
        self._row: int | None = None  # whose lanes were last asked for
        self._options: ShotOptions | None = None

    @property
    def chances(self) -> Chances | None:
        return self.judgement.chances if self.judgement else self._chances

    @property
    def has_lanes(self) -> bool:
        analysis = self._analysis
        return analysis is not None and analysis.attributed and analysis.log.frames.has_slides

    def load(self, analysis: Analysis) -> None:
        self._analysis, self.judgement = analysis, judge.cached_judgement(analysis)
        self._drop_lanes()
        self._chances = None
        self._twin.forget("own chances")
        self._twin.forget("judgement")
        if self.judgement is None and analysis.attributed and analysis.log.address:
            self._twin.judge(analysis.log.address, self._take_chances, self._take_judgement)

    def at_cursor(self) -> tuple[ShotOptions | None, Cover | None]:
        """A goal's and a wasted chance's are known. For another frame, a paused cursor asks the twin."""
        head = self._playhead
        if verdict := verdict_at(self.judgement, head.time):
            self._drop_lanes()
            return verdict.options, verdict.cover
        if head.direction:
            self._drop_lanes()
            return None, None
        return self._lanes_at(head.time), None

    def of_moment(self, moment: KeyMoment) -> MomentVerdict:
        """It holds what the twin has said so far, and asks for the rest."""
        shots = self.chances.shots if self.chances else ()
        chance = next((shot.chance for shot in shots if shot.time == moment.time), None)
        for verdict in self.judgement.verdicts if self.judgement else ():
            if verdict.shot.time == moment.time:
                return MomentVerdict(chance, verdict.options, verdict.cover)
        options = self._lanes_at(moment.time - _BEFORE_KICK) if self.has_lanes and moment.had_the_ball else None
        return MomentVerdict(chance, options if options and options.rod == moment.rod else None)

    @property
    def waiting_words(self) -> str:
        """For a player: what the twin is still doing, or why it failed."""
        if not (self.has_lanes and self._twin.status):
            return ""
        if self._twin.status == WORKING:
            return "The simulator is still playing the shots again, to see what else was possible…"
        return self._twin.status

    def _lanes_at(self, time: float) -> ShotOptions | None:
        """Returns None until the twin has answered."""
        analysis = self._analysis
        if analysis is None or analysis.holders is None or not len(analysis.holders):
            self._drop_lanes()
        elif (row := analysis.log.frames.index_at(time)) != self._row:
            self._drop_lanes()
            if analysis.holders[row] != NOBODY and analysis.log.address:
                self._row = row
                self._twin.options(analysis.log.address, time, self._take_options)
        return self._options

    def turning_point(self, number: int) -> TurningPoint:
        assert self.judgement is not None
        return self.judgement.turning_points[number]

    def play_turning_point(self, number: int) -> None:
        point = self.turning_point(number)
        self._playhead.play_moment(point.retry_time, point.end, point.time)

    def play_goal(self, number: int) -> None:
        assert self._analysis is not None
        goal = goal_highlight(self._analysis, self.judgement, self._analysis.goals[number])
        self._playhead.play_moment(goal.start, goal.end, goal.kick)

    def words(self, options: ShotOptions | None, cover: Cover | None) -> str:
        waiting = self._row is not None and self._twin.busy
        return advice_in_words(options, cover) or ("Looking for lanes…" if waiting else _HOW)

    def _drop_lanes(self) -> None:
        self._row = self._options = None
        self._twin.forget("options")

    def _take_chances(self, chances: list[Chances | None]) -> None:
        self._chances = chances[0]
        self._judged()

    def _take_judgement(self, judgement: Judgement | None) -> None:
        self.judgement = judgement
        self._judged()

    def _take_options(self, options: ShotOptions | None) -> None:
        self._options = options
        self._answered()
