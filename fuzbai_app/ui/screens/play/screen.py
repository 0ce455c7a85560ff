"""The Play screen. It draws what `PlayFlow` holds, and hands it the person's input."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QApplication

from fuzbai_app.controllers.bindings import InputDevice
from fuzbai_app.controllers.launch import Launch
from fuzbai_app.controllers.play.activity import Setting
from fuzbai_app.controllers.play.cards import Prompt
from fuzbai_app.controllers.play_flow import PlayFlow
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.hosting.messages import Called, Hosting, Snapshot
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.present.drawing.score_strip import ScoreStrip
from fuzbai_app.present.sounds import impact
from fuzbai_app.ui.devices.legend import Legend
from fuzbai_app.ui.screens.base import AppContext, Screen
from fuzbai_app.ui.screens.controls import Controls
from fuzbai_app.ui.screens.play.captions import Captions
from fuzbai_app.ui.screens.play.confetti import Confetti
from fuzbai_app.ui.screens.play.game_card import GameCard
from fuzbai_app.ui.screens.play.overlay import Banner, lay_over
from fuzbai_app.ui.screens.play.panel import Panel
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import button, column, row, timer
from fuzbai_app.ui.widgets.jobs import JobStrip
from fuzbai_app.ui.widgets.keys import physical_key
from fuzbai_app.ui.widgets.menu_parts import big_button
from fuzbai_app.ui.widgets.notices import Notice
from fuzbai_app.ui.widgets.tuning.panel import TuningPanel

if TYPE_CHECKING:
    from fuzbai_app.controllers.sharing import ClipJob

_FRAME_MS = 16
_SAVED_MS = 8000  # for which the place of a saved clip shows


class _ClipNotice(Notice):
    """It goes by itself, since it lies over a game."""

    def __init__(self) -> None:
        super().__init__()
        self._timer = timer(self, _SAVED_MS, self.hide, once=True)

    def saved(self, path: Path) -> None:
        super().saved(path)
        self._timer.start()


class PlayScreen(Screen):
    view: TableView
    rearranged = Signal()  # the settings opened or closed, and the menu bar goes with them

    def __init__(self, context: AppContext, launch: Launch) -> None:
        super().__init__()
        self._context = context
        self.sliders: TuningPanel | None = None
        self.view, self.strip, self.notice = TableView(), ScoreStrip(), Notice()
        self.banner = Banner()
        self.say, self.announce = self.notice.say, self.banner.announce
        self.flow = flow = PlayFlow(context, launch, self, self.view.viewpoint)
        self.session = flow.session
        self.panel, self._legend = Panel(flow, self.view, self.say), Legend(context.bindings)
        self.captions, self.card = Captions(self.view), GameCard(self._legend, flow.choose)
        self._lay_out()
        self.controls = Controls(self, self.view, context, flow.send_input)
        self._timer = timer(self, _FRAME_MS, self.refresh, precise=True)
        self._drawn: object = None
        self._celebrated: object = None
        self._replaying = self._settings_asked = False

        self.view.view_changed.connect(lambda: setattr(context.settings, "view", self.view.viewpoint.view))
        self.view.set_view(context.settings.view)
        self.panel.parameters.clicked.connect(self.toggle_sliders)
        self.panel.done.clicked.connect(lambda: self.show_settings(False))
        self.card.debrief.watch_asked.connect(flow.between.replay)
        self.card.debrief.practice_asked.connect(flow.practise)
        self.card.debrief.highlights_asked.connect(flow.save_highlights)
        self.controls.asked.connect(self._asked)
        self.controls.lost.connect(flow.pause_for)
        self.controls.pad_plugged.connect(partial(self.announce, "Gamepad connected"))
        flow.new_game(start=launch.start)
        self._timer.start()

    def _lay_out(self) -> None:
        """Whatever comes and goes during a game lies over the table, which keeps its size."""
        self.clip_notice = _ClipNotice()
        self.jobs = JobStrip(self.clip_notice)
        self.pause, self.save_goal = button("", self.flow.toggle), big_button("", self.flow.save_goal)
        for each in (self.pause, self.save_goal):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Space is for kicking
        self.save_goal.hide()
        self.strip.setLayout(row(None, self.pause, margin=12))
        grid = lay_over(self.view, self.banner, self.card)
        grid.addLayout(column(self.jobs, self.clip_notice, None), 0, 0)
        grid.addWidget(self.save_goal, 0, 0, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        self.confetti = Confetti(self.view)
        self._row = row(column(self.strip, self.notice, self.view, spacing=0), self.panel, spacing=0)
        self.setLayout(self._row)

    def shut_down(self) -> None:
        self._timer.stop()
        self.confetti.stop()
        self.controls.stop()
        self.session.close()
        self.jobs.shut_down()
        super().shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        self.show_state()
        self.view.setFocus()

    def toggle_sliders(self) -> None:
        if self.sliders is None:
            self.sliders = TuningPanel(self._context.tuning, self.say)
            self.sliders.hide()
            self._row.addWidget(self.sliders)
        self.sliders.setVisible(self.sliders.isHidden())

    def show_settings(self, shown: bool = True) -> None:
        self._settings_asked = shown
        self.arrange()
        (self.panel.done if shown else self.view).setFocus()

    def arrange(self) -> None:
        """Whoever runs agents needs the addresses and the calls, so for them the settings stay open."""
        for_agents = bool(self.session.remotes or not self.session.people) and not self.window().isFullScreen()
        self.wants_menu_bar = self._settings_asked or for_agents
        self.panel.setVisible(self.wants_menu_bar)
        self.panel.done.setVisible(self._settings_asked)
        self.rearranged.emit()

    def save_clip(self, job: "ClipJob") -> None:
        self.jobs.save(job.title, job.work, job.path, [])

    # Input

    def _asked(self, what: str) -> None:
        if what == "start":
            self.flow.press_start()
        elif what == "toggle":
            self.flow.toggle()
        elif what == "pause":
            self.go_back()

    def go_back(self) -> bool:
        if self._settings_asked:
            self.show_settings(False)
        elif not self.flow.press_pause():
            self.flow.go_back()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Any key skips a replay. It keeps its usual use, so a key that slides a rod is held when play goes on."""
        pressed = event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and not event.isAutoRepeat()
        if (pressed or event.type() == QEvent.Type.MouseButtonPress) and not self._saves_goal(event):
            self.flow.between.skip()
        return False

    def _saves_goal(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            return (self._context.bindings.binding_of(physical_key(event)) or "").endswith(".lift")
        return isinstance(event, QMouseEvent) and self.window().childAt(event.position().toPoint()) is self.save_goal

    def _route_input(self) -> None:
        """Keys and mouse belong to the table during a game, and after it until the person has stopped playing."""
        self.card.show_guard(self.flow.guarded)
        playing = self.flow.mode is PlayMode.PLAYING or self.card.guarded
        self.controls.keyboard.greedy, self.controls.keyboard.menu_open = playing, not playing
        self.view.playable = playing and bool(self.session.people)
        self.view.setCursor(Qt.CursorShape.CrossCursor if self.view.playable else Qt.CursorShape.ArrowCursor)

    # What the flow says

    def list_call(self, called: Called) -> None:
        self.panel.calls.add(called, self.session.setup.titles)

    def show_new_game(self, started: bool) -> None:
        people = self.session.people
        if self.sliders and Setting.PARAMETERS not in self.flow.activity.open_settings:
            self.sliders.hide()
        self.controls.router.seat(people, self._two_handed, self.flow.activity.controllers)
        self.view.viewpoint.side = people[0] if len(people) == 1 else Team.RED
        self.panel.calls.clear()
        self.banner.hide()
        self.confetti.stop()

    @property
    def _two_handed(self) -> bool:
        return any(self.session.setup.seats[team].scheme is Scheme.TWO_HANDED for team in self.session.people)

    def show_pads(self) -> None:
        self.show_state()

    def show_state(self) -> None:
        prompt, gamepad = self.flow.card(), self._context.shell.has_gamepad()
        self._settings_asked &= prompt is not None
        self._show_board()
        self._route_input()
        self.panel.show_state()
        self.arrange()
        bindings = self._context.bindings
        key = bindings.caps("start", InputDevice.GAMEPAD)[0] if gamepad else bindings.label("pause")
        self.pause.setText(f"Pause ({key})".replace("&", "&&"))
        if prompt:
            self._present(prompt, gamepad)
        elif not self.card.isHidden():
            self.view.setFocusProxy(None)  # type: ignore[arg-type]
            if self.isVisible():
                self.view.setFocus()
            self.card.hide()

    def _present(self, prompt: Prompt, gamepad: bool) -> None:
        focus, paused = QApplication.focusWidget(), self.flow.mode is PlayMode.PAUSED
        is_new = self.card.isHidden() or prompt.title != self.card.prompt.title
        self.banner.hide()
        if prompt.shows_controls:
            self._legend.show_devices(self._devices(gamepad))
        self.card.keys.show_menu_keys(gamepad, "Resume" if paused else "Back")
        self.card.present(prompt)
        self.view.setFocusProxy(self.card.buttons[0])  # so that a click on the table leaves the menu its keys
        if is_new and self.isVisible() and not (focus and self.panel.isAncestorOf(focus)):
            self.view.setFocus()
        if prompt.celebrates and self._celebrated is not self.session.film:
            self._celebrated = self.session.film
            self.confetti.throw()
            self._context.shell.sound("goal", 1.0)

    def _devices(self, gamepad: bool) -> dict[str, InputDevice]:
        """The columns of the legend."""
        if len(self.session.people) > 1:
            return {team.label.title(): self.controls.router.device_of(team) for team in Team}
        left, right = ("Left hand", "Right hand") if self._two_handed else ("Keys", "or")
        columns = {left: InputDevice.KEYS, right: InputDevice.RIGHT_KEYS, "Mouse": InputDevice.MOUSE}
        return columns | ({"Gamepad": InputDevice.GAMEPAD} if gamepad else {})

    # Each picture

    @property
    def _left_team(self) -> Team:
        return Team.RED if self.view.viewpoint.push(1, 0)[0] >= 0 else Team.BLUE

    def _show_board(self) -> None:
        self.strip.show_board(self.session.board, self.flow.activity.score_names(self.session), self._left_team)
        self.panel.remote.show_curtain(self.session.curtain)

    def refresh(self) -> None:
        """Take in the table's news and draw it."""
        before = self.session.frame
        for report in self.flow.poll():
            if isinstance(report, Snapshot):
                if self.isVisible() and (heard := impact(self.session.setup.table, before, report.frame)):
                    self._context.shell.sound(*heard)
                    if self._context.settings.shake:
                        self.view.shake(heard[1])
                before = report.frame
            elif isinstance(report, Hosting):
                self.panel.remote.show_traffic(report)
        if self.card.guarded != self.flow.guarded:
            self._route_input()
        if self._replaying != self.flow.between.replaying:
            self._replaying, window = self.flow.between.replaying, self.window().windowHandle()
            (window.installEventFilter if self._replaying else window.removeEventFilter)(self)
        if self.isVisible():
            self._show_board()
            self._draw()

    def _draw(self) -> None:
        flow, scene, show = self.flow, self.flow.scene(), self.flow.between.show
        if show:
            self.captions.call_out("GOAL!" if show.cheering else "", show.team)
        else:
            self.captions.call_out(str(flow.count or ""))
        self.captions.show_speed(show.caption if show else "")
        self.captions.guide(flow.guidance())
        self.captions.tag_goals(("", "") if scene.camera else flow.activity.goal_tags(self.session))
        self.pause.setVisible(self.session.running and not show)
        self._hint_keys()
        self._offer_to_save()
        look = scene.frame.packed().tobytes(), scene.held, scene.table, scene.score, scene.drives, len(scene.ribbons)
        if flow.mode is PlayMode.PLAYING or look != self._drawn:  # a still table costs no battery
            self._drawn = look
            self.view.show_scene(scene)

    def _hint_keys(self) -> None:
        people, end_on = self.session.people, not self.view.viewpoint.push(0, 1)[1]
        for team in Team:
            cap = None
            if hint := self.flow.key_hint(team):
                cap = self._context.bindings.caps(hint.action, self.controls.router.device_of(team), end_on), hint.words
            self.captions.hint_key(team, cap, 0.5 if len(people) < 2 else 0.25 if team is self._left_team else 0.75)

    def _offer_to_save(self) -> None:
        offered = self.flow.goal_to_save is not None
        if offered and self.save_goal.isHidden():
            devices = map(self.controls.router.device_of, self.session.people)
            keys = " or ".join(key for device in devices for key in self._context.bindings.caps("lift", device))
            self.save_goal.setText(f"Save this goal ({keys})".replace("&", "&&") if keys else "Save this goal")
        self.save_goal.setVisible(offered)
