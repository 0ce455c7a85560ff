"""What is played on the Play screen, and what each of the person's requests leads to."""

import math
import secrets
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

from fuzbai_app.controllers.context import SharedModels
from fuzbai_app.controllers.launch import Launch
from fuzbai_app.controllers.play.activity import Activity, Guidance, Setting
from fuzbai_app.controllers.play.between_rallies import BetweenRallies
from fuzbai_app.controllers.play.cards import Choice, Offer, Prompt, paused_by_person
from fuzbai_app.controllers.play.drill import DrillRound, DrillScores
from fuzbai_app.controllers.play.game import GameActivity
from fuzbai_app.controllers.play.key_hints import KeyHint, KeyHints
from fuzbai_app.controllers.play.ladder_game import LadderGame
from fuzbai_app.controllers.play.lesson import Lesson
from fuzbai_app.controllers.play.lineup import Lineup
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.renaming import offer_to_move_results
from fuzbai_app.controllers.settings import PLACEHOLDER_NAMES
from fuzbai_app.controllers.tables import lasting_source, offered_name
from fuzbai_app.controllers.viewpoint import Viewpoint
from fuzbai_app.core.config.table_file import load_table
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.manager import Curtain
from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.play.hosting.messages import Called, Do, HandInput, Pause, Renewed, Report, Speed
from fuzbai_app.play.matches.setup import Setup, check_playable
from fuzbai_app.play.seats.ladder import LADDER, Rung
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.play.seats.person.seat import Input, Press, Scheme
from fuzbai_app.play.seats.person.steering import Grip
from fuzbai_app.present.calls import is_news
from fuzbai_app.present.scene import Scene
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.folders import logs_folder

if TYPE_CHECKING:
    from fuzbai_app.controllers.sharing import ClipJob

_WAYS_OUT = Choice.BACK_TO_REVIEW, Choice.LEAVE_FIXTURE, Choice.DRILLS, Choice.LADDER
_GUARD = 1.0  # s; longer than the time between two kicks of someone who is still playing


class PlayView(Protocol):
    """The Play screen, as its flow sees it."""

    def say(self, text: str, offer: str = "", remedy: Callable[[], object] | None = None) -> None: ...
    def announce(self, title: str, detail: str) -> None: ...
    def list_call(self, called: Called) -> None: ...
    def show_new_game(self, started: bool) -> None: ...
    def show_state(self) -> None: ...
    def show_settings(self, shown: bool = True) -> None: ...
    def save_clip(self, job: "ClipJob") -> None: ...
    def isVisible(self) -> bool: ...


