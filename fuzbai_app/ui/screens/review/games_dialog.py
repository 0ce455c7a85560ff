"""Cutting a recording into games, and naming who plays in each."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QWidget

from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.splitting import find_games
from fuzbai_app.recording.cuts import Cuts
from fuzbai_app.recording.library import save_games
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.runtime.wording import clock_text
from fuzbai_app.ui.widgets.basic import Stretched, button, choose, chooser, framed, label, row, shortcuts
from fuzbai_app.ui.widgets.dialogs import Dialog
from fuzbai_app.ui.widgets.game_strip import GameStrip
from fuzbai_app.ui.widgets.sides_form import SidesForm
from fuzbai_app.ui.widgets.video.log_picture import LogPicture

_HINT = "Click the strip to look at that time, and drag a game's edge to move it. Dots are goals."
_NAMES = "Later games follow these names. Check who is red in each: the picture doesn't show whether they changed ends."
_STEP = 1.0  # s, for an arrow key


class GamesDialog(Dialog):
    """Nothing is saved until the user says so. `file` is the video, if it is at hand."""

    def __init__(self, parent: QWidget, log: MatchLog, file: Path | None, time: float) -> None:
        self._log, self.cuts, self.time = log, Cuts.of(log), time
        self.number = self.cuts.number_at(time) or 1
        self.picture, self.strip, self.sides = LogPicture(lambda _: []), GameStrip(log), SidesForm()
        self.games = chooser((), lambda: self._choose(self.games.currentData()), "Game")
        self.games.setMinimumWidth(190)
        self.fault, self._clock = label(style="warning", wrap=True), label()
        self.goals = QSpinBox(minimum=0, maximum=99, prefix="First to ")
        self.goals.setSpecialValueText("First to any score")
        self.goals.setAccessibleName("Goals that win a game")
        hint, names = (label(text, "muted", wrap=True) for text in (_HINT, _NAMES))
        parts = self.strip, hint, self._time_row(), self._game_row(), self.sides, names, self.fault
        super().__init__(parent, "Games and players", "Save", *([Stretched(self.picture)] if file else []), *parts)
        self.strip.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.strip.sought.connect(self._seek)
        self.strip.dragged.connect(self._drag)
        self.sides.changed.connect(self.fault.clear)
        shortcuts(self, {"Left": lambda: self._seek(self.time - _STEP), "Right": lambda: self._seek(self.time + _STEP)})
        if file:
            self.picture.open_for(log, file)
        self.resize(round(0.8 * parent.window().width()), round(0.94 * parent.window().height()) if file else 0)
        self.strip.setFocus()
        self._show()

    def _time_row(self) -> QWidget:
        self.cut = button("Begin a new game here", lambda: self._change(lambda cuts: cuts.cut(self.time), follow=True))
        self.swaps = [
            button(f"{team.label.title()}'s partners swap here", partial(self._swap, team), "Press again to undo it")
            for team in Team
        ]
        self.find_again = button("Find the games again", self._find, "This replaces the cuts")
        return framed(row(self._clock, self.cut, *self.swaps, None, self.goals, self.find_again))

    def _game_row(self) -> QWidget:
        begins = button("It begins here", lambda: self._drag(self.number, False, self.time))
        ends = button("It ends here", lambda: self._drag(self.number, True, self.time))
        self.join = button("Join it with the next", lambda: self._change(lambda cuts: cuts.joined(self.number)))
        self.drop = button("It was no game", lambda: self._change(lambda cuts: cuts.dropped(self.number)))
        return framed(row(self.games, begins, ends, self.join, self.drop, None))

    def accept(self) -> None:
        with reporting(self.fault.setText):
            assert self._log.path is not None
            cuts = self._named()
            save_games(self._log.path, cuts.games, cuts.swaps)
            super().accept()

    def done(self, result: int) -> None:
        self.picture.release()
        super().done(result)

    def _named(self) -> Cuts:
        """Names are taken when the user leaves the game, so that half a name breaks nothing."""
        game, typed = self.cuts.game(self.number), self.sides.typed()
        return self.cuts if typed == (game.red, game.blue) else self.cuts.named(self.number, *typed)

    def _change(self, change: Callable[[Cuts], Cuts], follow: bool = False) -> None:
        """With `follow`, the game that begins at the cursor is chosen."""
        self.fault.clear()
        with reporting(self.fault.setText):
            self.cuts = change(self._named())
            here = self.cuts.number_at(self.time + 1e-6) if follow else None
            self.number = here or min(self.number, len(self.cuts.games))
            self._show()

    def _choose(self, number: int) -> None:
        self._seek(self.cuts.game(number).start)
        choose(self.games, self.number)

    def _seek(self, time: float) -> None:
        self.time = min(max(time, self._log.start), self._log.end)
        self._change(lambda cuts: cuts, follow=True)

    def _drag(self, number: int, is_end: bool, time: float) -> None:
        def move(cuts: Cuts) -> Cuts:
            moved = cuts.moved(number, end=time) if is_end else cuts.moved(number, start=time)
            self.number, self.time = number, time
            return moved

        self._change(move)

    def _swap(self, team: Team) -> None:
        self._change(lambda cuts: cuts.swapped(team, self.time))

    def _find(self) -> None:
        self._change(lambda cuts: cuts.found_again(find_games(self._log, self.goals.value() or None)), follow=True)

    def _show(self) -> None:
        self.games.clear()
        for number, game in enumerate(self.cuts.games, 1):
            self.games.addItem(f"Game {number}, {clock_text(game.start)} to {clock_text(game.end)}", number)
        choose(self.games, self.number)
        self.sides.show_sides(*self.cuts.game(self.number)[2:])
        self.strip.show_cuts(self.cuts, self.number, self.time)
        self._clock.setText(f"At {clock_text(self.time)}")
        self.join.setEnabled(self.number < len(self.cuts.games))
        self.drop.setEnabled(len(self.cuts.games) > 1)
        if self._log.video:
            self.picture.seek(self._log.video.index_at(self.time))
