"""The organiser's lists, each with the buttons that act on its current row."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from fuzbai_app.competition import listings, organiser
from fuzbai_app.competition.model import CompetitionGame, Entrant, GameState, TeamStatus
from fuzbai_app.competition.scheduler_process import SetPaused
from fuzbai_app.competition.store import Store
from fuzbai_app.controllers.competition import CompetitionSession
from fuzbai_app.controllers.context import Shell
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.network.rest.ports import EVERYWHERE, LOOPBACK
from fuzbai_app.play.seats.roster import shown
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.screens.competition.dialogs import ScoreDialog, TeamDialog
from fuzbai_app.ui.widgets.basic import Stretched, button, column, label, row, show_text
from fuzbai_app.ui.widgets.grid import Grid
from fuzbai_app.ui.widgets.host_names import HostNamesField
from fuzbai_app.ui.widgets.notices import confirm


class ListPage(QWidget):
    session: CompetitionSession

    def __init__(self, name: str, show_error: Callable[[str], None]) -> None:
        super().__init__()
        self.grid, self._show_error = Grid(name), show_error
        self.grid.currentItemChanged.connect(lambda *_: self.enable())

    def refresh(self) -> None:
        raise NotImplementedError

    def enable(self) -> None:
        """Set the buttons for the current row."""

    def attempt(self, act: Callable[[Store], object]) -> None:
        with reporting(self._show_error):
            act(self.session.store)


class StandingsPage(ListPage):
    def __init__(self, show_error: Callable[[str], None]) -> None:
        super().__init__("Standings", show_error)
        self._legend = label(listings.LEGEND, "muted")
        self.setLayout(column(self.grid, self._legend, margin=8))

    def refresh(self) -> None:
        """The knock-out's columns wait until the running tables have made room for them."""
        competition = self.session.store.read()
        header, rows = listings.standings_table(competition)
        self.grid.fill(header, rows)
        for title in listings.KNOCK_OUT_COLUMNS:
            self.grid.setColumnHidden(header.index(title), not competition.qualified)
        self._legend.setVisible(competition.qualified)


class TeamsPage(ListPage):
    def __init__(self, show_error: Callable[[str], None]) -> None:
        super().__init__("Teams", show_error)
        self._teams: list[Entrant] = []
        self.withdraw, self.network = button("Withdraw…", self._withdraw), QCheckBox("Open team ports to the network")
        self.network.clicked.connect(lambda on: self.session.reopen(EVERYWHERE if on else LOOPBACK))
        self.undo = button("Undo forfeits", self._undo_forfeits, "Play the games that this team forfeited again")
        self.host_names = HostNamesField()
        self.host_names.changed.connect(lambda: self.session.allow(self.host_names.names))
        self.host_names.refused.connect(show_error)
        buttons = row(button("Add a team…", self.add), self.withdraw, self.undo, None, self.host_names, self.network)
        self.setLayout(column(self.grid, buttons, margin=8))

    def refresh(self) -> None:
        self._teams, rows = list(self.session.store.read().teams.values()), []
        for team in self._teams:
            traffic = self.session.status.traffic.get(team.id)
            agent = (
                traffic.address if traffic else f"port {team.port}" if team.port else player_title(shown(team.agent))
            )
            state = listings.WITHDRAWALS.get(team.standing, traffic.summary if traffic else "")
            rows.append((team.name, agent, state, traffic.last_error if traffic else ""))
        self.grid.fill(("Team", "Agent", "Connection", "Last error"), rows)
        self.enable()

    def enable(self) -> None:
        team = self._teams[self.grid.row] if 0 <= self.grid.row < len(self._teams) else None
        self.withdraw.setEnabled(team is not None)
        self.withdraw.setText("Take back in" if team and team.standing is not TeamStatus.IN else "Withdraw…")
        self.undo.setEnabled(bool(team and self.session.store.read().forfeits(team.id)))
        self.network.setChecked(self.session.options.host != LOOPBACK)
        self.network.setEnabled(not self.session.status.running)

    def add(self) -> None:
        TeamDialog(self, partial(organiser.register, self.session.store)).open()

    def _undo_forfeits(self) -> None:
        self.attempt(partial(organiser.undo_forfeits, name=self._teams[self.grid.row].name))

    def _withdraw(self) -> None:
        team = self._teams[self.grid.row]
        withdrawn, qualified = team.standing is not TeamStatus.IN, self.session.store.read().qualified
        effect = "It forfeits its remaining ties." if qualified else "None of its games will count."
        if withdrawn or confirm(self, f"Withdraw {team.name}? {effect}", "Withdraw"):
            self.attempt(lambda store: organiser.withdraw(store, team.name, undo=withdrawn))


