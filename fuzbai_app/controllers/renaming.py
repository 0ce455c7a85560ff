"""Taking a rating and its results along to another name."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fuzbai_app.controllers.context import SharedModels
from fuzbai_app.controllers.settings import MAX_NAME
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.library import describe, rename_players
from fuzbai_app.recording.log import Header
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import name_key
from fuzbai_app.runtime.wording import counted


def offer_to_move_results(models: SharedModels, old: str, new: str, say: Callable[[str], object]) -> None:
    """Nothing is asked if the old name has no results. `say` is told what goes wrong."""

    def move() -> None:
        try:
            logs = models.profiles.rename(old, new)
        except FuzbaiError as error:
            say(str(error))
            return
        for log in logs:  # a player's progress is read from these
            with suppress(FuzbaiError):  # it may have been deleted since
                _rename_person(log, old, new)
        red, blue = (new[:MAX_NAME] if _same(name, old) else name for name in models.settings.names)
        models.settings.names = red, blue
        models.shell.names_changed()

    with suppress(FuzbaiError):  # the Play screen says what is wrong with the profiles
        games, rounds = len(models.profiles.games(old)), len(models.profiles.rounds(old))
        if (games or rounds) and not _same(old, new):
            played = f"“{old}” has played {counted(games, 'rated game')} and {counted(rounds, 'drill')}."
            models.shell.ask(f"{played} Move the rating and record to “{new}”?", "Move them", "Leave them", move)


def rename_log(
    models: SharedModels, log: Path, header: Header, names: tuple[str, str], say: Callable[[str], object]
) -> None:
    rename_players(log, *names)
    for team in header.human_teams:
        offer_to_move_results(models, header.names[team], names[team], say)


def _same(name: str, other: str) -> bool:
    return name_key(name) == name_key(other)


def _rename_person(log: Path, old: str, new: str) -> None:
    if header := describe(log).header:
        red, blue = (new if t in header.human_teams and _same(header.names[t], old) else header.names[t] for t in Team)
        if (red, blue) != header.names:
            rename_players(log, red, blue)
