"""The Play screen."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.controllers.play.activity import Activity, Guidance, Setting
from fuzbai_app.controllers.play.cards import Choice, goal_tags, paused_by_person
from fuzbai_app.controllers.play.coached import trainee_team
from fuzbai_app.controllers.play.drill import DrillRound, DrillScores
from fuzbai_app.controllers.play.game import GameActivity
from fuzbai_app.controllers.play.lesson import Lesson
from fuzbai_app.controllers.play.opponents import seat_name
from fuzbai_app.controllers.play.practice import practice_at
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.controllers.tables import name_of
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.manager import Curtain
from fuzbai_app.network.rest.ports import EVERYWHERE, LOOPBACK
from fuzbai_app.play.drills.catalogue import Drill
from fuzbai_app.play.hosting.messages import Called, Do, HandInput, Hosting, Pause, Renewed, Snapshot, Speed
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.seats.person.seat import Input, Press, Scheme
from fuzbai_app.play.seats.roster import HUMAN
from fuzbai_app.present.calls import is_news
from fuzbai_app.present.drawing.score_strip import ScoreStrip
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.folders import logs_folder
from fuzbai_app.ui.devices.controls import Controls
from fuzbai_app.ui.devices.legend import Legend
from fuzbai_app.ui.devices.sound import impact
from fuzbai_app.ui.screens.play.captions import Captions
from fuzbai_app.ui.screens.play.moments import Moments
from fuzbai_app.ui.screens.play.overlay import Banner, Card, lay_over
from fuzbai_app.ui.screens.play.panel import Panel, key_titles
from fuzbai_app.ui.shell.screen import AppContext, Screen
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import column, row
from fuzbai_app.ui.widgets.notices import Notice
from fuzbai_app.ui.widgets.tuning.panel import TuningPanel

_FRAME_MS = 16


class PlayScreen(Screen):
    view: TableView

    def __init__(self, context: AppContext, launch: Launch) -> None:
        super().__init__()
        self._context = context
        self.sliders: TuningPanel | None = None
        self._seed = secrets.randbelow(10**6) if launch.seed is None else launch.seed
        self._handed: Activity | None = None  # by another screen, in place of what the panel chooses
        self.view, self.strip, self.notice = TableView(), ScoreStrip(), Notice()
        last_length = replace(launch.rules, goals=context.settings.goals, seconds=context.settings.seconds)
        self.panel = Panel(context, last_length if launch.keeps_length else launch.rules, self.view)
        for team, player in zip(Team, launch.players, strict=True):
            if player:
                self.panel.lineup.set_player(team, player)
        self._choose_table(launch.table or context.settings.table)
        self.activity = self.panel.lineup.activity()
        self.session = Session(self.activity.setup(self._chosen_setup()), launch.ports)
        self.panel.remote.network.setChecked(launch.ports.host != LOOPBACK)
        self.panel.remote.host_names.show_names(launch.ports.allowed_hosts)
        self._help = Legend(context.bindings, mouse=True)
        self.captions = Captions(self.view)
        self.moments = Moments(self, self.session, self.captions, lambda name: context.shell.sound(name, 1.0))
        self.card, self.banner = Card(self._help), Banner()
        lay_over(self.view, self.banner, self.card)
        self._row = row(column(self.strip, self.notice, self.view, spacing=0), self.panel, spacing=0)
        self.setLayout(self._row)
        self.controls = Controls(self, self.view, context, self._send_input)
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=_FRAME_MS)
        self._shown: object = None
        self._person_was_playing = False
        self._drawn: object = None
        self._connect()
        self.new_game(start=launch.start)
        if launch.start:  # no card comes first, which would show the rating
            self._show_progress()
        self._timer.start()

    def _connect(self) -> None:
        self._timer.timeout.connect(self.refresh)
        self.view.view_changed.connect(lambda: setattr(self._context.settings, "view", self.view.viewpoint.view))
        self.view.set_view(self._context.settings.view)
        self.panel.main_pressed.connect(self.toggle)
        self.panel.restart_pressed.connect(self.restart)
        self.panel.end_pressed.connect(self.end_game)
        self.panel.lineup.changed.connect(self.new_game)
        self.panel.lineup.tables.refused.connect(self.notice.say)
        self.panel.lineup.speed_changed.connect(lambda share: self.session.send(Speed(share)))
        self.panel.lineup.speed_changed.connect(lambda _: self.show_state(anew=True))  # the even game changes
        self.panel.remote.curtain.clicked.connect(self.cross_curtain)
        self.panel.remote.network.clicked.connect(self._open_ports)
        self.panel.remote.host_names.changed.connect(self._allow_hosts)
        self.panel.remote.host_names.refused.connect(self.notice.say)
        self.panel.parameters.clicked.connect(self.toggle_sliders)
        self._context.tuning.on_change.append(self._tuned)
        self.card.debrief.watch_asked.connect(self.moments.replay)
        self.card.debrief.practice_asked.connect(self.practise)
        self.card.unguarded.connect(self._route_input)
        self.controls.asked.connect(self._asked)
        self.controls.lost.connect(self._person_lost)
        self.controls.pad_plugged.connect(lambda name: self.banner.announce("Gamepad connected", name))

    def shut_down(self) -> None:
        self._timer.stop()
        self.controls.stop()
        self.session.close()
        super().shut_down()

    def set_full_screen(self, full: bool) -> None:
        self.panel.setVisible(not full)

    def _choose_table(self, source: str) -> None:
        try:
            self.panel.lineup.set_table(source)
        except FuzbaiError as error:
            self.notice.say(f"You are on FuzbAI's table, since yours can't be used. {error}")

    def prefer_table(self, table: Table) -> None:
        """Change to it, unless that would end a game or the panel doesn't offer it."""
        if self.session.setup.table.same_as(table):
            return
        if self._handed or not self.panel.lineup.tables.isEnabled():
            self.notice.say(f"The logs are from another table, {table.name}. End this game to change tables.")
        elif name := name_of(table):
            self._choose_table(name)
        else:
            self.notice.say(f"The logs are from another table, {table.name}. To play on it, choose its file as Table.")

    def _chosen_setup(self) -> Setup:
        lineup, context = self.panel.lineup, self._context
        folder = context.logs or (logs_folder() if context.settings.record else None)
        return Setup(
            lineup.seats(), lineup.rules(), context.tuning.params, self._seed, folder, table=lineup.tables.table
        )

    @property
    def names(self) -> tuple[str, str]:
        red, blue = self.session.setup.seats
        return seat_name(red), seat_name(blue)

    def new_game(self, start: bool = False) -> None:
        self.moments.end()
        activity = self.activity = self._handed or self.panel.lineup.activity()
        setup = activity.setup(self._chosen_setup())
        self.session.send(Speed(self._context.settings.speed if Setting.SPEED in activity.open_settings else 1.0))
        self.session.new_game(setup, start, activity.relay())
        if self.sliders and Setting.PARAMETERS not in activity.open_settings:
            self.sliders.hide()
        people = self.session.people
        self.controls.router.seat(people, any(setup.seats[team].scheme is Scheme.TWO_HANDED for team in people))
        self.view.viewpoint.side = people[0] if len(people) == 1 else Team.RED
        self.panel.calls.clear()
        self.banner.hide()
        self._person_was_playing = False
        self.card.drop_guard()
        if start:
            self._seed += 1
            self._context.settings.seen_controls |= bool(people)
            self.view.setFocus()
        self._context.shell.save_settings()
        self.show_state(anew=True)

    def restart(self) -> None:
        finished = self.session.board.mode is PlayMode.FINISHED
        following = self.activity.next_up(self.session) if finished else None
        if finished and not self.activity.repeatable:
            self._leave_fixture()
        elif isinstance(following, Choice):
            self._action(following)()
        else:
            self._handed = following or self._handed
            self.new_game(start=True)

    def play(self, activity: Activity) -> None:
        """In place of what the panel chooses, until the person ends it."""
        self._handed = activity
        self.new_game()
        self.view.setFocus()

    def practise(self, drill: str) -> None:
        scores = DrillScores(self._context.settings, self._context.profiles)
        self.play_drill(scores.next_level(drill, self.panel.lineup.tables.table))

    def play_drill(self, drill: Drill) -> None:
        self.play(DrillRound(drill, DrillScores(self._context.settings, self._context.profiles)))

    def lesson(self, step: int = 0) -> Lesson:
        context = self._context
        return Lesson(context.settings, context.bindings, self.view.viewpoint, self._has_gamepad, step)

    def _has_gamepad(self) -> bool:
        return bool(self._context.gamepads.names())

    def _play_first_game(self) -> None:
        team = trainee_team(self._context.settings)
        self._handed = None
        self.panel.lineup.set_player(team, HUMAN)
        self.panel.lineup.set_player(team.opponent, "level1")
        self.new_game(start=True)

    def _back_to_drills(self) -> None:
        self.end_game()
        self._context.shell.show_drills()

    def end_game(self) -> None:
        self._handed = None
        self.new_game()

    def _leave_fixture(self) -> None:
        self.end_game()
        self._context.shell.show_competition()

    def take_over(self, frame: Frame, log: MatchLog) -> None:
        practice = practice_at(frame, log, self._context.tuning.params)
        self.play(practice)
        self.panel.lineup.set_player(practice.side, HUMAN)
        self.panel.lineup.set_player(practice.side.opponent, practice.opponent)

    def toggle(self) -> None:
        """Start, pause, resume or play again: whichever comes next."""
        if not self._too_late_to_pause():
            self._asked("pause" if self.session.running else "start")

    def _too_late_to_pause(self) -> bool:
        """The game has only just stopped by itself, so a press that would go on was meant to pause it."""
        return self.card.guarded and not paused_by_person(self.session)

    def serve_again(self) -> None:
        if self.session.setup.rules.ends:
            self.banner.announce("Only in free play", "In a game, the referee serves")
        else:
            self.session.send(Do.SERVE)

    def toggle_sliders(self) -> None:
        if self.sliders is None:
            self.sliders = TuningPanel(self._context.tuning, self.notice.say)
            self.sliders.hide()
            self._row.addWidget(self.sliders)
        self.sliders.setVisible(self.sliders.isHidden())

    def _tuned(self) -> None:
        if Setting.PARAMETERS in self.activity.open_settings:
            self.session.tune(self._context.tuning.params)
        self.panel.show_tuning(self._context.tuning.name)

    def cross_curtain(self) -> None:
        self.session.send(Curtain(blocked=not self.session.curtain))

    def _allow_hosts(self) -> None:
        self.session.ports = replace(self.session.ports, allowed_hosts=self.panel.remote.host_names.names)
        self.new_game()

    def _open_ports(self, to_network: bool) -> None:
        self.session.ports = replace(self.session.ports, host=EVERYWHERE if to_network else LOOPBACK)
        self.new_game()

    def _asked(self, what: str) -> None:
        if what == "stop" or (what == "pause" and self._too_late_to_pause()):
            return
        if self.moments.waiting and not (what == "pause" and self.session.running):
            self.moments.skip()
        elif what == "toggle":
            self.toggle()
        elif self.session.board.mode is PlayMode.PAUSED:
            self.session.send(Do.RESUME)
        elif what == "start" and not self.session.running:
            self.restart()
        elif what == "pause" and self.session.running:
            self.session.send(Pause())
        elif what == "pause" and self.window().isFullScreen():
            self.window().showNormal()

    def _person_lost(self, reason: str) -> None:
        if self.session.people:
            self.session.send(Pause(reason))

    def _send_input(self, team: Team, news: Input) -> None:
        if isinstance(news.action, Press) and self.card.guarded:
            self.card.guard()
        if isinstance(news.action, Press) and self.moments.waiting:
            self.moments.skip()
        elif not (isinstance(news.action, Press) and self.session.board.mode is PlayMode.PAUSED):
            self.session.send(HandInput(team, news))

    def refresh(self) -> None:
        """Take in the table's news and draw it."""
        before = self.session.frame
        for report in self.session.poll():
            if isinstance(report, Snapshot):
                if self.isVisible() and (heard := impact(self.session.setup.table, before, report.frame)):
                    self._context.shell.sound(*heard)
                before = report.frame
            elif isinstance(report, Called) and is_news(report.event):
                self._announce(report)
            elif isinstance(report, Hosting):
                self.panel.remote.show_traffic(report)
            elif isinstance(report, Renewed):
                if report.anew:
                    self.panel.calls.clear()
                self.show_state(anew=True)
            elif isinstance(report, Problem):
                lost = self.session.log and report.fatal
                self.notice.say(report.text, "Review its log", self._review if lost else None)
        self.moments.keep_up()
        self.activity.watch(self.session)
        if self.isVisible():
            self.show_state()
            self._draw()

    def _draw(self) -> None:
        scene = self.moments.present(counts_down=self.activity.celebrates)
        scene = replace(scene, ribbons=[*scene.ribbons, *self.activity.marks(self.session)])
        guidance = self.moments.guidance() if self.moments.show else self.activity.guidance(self.session)
        self.captions.guide(guidance if self.card.isHidden() else Guidance())
        self.captions.tag_goals(goal_tags(self.session))
        frame = scene.frame
        places = b"".join(part.tobytes() for part in (frame.ball_position, frame.rod_position, frame.rod_angle))
        look = places, scene.held, scene.table, len(scene.ribbons)
        if self.session.running or self.moments.show or look != self._drawn:  # a still table costs no battery
            self._drawn = look
            self.view.show_scene(scene)

    def _announce(self, called: Called) -> None:
        news = self.activity.announcement(called.event, self.session)
        if news.listed:
            self.panel.calls.add(called, self.names)
        if news.cheered and self.isVisible():
            conceded = self.session.people and called.event.team not in self.session.people
            self._context.shell.sound("conceded" if conceded else "goal", 1.0)
            if self.activity.celebrates:
                self.moments.cheer(called.event)
        if news.title:
            self.banner.announce(news.title, news.detail)
        if called.event.call is Call.FINISH:
            try:
                self.activity.finish(self.session)
            except FuzbaiError as error:
                self.notice.say(str(error))

    def show_state(self, anew: bool = False) -> None:
        session = self.session
        left = Team.RED if self.view.viewpoint.push(1, 0)[0] >= 0 else Team.BLUE
        self.strip.show_board(session.board, self.names, left)
        self.panel.remote.show_curtain(session.curtain)
        state = PlayMode.PLAYING if self._under_way else session.board.mode
        if anew or state != self._shown:
            self._shown = state
            if self._under_way:
                self.card.drop_guard()
            elif self._person_was_playing:
                self.card.guard()
            self._person_was_playing = self._under_way and bool(session.people)
            self._route_input()
            self.panel.show_mode(state, session.setup, self.activity.open_settings, self.activity.again)
            self._present()

    @property
    def _under_way(self) -> bool:
        """The last goal's show belongs to the game."""
        return self.session.running or self.moments.show is not None

    def _show_progress(self) -> None:
        try:
            self.panel.lineup.show_progress()
        except FuzbaiError as error:
            self.notice.say(f"Your games are not being rated. {error}")

    def _route_input(self) -> None:
        """Keys and mouse belong to the table during a game, and after it until the person has stopped playing."""
        playing = self._under_way or self.card.guarded
        self.controls.keyboard.greedy = playing
        self.view.playable = playing and bool(self.session.people)
        self.view.setCursor(Qt.CursorShape.CrossCursor if self.view.playable else Qt.CursorShape.ArrowCursor)

    def _present(self) -> None:
        session, context = self.session, self._context
        found = None if self._under_way else self.activity.card(session, context.bindings.label("start"))
        if found is None:
            self.card.hide()
            return
        first = session.board.mode is PlayMode.WAITING and bool(session.people) and not context.settings.seen_controls
        self._help.refresh(key_titles(session.setup))
        self.banner.hide()
        offers = [(text, self._action(choice)) for text, choice in found.offers]
        if first and not self._handed:
            offers.append(("New here? Take the 3-minute lesson", self._action(self.lesson())))
        with_help = first and not isinstance(self.activity, Lesson)
        self.card.present(found.title, found.detail, offers, with_help, found.debrief)
        self._show_progress()
        context.shell.save_settings()

    def _action(self, choice: Choice | Activity) -> Callable[[], object]:
        if isinstance(choice, Activity):
            return partial(self.play, choice)
        actions: dict[Choice, Callable[[], object]] = {
            Choice.START: self.restart,
            Choice.RESUME: lambda: self.session.send(Do.RESUME),
            Choice.END: self.end_game,
            Choice.LEAVE_FIXTURE: self._leave_fixture,
            Choice.LEVEL: self._play_offered_level,
            Choice.REVIEW: self._review,
            Choice.PROGRESS: lambda: self._context.shell.show_player(self.names[self.session.people[0]]),
            Choice.DRILLS: self._back_to_drills,
            Choice.FIRST_GAME: self._play_first_game,
        }
        return actions[choice]

    def _play_offered_level(self) -> None:
        if isinstance(self.activity, GameActivity) and (level := self.activity.offered_level(self.session)):
            self.panel.lineup.set_player(self.session.people[0].opponent, level.key)
        self.restart()

    def _review(self) -> None:
        if self.session.log:
            self._context.shell.open_logs([self.session.log])
