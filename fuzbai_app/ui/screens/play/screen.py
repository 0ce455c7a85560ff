"""The Play screen. It draws what `PlayFlow` holds, and hands it the person's input."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.controllers.play.activity import Setting
from fuzbai_app.controllers.play.cards import goal_tags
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
from fuzbai_app.ui.screens.play.overlay import Banner, Card, lay_over
from fuzbai_app.ui.screens.play.panel import Panel, key_titles
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import column, row, timer
from fuzbai_app.ui.widgets.notices import Notice
from fuzbai_app.ui.widgets.tuning.panel import TuningPanel

_FRAME_MS = 16


class PlayScreen(Screen):
    view: TableView

    def __init__(self, context: AppContext, launch: Launch) -> None:
        super().__init__()
        self._context = context
        self.sliders: TuningPanel | None = None
        self.view, self.strip, self.notice = TableView(), ScoreStrip(), Notice()
        self.banner = Banner()
        self.say, self.announce = self.notice.say, self.banner.announce
        self.flow = flow = PlayFlow(context, launch, self, self.view.viewpoint)
        self.session = flow.session
        self.panel = Panel(flow, self.view, self.say)
        self._legend = Legend(context.bindings, mouse=True)
        self.captions, self.card = Captions(self.view), Card(self._legend)
        lay_over(self.view, self.banner, self.card)
        self._row = row(column(self.strip, self.notice, self.view, spacing=0), self.panel, spacing=0)
        self.setLayout(self._row)
        self.controls = Controls(self, self.view, context, flow.send_input)
        self._timer = timer(self, _FRAME_MS, self.refresh, precise=True)
        self._drawn: object = None
        self._replaying = False

        self.view.view_changed.connect(lambda: setattr(context.settings, "view", self.view.viewpoint.view))
        self.view.set_view(context.settings.view)
        self.panel.parameters.clicked.connect(self.toggle_sliders)
        self.card.debrief.watch_asked.connect(flow.between.replay)
        self.card.debrief.practice_asked.connect(flow.practise)
        self.controls.asked.connect(self._asked)
        self.controls.lost.connect(flow.pause_for)
        self.controls.pad_plugged.connect(partial(self.announce, "Gamepad connected"))
        flow.new_game(start=launch.start)
        self._timer.start()

    def shut_down(self) -> None:
        self._timer.stop()
        self.controls.stop()
        self.session.close()
        super().shut_down()

    def toggle_sliders(self) -> None:
        if self.sliders is None:
            self.sliders = TuningPanel(self._context.tuning, self.say)
            self.sliders.hide()
            self._row.addWidget(self.sliders)
        self.sliders.setVisible(self.sliders.isHidden())

    def _asked(self, what: str) -> None:
        if what == "start":
            self.flow.press_start()
        elif what == "toggle":
            self.flow.toggle()
        elif what == "pause" and not self.flow.press_pause() and self.window().isFullScreen():
            self.window().showNormal()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Any key skips a replay. It keeps its usual use, so a key that slides a rod is held when play goes on."""
        pressed = event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and not event.isAutoRepeat()
        if pressed or event.type() == QEvent.Type.MouseButtonPress:
            self.flow.between.skip()
        return False

    def list_call(self, called: Called) -> None:
        self.panel.calls.add(called, self.session.setup.titles)

    def show_new_game(self, started: bool) -> None:
        people, seats = self.session.people, self.session.setup.seats
        if self.sliders and Setting.PARAMETERS not in self.flow.activity.open_settings:
            self.sliders.hide()
        self.controls.router.seat(people, any(seats[team].scheme is Scheme.TWO_HANDED for team in people))
        self.view.viewpoint.side = people[0] if len(people) == 1 else Team.RED
        self.panel.calls.clear()
        self.banner.hide()
        if started:
            self.view.setFocus()

    def show_state(self) -> None:
        self._show_board()
        self._route_input()
        self.panel.show_state()
        if (card := self.flow.card()) is None:
            self.card.hide()
            return
        self._legend.refresh(key_titles(self.session.setup))
        self.banner.hide()
        offers = [(text, partial(self.flow.choose, choice)) for text, choice in card.offers]
        self.card.present(card.title, card.detail, offers, card.shows_controls, card.debrief)

    def _show_board(self) -> None:
        left = Team.RED if self.view.viewpoint.push(1, 0)[0] >= 0 else Team.BLUE
        self.strip.show_board(self.session.board, self.session.setup.titles, left)
        self.panel.remote.show_curtain(self.session.curtain)

    def _route_input(self) -> None:
        """Keys and mouse belong to the table during a game, and after it until the person has stopped playing."""
        self.card.show_guard(self.flow.guarded)
        playing = self.flow.mode is PlayMode.PLAYING or self.card.guarded
        self.controls.keyboard.greedy = playing
        self.view.playable = playing and bool(self.session.people)
        self.view.setCursor(Qt.CursorShape.CrossCursor if self.view.playable else Qt.CursorShape.ArrowCursor)

    def refresh(self) -> None:
        """Take in the table's news and draw it."""
        before = self.session.frame
        for report in self.flow.poll():
            if isinstance(report, Snapshot):
                if self.isVisible() and (heard := impact(self.session.setup.table, before, report.frame)):
                    self._context.shell.sound(*heard)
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
        flow, scene = self.flow, self.flow.scene()
        if show := flow.between.show:
            self.captions.call_out("GOAL!" if show.cheering else "", show.team)
        else:
            self.captions.call_out(str(flow.count or ""))
        self.captions.guide(flow.guidance())
        self.captions.tag_goals(goal_tags(self.session))
        look = scene.frame.packed().tobytes(), scene.held, scene.table, len(scene.ribbons)
        if flow.mode is PlayMode.PLAYING or look != self._drawn:  # a still table costs no battery
            self._drawn = look
            self.view.show_scene(scene)
