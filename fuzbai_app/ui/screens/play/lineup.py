"""Who plays, on which table, under which rules and with which controls."""

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QFormLayout, QLineEdit, QSlider, QWidget

from fuzbai_app.controllers.play.activity import Activity, Setting
from fuzbai_app.controllers.play.game import GameActivity, conditions_of
from fuzbai_app.controllers.play.opponents import record_text
from fuzbai_app.controllers.settings import MAX_NAME, Settings
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.profiles.levels import FIRST_RATING, even_level
from fuzbai_app.play.profiles.store import Profiles
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.play.seats.roster import HUMAN, REMOTE, is_file
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.screens.play.length import LengthChooser
from fuzbai_app.ui.widgets.basic import choose, chooser, label, row
from fuzbai_app.ui.widgets.player_chooser import PlayerChooser
from fuzbai_app.ui.widgets.table_chooser import TableChooser

_RULES = {
    RuleSet.TOURNAMENT: ("Tournament", "With fouls for holding the ball and for spinning"),
    RuleSet.QUALIFICATION: ("Qualification", "No fouls; a ball at rest is served again"),
    RuleSet.FREE: ("Free play", "No clock, no fouls and no end"),
}
_SCHEMES = {
    Scheme.AUTO: ("Rod follows the ball", "You hold the marked rod, and the others guard by themselves"),
    Scheme.MANUAL: ("I choose the rod", "You change rod yourself, and the others guard by themselves"),
    Scheme.TWO_HANDED: (
        "Two hands, no help",
        "Each set of keys, or each stick, holds one rod. For one person",
    ),
}
_ASSISTS = {
    Assist.MUCH: ("Much", "A kick lines itself up from far off, and aims at the goal. Wins count for less"),
    Assist.SOME: ("Some", "A well-timed kick lines itself up"),
    Assist.LITTLE: ("Little", "Only a near miss is put right. Wins count for more"),
    Assist.NONE: ("None", "The foot goes where you put it. Wins count for most"),
}