class PlayFlow:
    def __init__(self, models: SharedModels, launch: Launch, view: PlayView, viewpoint: Viewpoint) -> None:
        """Call `new_game` once the view is ready."""
        self.models, self._settings, self._shell = models, models.settings, models.shell
        self._view, self._viewpoint = view, viewpoint
        self._seed = secrets.randbelow(10**6) if launch.seed is None else launch.seed
        self.lineup = Lineup(models.settings, launch)
        self._load_table(launch.table or models.settings.table)
        self.quick_game = GameActivity(models.profiles)
        self.activity: Activity = self.quick_game
        self.session = Session(self._chosen_setup(), launch.ports)
        self.between = BetweenRallies(self.session)
        self.hints = KeyHints(models.settings, self.session)
        self._saved_goal: Event | None = None
        self._shown_mode = PlayMode.WAITING
        self._guarded_until = 0.0
        self._count = 0
        self._params_table = models.tuning.params.own_table
        models.tuning.on_change.append(self._tuned)

    # What the screen shows

    @property
    def mode(self) -> PlayMode:
        """A serve, and the last goal's replay, count as play."""
        return PlayMode.PLAYING if self.session.running or self.between.show else self.session.board.mode

    @property
    def in_progress(self) -> bool:
        return self.session.running or self.session.board.mode is PlayMode.PAUSED

    @property
    def guarded(self) -> bool:
        """A person's game has just stopped by itself, so their keys and clicks may still be meant for the table."""
        return time.perf_counter() < self._guarded_until

    @property
    def count(self) -> int:
        return self.between.count if self.activity.celebrates else 0

    def scene(self) -> Scene:
        scene = self.between.scene() if self.activity.celebrates else self.session.scene()
        return replace(scene, ribbons=[*scene.ribbons, *self.activity.marks(self.session)])

    def guidance(self) -> Guidance:
        if show := self.between.show:
            return Guidance("Replay. Press any key to skip it." if show.replayed and not show.cheering else "")
        return self.activity.guidance(self.session) if self.session.running else Guidance()

    def key_hint(self, team: Team) -> KeyHint | None:
        if not self.session.running or self.between.show or team not in self.session.people:
            return None
        if action := self.activity.key_to_show(self.session):
            return KeyHint(action)
        return self.hints.hint(team) if isinstance(self.activity, GameActivity) else None

    def card(self) -> Prompt | None:
        """What covers the table while nothing is played."""
        if self.mode is PlayMode.PLAYING:
            return None
        card = self.activity.card(self.session)
        first_start = self.mode is PlayMode.WAITING and bool(self.session.people) and not self._settings.seen_controls
        if first_start and self.activity is self.quick_game:
            card.offers.append(("New here? Take the 3-minute lesson", self.lesson()))
            card = card._replace(shows_controls=True)
        return card._replace(offers=[*card.offers, *self._usual_offers()])

    def _usual_offers(self) -> list[Offer]:
        settings, home = ("Settings", Choice.SETTINGS), ("Home", Choice.HOME)
        if self.mode is PlayMode.PAUSED:
            return [settings, home]
        if self.activity is self.quick_game:
            return [("Opponent and settings", Choice.SETTINGS), home]
        adjustable = self.mode is PlayMode.WAITING and bool(self.activity.open_settings)
        offered = (settings, adjustable), (home, isinstance(self.activity, GameActivity))
        return [offer for offer, applies in offered if applies]

    @property
    def goal_to_save(self) -> Event | None:
        """The one that is being replayed, until it has been saved."""
        show = self.between.show
        replayed = show.goal if show and show.replayed and not show.cheering else None
        return None if replayed is self._saved_goal else replayed

    # Going from one game to the next

    def unless_kept(self, then: Callable[[], object], verb: str = "Abandon it") -> None:
        """Do something that would end the game in progress, after asking."""
        if self.in_progress and self.activity.worth_keeping:
            self.pause_for("You were asked whether to keep this game")
            self._shell.ask("Your game is not finished. Do you want to abandon it?", verb, "Keep the game", then)
        else:
            then()

    def play(self, activity: Activity, start: bool = False) -> None:
        """In place of the ordinary game, until the person leaves it."""
        self.unless_kept(partial(self._change_to, activity, start))

    def practise(self, drill: str) -> None:
        scores = DrillScores(self._settings, self.models.profiles)
        self.play(DrillRound(scores.next_level(drill, self.lineup.table), scores))

    def lesson(self, step: int = 0) -> Lesson:
        return Lesson(self._settings, self.models.bindings, self._viewpoint, self._shell.has_gamepad, step)

    def ladder_game(self, rung: Rung) -> LadderGame:
        return LadderGame(rung, self._settings, self.models.profiles)

    def go_back(self) -> None:
        """Leave a game that has not begun or is over, for wherever it was chosen."""
        if card := self.card():
            self.choose(next((choice for _, choice in card.offers if choice in _WAYS_OUT), Choice.HOME))

    def end_game(self) -> None:
        self._change_to(self.quick_game)

    def back_to_games(self) -> None:
        """Leave a drill or the like, unless it is being played. A competition's game waits for its start, too."""
        awaited = self.mode is PlayMode.WAITING and not self.activity.repeatable
        if self.activity is not self.quick_game and not self.in_progress and not awaited:
            self.end_game()

    def restart(self) -> None:
        finished = self.session.board.mode is PlayMode.FINISHED
        following = self.activity.next_up(self.session) if finished else None
        if isinstance(following, Choice):
            self.choose(following)
        else:
            self.activity = following or self.activity
            self.new_game(start=True)

    def choose(self, choice: Choice | Activity) -> None:
        """One of the card's offers."""
        match choice:
            case Activity():
                self._change_to(choice)
            case Choice.START:
                self.restart()
            case Choice.RESUME:
                self.session.send(Do.RESUME)
            case Choice.END if self.activity is self.quick_game:
                self.end_game()
            case Choice.END:
                self.end_game()
                self._shell.go_home()
            case Choice.HOME:
                self._shell.go_home()
            case Choice.LADDER:
                self._shell.show_ladder()
            case Choice.SETTINGS:
                self._view.show_settings()
            case Choice.LEAVE_FIXTURE:
                self.end_game()
                self._shell.show_competition()
            case Choice.BACK_TO_REVIEW:
                self.end_game()
                self._shell.back_to_review()
            case Choice.DRILLS:
                self.end_game()
                self._shell.show_drills()
            case Choice.LEVEL:
                if level := self.quick_game.offered_level(self.session):
                    self.choose_player(self.session.people[0].opponent, level.key)
                self.restart()
            case Choice.FIRST_GAME:
                self._change_to(self.ladder_game(LADDER[0]), start=True)
            case Choice.REVIEW if self.session.log:
                self._shell.open_logs([self.session.log])
            case Choice.PROGRESS:
                self._shell.show_player(self.session.setup.seats[self.session.people[0]].label)

    def _change_to(self, activity: Activity, start: bool = False) -> None:
        self.activity = activity
        for team, player in zip(Team, activity.players or self._settings.players, strict=True):
            self.lineup.seat(team, player)
        self.new_game(start)

    def _chosen_setup(self) -> Setup:
        lineup, params = self.lineup, self.models.tuning.params
        folder = self.models.logs or (logs_folder() if self._settings.record else None)
        return Setup(lineup.seats(), lineup.rules, params, self._seed, folder, table=lineup.table)

    def new_game(self, start: bool = False) -> None:
        activity, session = self.activity, self.session
        self.between.end()
        session.send(Speed(self._settings.speed if Setting.SPEED in activity.open_settings else 1.0))
        session.new_game(activity.setup(self._chosen_setup()), start, activity.relay())
        self._shown_mode, self._guarded_until = self.mode, 0.0
        if start:
            self._seed += 1
            self._settings.seen_controls |= bool(session.people)
        self._shell.save_settings()
        self._view.show_new_game(start)
        self._view.show_state()

    # The settings

    def choose_player(self, team: Team, player: str) -> None:
        """Only a choice for the ordinary game is remembered."""

        def seat() -> None:
            if Setting.PLAYERS not in self.activity.open_settings:
                self.end_game()
            self.lineup.seat(team, player)
            if self.activity is self.quick_game:
                self._settings.players = self.lineup.players
            self.new_game()

        self.unless_kept(seat)

    def choose_name(self, team: Team, name: str) -> None:
        settings, old = self._settings, self._settings.name(team)
        if name == settings.names[team] or self.in_progress:
            return
        settings.names = (settings.names[0], name) if team else (name, settings.names[1])
        self.new_game()
        if old in PLACEHOLDER_NAMES and settings.name(team) not in PLACEHOLDER_NAMES:
            offer_to_move_results(self.models, old, name, self._view.say)

    def follow_names(self) -> None:
        """A name, or its results, changed elsewhere."""
        if self.mode is PlayMode.WAITING:
            self.new_game()
        else:
            self._view.show_state()

    def choose_rules(self, rules: Rules) -> None:
        self.lineup.rules = rules
        self._settings.goals, self._settings.seconds = rules.goals, rules.seconds
        self.new_game()

    def choose_golden_goal(self, wanted: bool) -> None:
        if self.activity is self.quick_game:
            self._settings.quick_golden_goal = wanted
            self.lineup.rules = replace(self.lineup.rules, golden_goal=wanted)
        else:
            self._settings.golden_goal = wanted
        self.new_game()

    def choose_controls(self, scheme: Scheme, assist: Assist) -> None:
        self._settings.scheme, self._settings.assist = scheme, assist
        self.new_game()

    def choose_speed(self, share: float) -> None:
        self._settings.speed = share
        self.session.send(Speed(share))
        self._view.show_state()  # another level may now be the even game

    def choose_ports(self, ports: Ports) -> None:
        self.session.ports = ports
        self.new_game()

    def choose_table(self, source: str) -> None:
        self._load_table(source)
        self.new_game()

    def prefer_table(self, table: Table, reason: str = "The logs are from") -> None:
        """Change to the table that some logs or parameters were made on, unless that would end a game."""
        if self.session.setup.table.same_as(table):
            return
        other = f"{reason} another table, {table.name}."
        if not table.has_rods:
            self._view.say(f"{other} Its rods are unknown, so you play on {self.session.setup.table.name}.")
        elif Setting.TABLE not in self.activity.open_settings or self.in_progress:
            self._view.say(f"{other} End this game to change tables.")
        else:
            try:
                self.choose_table(offered_name(table))
            except FuzbaiError as error:
                self._view.say(f"{other} It could not be added to your tables. {error}")

    def _load_table(self, source: str) -> None:
        try:
            check_playable(table := load_table(source))
        except FuzbaiError as error:
            self._view.say(f"You are on {self.lineup.table.name}, since your table can't be used. {error}")
        else:
            self.lineup.table = table
            self.lineup.table_source = self._settings.table = lasting_source(source)

    def _tuned(self) -> None:
        if Setting.PARAMETERS in self.activity.open_settings:
            self.session.tune(self.models.tuning.params)
        before, self._params_table = self._params_table, self.models.tuning.params.own_table
        if self._params_table and self._params_table != before:
            self.prefer_table(self._params_table, "The parameters were made for")

    # Clips

    def save_goal(self) -> None:
        from fuzbai_app.controllers import sharing  # here, so that the window opens without the analysis

        if goal := self.goal_to_save:
            self._saved_goal = goal
            self._view.save_clip(sharing.goal_clip(self.session.as_log(), goal, self._settings.upright_clips))

    def save_highlights(self) -> None:
        from fuzbai_app.controllers import sharing

        self._view.save_clip(sharing.highlights_clip(self.session.as_log(), self._settings.upright_clips))

    # Keys, buttons and the table's news

    def toggle(self) -> None:
        """Start, pause, resume or play again: whichever comes next."""
        if self.session.running:
            self.press_pause()
        elif not self.guarded:  # or the press was meant to pause
            self.press_start()

    def press_start(self) -> None:
        if self.between.replaying:
            self.between.skip()
        elif self.session.board.mode is PlayMode.PAUSED:
            self.session.send(Do.RESUME)
        elif not self.session.running:
            card = self.card()
            self.choose(card.offers[0][1] if card else Choice.START)

    def press_pause(self) -> bool:
        """Whether the press had a use here."""
        if self.session.running:
            self.session.send(Pause())
        elif self.between.replaying or self.session.board.mode is PlayMode.PAUSED:
            self.toggle()
        else:
            return self.guarded
        return True

    def pause_for(self, reason: str) -> None:
        """A game between agents goes on."""
        if self.session.people:
            self.session.send(Pause(reason))

    def serve_again(self) -> None:
        if self.session.setup.rules.ends:
            self._view.announce("Only in free play", "In a game, the referee serves")
        else:
            self.session.send(Do.SERVE)

    def cross_curtain(self) -> None:
        self.session.send(Curtain(blocked=not self.session.curtain))

    def send_input(self, team: Team, news: Input) -> None:
        pressed = isinstance(news.action, Press)
        if pressed and self.guarded:
            self._guarded_until = time.perf_counter() + _GUARD
        self.hints.note(team, news)
        if isinstance(news.action, Grip) and news.action.lift and self.goal_to_save:
            self.save_goal()
        if pressed and self.between.replaying:
            self.between.skip()
        elif not (pressed and self.session.board.mode is PlayMode.PAUSED):
            self.session.send(HandInput(team, news))

    def poll(self) -> list[Report]:
        """Act on the table's news, and return it. Call this for each picture."""
        reports = self.session.poll()
        for report in reports:
            if isinstance(report, Called) and is_news(report.event):
                self._announce(report)
            elif isinstance(report, Renewed):
                if report.anew:
                    self._view.show_new_game(False)
                self._view.show_state()
            elif isinstance(report, Problem):
                has_log = self.session.log and report.fatal
                self._view.say(report.text, "Review its log", partial(self.choose, Choice.REVIEW) if has_log else None)
        self.between.keep_up()
        self.activity.watch(self.session)
        for heard in self.between.heard():
            self._shell.sound(*heard)
        if self.count not in (0, self._count) and self._view.isVisible():
            self._shell.sound("count", 1.0)
        self._count = self.count
        if self.mode is not self._shown_mode:
            stopped = self._shown_mode is PlayMode.PLAYING and bool(self.session.people)
            sudden = stopped and not paused_by_person(self.session)
            self._shown_mode, self._guarded_until = self.mode, math.inf if sudden else 0.0
            self._shell.save_settings()
            self._view.show_state()
            if sudden:  # from now, since summing a game up can take longer than the guard
                self._guarded_until = time.perf_counter() + _GUARD
        return reports

    def _announce(self, called: Called) -> None:
        event, people = called.event, self.session.people
        news = self.activity.announcement(event, self.session)
        if news.listed:
            self._view.list_call(called)
        if news.cheered and self._view.isVisible():
            self._shell.sound("conceded" if people and event.team not in people else "goal", 1.0)
            if self.activity.celebrates:
                self.between.cheer(event)
        if news.title:
            self._view.announce(news.title, news.detail)
        if event.call is Call.FINISH:
            try:
                self.activity.finish(self.session)
            except FuzbaiError as error:
                self._view.say(str(error))