class GamesPage(ListPage):
    """The qualification's games. Given a bracket and the ways to start a game, it lists the knock-out's instead."""

    def __init__(
        self,
        show_error: Callable[[str], None],
        shell: Shell,
        bracket: QWidget | None = None,
        *ways_to_start: tuple[str, Callable[[CompetitionGame], None]],
    ) -> None:
        super().__init__("Knock-out games" if bracket else "Games", show_error)
        self._shell, self._knock_out, self._games = shell, bracket is not None, list[CompetitionGame]()
        ways_to_start = ways_to_start or (("Start now", self._start),)
        self.start_buttons = [button(text, partial(self._on_current, act)) for text, act in ways_to_start]
        self.score = button("Score…", partial(self._on_current, self._score))
        self.replay = button("Replay", partial(self._on_current, self._replay))
        self.void = button("Void", partial(self._on_current, self._void))
        self.review = button("Review", partial(self._on_current, self._review))
        self.detail = label(style="warning", wrap=True)
        self.grid.activated.connect(lambda _: self.review.click())
        buttons = row(*self.start_buttons, self.score, self.replay, self.void, None, self.review)
        lists = [Stretched(bracket, 3), Stretched(self.grid, 2)] if bracket else [Stretched(self.grid)]
        self.setLayout(column(*lists, self.detail, buttons, margin=8))

    @property
    def current(self) -> CompetitionGame | None:
        return self._games[self.grid.row] if 0 <= self.grid.row < len(self._games) else None

    def _on_current(self, act: Callable[[CompetitionGame], None]) -> None:
        if game := self.current:
            act(game)

    def refresh(self) -> None:
        competition = self.session.store.read()
        self._games, rows = [], []
        for number, game in listings.numbered_games(competition).items():
            if bool(game.tie) == self._knock_out:
                self._games.append(game)
                title, names = listings.ROUNDS[game.tie] if game.tie else number, listings.sides(competition, game)
                rows.append((title, *names, listings.score_text(game), self.session.state_of(game)))
        self.grid.fill(("Round" if self._knock_out else "Game", "Red", "Blue", "Score", "State"), rows)
        self.enable()

    def enable(self) -> None:
        game = self.current
        running = game is not None and self.session.table_of(game) is not None
        for start in self.start_buttons:
            start.setEnabled(bool(game and not game.settled))
        if not self._knock_out:
            pause = "Resume" if game and self.session.is_paused(game) else "Pause"
            self.start_buttons[0].setText(pause if running else "Start now")
        self.score.setEnabled(game is not None)
        self.replay.setEnabled(bool(game and (game.state is not GameState.PENDING or running)))
        self.replay.setText("Undo forfeit" if game and game.state is GameState.FORFEIT else "Replay")
        self.void.setEnabled(bool(game and game.state is not GameState.VOID))
        self.review.setEnabled(bool(game and game.log))
        too_early = self._knock_out and not self._games
        waiting = "The games appear here when the qualification is over." if too_early else ""
        crashed = game and game.state in (GameState.FAILED, GameState.FORFEIT)
        show_text(self.detail, "\n".join(listings.cause_lines(game)[-5:]) if game and crashed else waiting)

    def _start(self, game: CompetitionGame) -> None:
        if self.session.table_of(game) is not None:
            self.session.send(SetPaused(not self.session.is_paused(game), game))
        else:
            self.attempt(lambda store: organiser.start_now(store, game))

    def _score(self, game: CompetitionGame) -> None:
        sides = listings.sides(self.session.store.read(), game)
        ScoreDialog(self, sides, game.score or (0, 0), partial(organiser.set_score, self.session.store, game)).open()

    def _replay(self, game: CompetitionGame) -> None:
        question = f"Drop the result {listings.score_text(game)}, and play the game again?"
        if game.state is not GameState.FINISHED or confirm(self, question, "Replay"):
            self.attempt(lambda store: organiser.replay(store, game))

    def _void(self, game: CompetitionGame) -> None:
        red, blue = self.session.store.read().names(game)
        if confirm(self, f"Leave {red} against {blue} out of the count?", "Void"):
            self.attempt(lambda store: organiser.void(store, game))

    def _review(self, game: CompetitionGame) -> None:
        self._shell.open_logs([self.session.store.logs / game.log])