class Lineup(QWidget):
    changed = Signal()
    speed_changed = Signal(float)

    def __init__(self, settings: Settings, profiles: Profiles, rules: Rules, view: QWidget) -> None:
        super().__init__()
        self._settings, self._profiles = settings, profiles
        self._known_names = QStringListModel(self)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self.players = [PlayerChooser(self._chosen, ("Person", HUMAN), ("Remote agent", REMOTE)) for _ in Team]
        self.names = [QLineEdit(name, maxLength=MAX_NAME, placeholderText="Your name") for name in settings.names]
        for team in Team:
            self._add_side(team)
        self.standing = label(style="muted")
        self._form.addRow(self.standing)
        self.length = LengthChooser(rules.goals, rules.seconds, self._length_chosen)
        self.assist = chooser(((text, kind.value) for kind, (text, _) in _ASSISTS.items()), self._chosen)
        self.rule_set = chooser(((text, kind.value) for kind, (text, _) in _RULES.items()), self._chosen)
        self.scheme = chooser(((text, kind.value) for kind, (text, _) in _SCHEMES.items()), self._chosen)
        for box, tips, value in (
            (self.rule_set, _RULES, rules.kind),
            (self.scheme, _SCHEMES, settings.scheme),
            (self.assist, _ASSISTS, settings.assist),
        ):
            choose(box, value.value)
            for n, (_, tip) in enumerate(tips.values()):
                box.setItemData(n, tip, Qt.ItemDataRole.ToolTipRole)
        self.tables = TableChooser(needs_rods=True)
        self.tables.changed.connect(self._table_chosen)
        self._form.addRow("Table", self.tables)
        self._form.addRow("Rules", self.rule_set)
        self._form.addRow("Length", self.length)
        self._form.addRow("Controls", self.scheme)
        self._form.addRow("Help", self.assist)

        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setRange(5, 20)
        self.speed.setPageStep(5)
        self.speed.setValue(round(settings.speed * 20))
        self.speed.setAccessibleName("Game speed")
        self.speed.valueChanged.connect(self._speed_moved)
        self._percent = label(f"{settings.speed:.0%}")
        self._percent.setMinimumWidth(38)
        self._form.addRow("Speed", row(self.speed, self._percent))
        self._form.addRow("View", view)
        self._arrange()

    def _add_side(self, team: Team) -> None:
        title = label(team.label.title())
        title.setStyleSheet(f"color: {colours.TEAM[team]}; font-weight: 700")
        self.players[team].setAccessibleName(f"{team.label} player")
        self.names[team].setAccessibleName(f"{team.label} name")
        completer = QCompleter(self._known_names, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.names[team].setCompleter(completer)
        self.names[team].editingFinished.connect(self._named)
        self.names[team].returnPressed.connect(self.names[team].clearFocus)
        self.players[team].select(self._settings.players[team])
        self._form.addRow(title, row(self.players[team], self.names[team]))

    def seats(self) -> tuple[Seat, Seat]:
        players = [box.currentData() for box in self.players]
        scheme, assist = Scheme(self.scheme.currentData()), Assist(self.assist.currentData())
        red, blue = (
            Seat(HUMAN, name.text().strip() or "Player", scheme, assist) if player == HUMAN else Seat(player)
            for player, name in zip(players, self.names, strict=True)
        )
        return red, blue

    def rules(self) -> Rules:
        return Rules(
            seconds=self.length.seconds.currentData(),
            goals=self.length.goals.currentData(),
            kind=RuleSet(self.rule_set.currentData()),
        )

    def activity(self) -> Activity:
        return GameActivity(self._profiles)

    def show_progress(self) -> None:
        """The rating of a person who plays an agent, and their records in the list of opponents."""
        self._known_names.setStringList(self._profiles.names())
        seats = self.seats()
        people = [team for team in Team if seats[team].player == HUMAN]
        self._form.setRowVisible(self.standing, len(people) == 1)
        for team in Team:
            self.players[team].show_notes({})
        if len(people) == 1:
            person = seats[people[0]]
            rating = self._profiles.rating(person.label)
            even = even_level(rating or FIRST_RATING, conditions_of(person, self._settings.speed))
            self.standing.setText(f"Rating {rating.points:.0f} · even with {even.name}" if rating else "No rating yet")
            notes = {key: record_text(record) for key, record in self._profiles.records(person.label).items()}
            notes[even.key] = " · ".join(filter(None, ["Even game", notes.get(even.key)]))
            self.players[people[0].opponent].show_notes(notes)

    def set_table(self, source: str) -> None:
        self.tables.select(source)
        self._table_chosen()

    def set_player(self, team: Team, player: str) -> None:
        self.players[team].select(player)
        self._chosen()

    def offer(self, settings: Setting, locked: bool) -> None:
        self.setVisible(bool(settings))
        for team in Team:
            self._form.setRowVisible(int(team), Setting.PLAYERS in settings)
        self._arrange()  # a row that shows again shows the name of an agent's side too
        self._form.setRowVisible(self.tables, Setting.TABLE in settings)
        self._form.setRowVisible(self.rule_set, Setting.RULES in settings)
        for widget in (*self.players, *self.names, self.tables, self.rule_set, self.length, self.scheme):
            widget.setEnabled(not locked)
        self.assist.setEnabled(not locked and self.scheme.currentData() != Scheme.TWO_HANDED)
        self._form.setRowVisible(self.length, Setting.RULES in settings and self.rules().ends)

    def _arrange(self) -> None:
        people = [box.currentData() == HUMAN for box in self.players]
        for name, person in zip(self.names, people, strict=True):
            name.setVisible(person and self._form.isRowVisible(0))
        # One keyboard has no room for four hands.
        self.scheme.model().item(list(_SCHEMES).index(Scheme.TWO_HANDED)).setEnabled(not all(people))  # type: ignore[attr-defined]
        if all(people) and self.scheme.currentData() == Scheme.TWO_HANDED:
            choose(self.scheme, Scheme.MANUAL.value)
        self._form.setRowVisible(self.scheme, any(people))
        self._form.setRowVisible(self.assist, any(people))
        timed = any(box.currentData() == REMOTE or is_file(box.currentData()) for box in self.players)
        self.speed.setEnabled(not timed)
        self.speed.setToolTip("Remote agents and agent files keep real time" if timed else "")
        self._percent.setText(f"{1 if timed else self._settings.speed:.0%}")

    def _named(self) -> None:
        if (names := (self.names[0].text().strip(), self.names[1].text().strip())) != self._settings.names:
            self._settings.names = names
            self.changed.emit()

    def _chosen(self) -> None:
        self._arrange()
        self._settings.players = self.players[0].currentData(), self.players[1].currentData()
        self._settings.scheme = Scheme(self.scheme.currentData())
        self._settings.assist = Assist(self.assist.currentData())
        self.changed.emit()

    def _length_chosen(self) -> None:
        rules = self.rules()
        self._settings.goals, self._settings.seconds = rules.goals, rules.seconds
        self.changed.emit()

    def _table_chosen(self) -> None:
        self._settings.table = self.tables.source
        self.changed.emit()

    def _speed_moved(self, twentieths: int) -> None:
        self._settings.speed = twentieths / 20
        self._percent.setText(f"{self._settings.speed:.0%}")
        self.speed_changed.emit(self._settings.speed)
