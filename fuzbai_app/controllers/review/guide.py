"""The guided review: why the game went as it did, then its key moments, and then one thing to practise."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from fuzbai_app.analysis.guide import commentary
from fuzbai_app.analysis.guide.explanation import explain, reviewed_side
from fuzbai_app.analysis.guide.key_moments import Happening, KeyMoment, key_moments
from fuzbai_app.analysis.guide.voice import Voice, sentence_case
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.controllers import sharing
from fuzbai_app.controllers.context import SharedModels
from fuzbai_app.controllers.review.guide_card import GuideCard, GuideOffer, Paragraph
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.controllers.review.second_opinion import SecondOpinion
from fuzbai_app.controllers.review.tries import drill_for, try_at
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.review.guide_marks import GuideMarks, example_marks, goal_marks, moment_marks
from fuzbai_app.present.review.replay import WHITE
from fuzbai_app.present.scene import MARK
from fuzbai_app.runtime.errors import reporting

OPENING = 0  # the first step. The key moments follow, and the thing to practise is the last
SPEED = 0.5  # of real time, at which a moment plays
_LUCK = 0.7  # expected goals by which the loser must have led, for luck to be named
_WHY_NO_ADVICE = "Advice needs a whole game in which most of the play was seen, on a table whose rods are known."


class GuideHost(Protocol):
    """The Review screen, as its guide sees it."""

    def say(self, text: str) -> None: ...
    def leave_page(self) -> None: ...
    def show_details(self) -> None: ...
    def save_clip(self, job: sharing.ClipJob) -> None: ...


class Guide:
    """It guides through one game, from one side.

    The opening needs no engine, and the moments are fixed when the walk begins. What the twin says later only
    fills places that were kept for it.
    """

    def __init__(
        self,
        analysis: Analysis,
        playhead: Playhead,
        opinion: SecondOpinion,
        models: SharedModels,
        host: GuideHost,
        changed: Callable[[], None],
    ) -> None:
        self._analysis, self._log, self._playhead, self._opinion = analysis, analysis.log, playhead, opinion
        self._models, self._host, self._changed = models, host, changed
        self._take_side(reviewed_side(analysis.log))

    def _take_side(self, team: Team) -> None:
        self.explanation = explain(self._analysis, team)
        self._voice, self._team = self.explanation.voice, team
        self.moments = key_moments(self._analysis, self.explanation, None)
        self.step, self._walk_begun = OPENING, False
        self._results: dict[int, str] = {}  # of the latest try at each step

    @property
    def moment(self) -> KeyMoment | None:
        return self.moments[self.step - 1] if OPENING < self.step <= len(self.moments) else None

    # Going from step to step

    def go_to(self, step: int) -> None:
        if step > OPENING and not self._walk_begun:
            self.moments = key_moments(self._analysis, self.explanation, self._opinion.judgement)
            self._walk_begun = True
        self.step = step
        if moment := self.moment:
            self._playhead.set_speed(SPEED)
            self._playhead.play_moment(moment.start, moment.end, moment.time)
            self._changed()
        else:
            self.rest()

    def rest(self) -> None:
        """Stands at the step's moment, or else at the end of the game."""
        self._playhead.play(0)
        self._playhead.seek(self.moment.time if self.moment else self._log.end)
        self._changed()

    def go_back(self) -> bool:
        """Returns whether there was a step to go back to."""
        if self.step == OPENING:
            return False
        self.go_to(self.step - 1)
        return True

    def _watch(self) -> None:
        self._host.show_details()
        self._playhead.play(1)

    def _change_side(self) -> None:
        self._take_side(self._team.opponent)
        self.rest()

    def _try(self, moment: KeyMoment) -> None:
        self.rest()
        cover = self._opinion.of_moment(moment).cover
        with reporting(self._host.say):
            activity = try_at(self._log, self._team, moment, cover, self._models, partial(self._tried, self.step))
            self._models.shell.play_activity(activity)

    def _practise(self) -> None:
        fault = self.explanation.practise
        assert fault is not None
        assert fault.exercise is not None
        times, tried = [example.time for example in fault.examples], partial(self._tried, self.step)
        with reporting(self._host.say):
            self._models.shell.play_activity(
                drill_for(self._log, self._team, fault.exercise, times, self._models, tried)
            )

    def _tried(self, step: int, result: str) -> None:
        self._results[step] = result
        self._changed()

    def _save_moment(self, moment: KeyMoment) -> None:
        caption = commentary.title(moment, self._analysis, Voice(self._log, self._team, by_name=True))
        upright = self._models.settings.upright_clips
        self._host.save_clip(sharing.moment_clip(self._log, moment.start, moment.time, moment.end, caption, upright))

    def _save_highlights(self) -> None:
        self._host.save_clip(sharing.highlights_clip(self._log, self._models.settings.upright_clips))

    # What shows

    def marks(self) -> GuideMarks:
        """A moment's marks appear when it has played and stopped."""
        if moment := self.moment:
            stopped = not self._playhead.direction and self._playhead.time == moment.time
            return moment_marks(self._log, moment, self._better(moment)) if stopped else GuideMarks()
        if self.step > OPENING and (fault := self.explanation.practise):
            return example_marks(self._log, fault.examples)
        return goal_marks(self._log, () if self._log.header.drill else self._analysis.goals)

    def card(self) -> GuideCard:
        if self.step == OPENING:
            return self._opening()
        return self._moment_card(self.moment) if self.moment else self._ending()

    def _better(self, moment: KeyMoment) -> commentary.BetterPlay:
        return commentary.better_play(moment, self._opinion.of_moment(moment), self._voice, self._log)

    def _opening(self) -> GuideCard:
        explanation, voice, offers = self.explanation, self._voice, []
        if self.moments:
            offers.append(GuideOffer("Walk through the key moments", partial(self.go_to, OPENING + 1)))
        elif self._analysis.has_ball:
            offers.append(GuideOffer("Watch it", self._watch))
        offers += [self._way_on(), *self._highlights()]
        if not voice.personal and explanation.has_reason:
            offers.append(GuideOffer("From the other side", self._change_side))
        red, blue = (sentence_case(voice.name(team)) for team in Team)
        note = f"{explanation.seen} {self._luck() if explanation.has_reason else ''}".strip()
        return GuideCard(explanation.result, explanation.sentence, offers, (), explanation.numbers, (red, blue), note)

    def _luck(self) -> str:
        chances, score = self._opinion.chances, self._log.score
        for team in Team:
            if chances and score and score[team] < score[team.opponent]:
                worth = chances.expected_goals()
                if worth[team] >= worth[team.opponent] + _LUCK:
                    return sentence_case(f"{self._voice.name(team)} had the better chances, so luck played a part.")
        return ""

    def _moment_card(self, moment: KeyMoment) -> GuideCard:
        analysis, voice = self._analysis, self._voice
        paragraphs = [Paragraph("What happened", commentary.what_happened(moment, analysis, voice), WHITE)]
        if (better := self._better(moment)).words:
            paragraphs.append(Paragraph(better.heading, better.words, MARK))
        if result := self._results.get(self.step):
            paragraphs.append(Paragraph("Your try", result, boxed=True))
        offers = [GuideOffer("Next", partial(self.go_to, self.step + 1))]
        if self._can_try(moment):
            offers.append(GuideOffer("Try it", partial(self._try, moment)))
        offers += [
            GuideOffer("Watch again", partial(self.go_to, self.step)),
            GuideOffer("Save clip", partial(self._save_moment, moment)),
            GuideOffer("Previous step", self.go_back),
        ]
        return GuideCard(
            f"Key moment {self.step} of {len(self.moments)}",
            commentary.title(moment, analysis, voice),
            offers,
            paragraphs,
            note=self._opinion.waiting_words if moment.happening is not Happening.OTHER_GOAL else "",
        )

    def _can_try(self, moment: KeyMoment) -> bool:
        return self._analysis.attributed and moment.was_played and not self._log.header.drill

    def _ending(self) -> GuideCard:
        fault = self.explanation.practise
        offers = [self._way_on(), *self._highlights(), GuideOffer("Previous step", self.go_back)]
        if fault is None or fault.exercise is None:
            why = "No weakness showed in this game." if self.explanation.has_reason else _WHY_NO_ADVICE
            return GuideCard(
                "The end of the review", "Nothing to practise from this one", offers, [Paragraph("Why", why)]
            )
        paragraphs = [
            Paragraph("Why", sentence_case(f"{fault.claim}: {fault.evidence}.")),
            Paragraph("How", fault.exercise.tip),
        ]
        if result := self._results.get(self.step):
            paragraphs.append(Paragraph("Your drill", result, boxed=True))
            offers.insert(1, GuideOffer("Drill again", self._practise))
        else:
            offers.insert(0, GuideOffer("Start the drill", self._practise))
        return GuideCard("One thing to practise", fault.exercise.title, offers, paragraphs)

    def _highlights(self) -> list[GuideOffer]:
        has_any = (self._analysis.goals or self._analysis.shots) and not self._log.header.drill
        return [GuideOffer("Save highlights", self._save_highlights)] if has_any else []

    def _way_on(self) -> GuideOffer:
        header = self._log.header
        if not (self._voice.personal and header.source == "simulator") or header.drill:
            return GuideOffer("Other games", self._host.leave_page)
        own, other = (len(self.explanation.records[team].goals) for team in (self._team, self._team.opponent))
        return GuideOffer("Next opponent" if own > other else "Play a new game", self._models.shell.next_opponent)
