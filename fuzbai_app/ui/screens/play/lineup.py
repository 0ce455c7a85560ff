"""The form that chooses who plays, on which table, under which rules and with which controls."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QFormLayout, QLineEdit, QWidget

from fuzbai_app.controllers.play.activity import Setting
from fuzbai_app.controllers.play.game import standing
from fuzbai_app.controllers.play_flow import PlayFlow
from fuzbai_app.controllers.settings import MAX_NAME
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules, RuleSet
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.play.seats.roster import HUMAN, REMOTE
from fuzbai_app.present.drawing import colours
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.wording import counted
from fuzbai_app.ui.widgets.basic import choose, chooser, framed, label, row, slider
from fuzbai_app.ui.widgets.player_chooser import PlayerChooser
from fuzbai_app.ui.widgets.table_chooser import TableChooser

_RULES = {
    RuleSet.TOURNAMENT: ("Tournament", "Holding the ball too long and spinning a rod are fouls."),
    RuleSet.QUALIFICATION: ("Qualification", "There are no fouls, and a ball at rest is served again."),
    RuleSet.FREE: ("Free play", "There are no fouls, and the game doesn't end."),
}
_SCHEMES = {
    Scheme.AUTO: ("Rod follows the ball", "You hold the marked rod, and the others guard by themselves."),
    Scheme.MANUAL: ("I choose the rod", "You change rod yourself, and the others guard by themselves."),
    Scheme.TWO_HANDED: ("Two hands, no assist", "One person holds two rods, one with each set of keys or each stick."),
}
_ASSISTS = {
    Assist.MUCH: ("Much", "A kick lines itself up from far off, and aims at the goal. Wins count for less."),
    Assist.SOME: ("Some", "A well-timed kick lines itself up."),
    Assist.LITTLE: ("Little", "Only a near miss is corrected. Wins count for more."),
    Assist.NONE: ("None", "The foot goes where you put it. Wins count the most."),
}
_GOALS = (1, 3, 5, 7, 10)
_SECONDS = (60.0, 120.0, 180.0, 300.0, 600.0)
_SPEED_STEPS = 20  # from standstill to full speed


def _chooser_with_tips(choices: Mapping[Any, tuple[str, str]], chosen: Callable[[], object]) -> QComboBox:
    box = chooser(((text, kind.value) for kind, (text, _) in choices.items()), chosen)
    for index, (_, tip) in enumerate(choices.values()):
        box.setItemData(index, tip, Qt.ItemDataRole.ToolTipRole)
    return box


class LineupForm(QWidget):
    def __init__(self, flow: PlayFlow, say: Callable[[str], None]) -> None:
        super().__init__()
        self._flow, self._settings, self._say = flow, flow.models.settings, say
        self._known_names = QStringListModel(self)
        self._profiles_fault = ""
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self.players: list[PlayerChooser] = []
        self.names: list[QLineEdit] = []
        for team in Team:
            self._add_side(team)
        self.standing = label(style="muted")
        self.tables = TableChooser(needs_rods=True)
        self.tables.changed.connect(lambda: flow.choose_table(self.tables.source))
        self.tables.refused.connect(say)
        self.rule_set = _chooser_with_tips(_RULES, self._rules_chosen)
        self._length = self._length_row(flow.lineup.rules)
        self.golden_goal = QCheckBox("Golden goal after a draw")
        self.golden_goal.clicked.connect(flow.choose_golden_goal)
        self.scheme = _chooser_with_tips(_SCHEMES, self._controls_chosen)
        self.assist = _chooser_with_tips(_ASSISTS, self._controls_chosen)
        self.speed = slider("Game speed", _SPEED_STEPS // 4, _SPEED_STEPS, round(self._settings.speed * _SPEED_STEPS))
        self.speed.setPageStep(_SPEED_STEPS // 4)
        self.speed.valueChanged.connect(lambda steps: flow.choose_speed(steps / _SPEED_STEPS))
        self._percent = label()
        self._percent.setMinimumWidth(38)
        self.fixed = label("The grey settings can be changed between games.", "muted", wrap=True)
        self._form.addRow(self.fixed)
        self._form.addRow(self.standing)
        self._form.addRow("Table", self.tables)
        self._form.addRow("Rules", self.rule_set)
        self._form.addRow("Length", self._length)
        self._form.addRow("", self.golden_goal)
        self._form.addRow("Rods", self.scheme)
        self._form.addRow("Assist", self.assist)
        self._form.addRow("Speed", row(self.speed, self._percent))

    def _add_side(self, team: Team) -> None:
        title = label(team.label.title())
        title.setStyleSheet(f"color: {colours.TEAM[team]}; font-weight: 700")
        player = PlayerChooser(partial(self._player_chosen, team), ("Person", HUMAN), ("Remote agent", REMOTE))
        player.setAccessibleName(f"{team.label} player")
        name = QLineEdit(maxLength=MAX_NAME, placeholderText="Your name")
        name.setAccessibleName(f"{team.label} name")
        completer = QCompleter(self._known_names, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        name.setCompleter(completer)
        name.editingFinished.connect(lambda: self._flow.choose_name(team, name.text().strip()))
        self.players.append(player)
        self.names.append(name)
        self._form.addRow(title, row(player, name))

    def _length_row(self, rules: Rules) -> QWidget:
        """The length that the command line gave is offered too, whatever it is."""
        goals = [(counted(count, "goal"), count) for count in sorted({*_GOALS, rules.goals} - {0})]
        times = sorted({*_SECONDS, float(rules.seconds)})
        lengths = ((f"{s:g} s" if s % 60 else f"{s / 60:g} min", s) for s in times)
        self.goals = chooser([*goals, ("No limit", 0)], self._rules_chosen, "Goals to win", "Goals to win")
        self.seconds = chooser(lengths, self._rules_chosen, "Playing time", "Playing time")
        return framed(row(self.goals, self.seconds))

    def _player_chosen(self, team: Team) -> None:
        self._flow.choose_player(team, self.players[team].currentData())

    def _rules_chosen(self) -> None:
        kind = RuleSet(self.rule_set.currentData())
        length = {"seconds": self.seconds.currentData(), "goals": self.goals.currentData()}
        self._flow.choose_rules(replace(self._flow.lineup.rules, kind=kind, **length))

    def _controls_chosen(self) -> None:
        self._flow.choose_controls(Scheme(self.scheme.currentData()), Assist(self.assist.currentData()))

    def show_state(self) -> None:
        flow, lineup, offered = self._flow, self._flow.lineup, self._flow.activity.open_settings
        self.setVisible(bool(offered))
        for team in Team:
            self._form.setRowVisible(int(team), Setting.PLAYERS in offered)
            self.players[team].select(lineup.players[team])
            self.names[team].setVisible(Setting.PLAYERS in offered and team in lineup.people)
            if not self.names[team].hasFocus():
                self.names[team].setText(self._settings.names[team])
        self.tables.show_table(lineup.table, lineup.table_source)
        choose(self.rule_set, lineup.rules.kind.value)
        choose(self.goals, lineup.rules.goals)
        choose(self.seconds, float(lineup.rules.seconds))
        choose(self.scheme, lineup.scheme.value)
        choose(self.assist, self._settings.assist.value)
        self._form.setRowVisible(self.tables, Setting.TABLE in offered)
        self._form.setRowVisible(self.rule_set, Setting.RULES in offered)
        self.golden_goal.setChecked(flow.session.setup.rules.golden_goal)
        for widget in (self._length, self.golden_goal):
            self._form.setRowVisible(widget, Setting.LENGTH in offered and flow.session.setup.rules.ends)
        self._form.setRowVisible(self.scheme, bool(flow.session.people))
        self._form.setRowVisible(self.assist, bool(flow.session.people))
        between_games = flow.mode in (PlayMode.WAITING, PlayMode.FINISHED)
        self._form.setRowVisible(self.fixed, not between_games)
        choices = self.tables, self.rule_set, self._length, self.golden_goal, self.scheme
        for widget in (*self.players, *self.names, *choices):
            widget.setEnabled(between_games)
        self.assist.setEnabled(between_games and lineup.scheme is not Scheme.TWO_HANDED)
        two_hands = self.scheme.model().item(list(_SCHEMES).index(Scheme.TWO_HANDED))  # type: ignore[attr-defined]
        two_hands.setEnabled(len(lineup.people) < 2)
        real_time = flow.session.setup.needs_real_time
        self.speed.setEnabled(not real_time)
        self.speed.setToolTip("Remote agents and agent files always play at full speed." if real_time else "")
        self._percent.setText(f"{1 if real_time else self._settings.speed:.0%}")
        self._show_standing()

    def _show_standing(self) -> None:
        """The rating of a person who plays an agent, and their record against each in the list of opponents."""
        profiles, people = self._flow.models.profiles, self._flow.lineup.people
        words, notes = "", dict[str, str]()
        try:
            self._known_names.setStringList(profiles.names())
            if len(people) == 1:
                words, notes = standing(profiles, self._flow.lineup.seats()[people[0]], self._settings.speed)
        except FuzbaiError as error:
            if str(error) != self._profiles_fault:
                self._profiles_fault = str(error)
                self._say(f"Your games are not being rated. {error}")
        self.standing.setText(words)
        self._form.setRowVisible(self.standing, bool(words))
        for team in Team:
            self.players[team].show_notes({} if team in people else notes)
