"""What a player is told about each level, and which one they should meet next."""

from contextlib import suppress
from typing import NamedTuple

from fuzbai_app.play.profiles.store import Profiles, WinRecord
from fuzbai_app.play.seats.ladder import LADDER, RUNGS, Rung
from fuzbai_app.runtime.errors import FuzbaiError

# Each follows from the level's tactic and its `Weakness`.
_TIPS = {
    "level1": "It sees the ball late, so shoot as soon as you have it. To block, stay level with the ball.",
    "level2": "Its shots are soft. While it holds the ball, slide a figure into the way and don't kick.",
    "level3": "It never keeps the ball. Block its kick, stop the rebound, and take your time to aim.",
    "level4": "It shoots only when it sees a gap, so keep a figure between the ball and your goal.",
    "level5": "It won't wait for you. Get in line with your goal before the ball reaches its figures.",
    "level6": "When its midfield has the ball, expect a pass, and cover the way to its attackers.",
    "level7": "Its shot comes after a move along the rod. Slide with the ball, and keep your feet down.",
    "level8": "Guard the line from the ball to your goal. It reacts later than Professional, so shoot quickly.",
    "level9": "It plays the ball from where it stopped it. Close that line, and stay there.",
    "level10": "Its cameras are a little late. Move the ball along the rod, then shoot at once at full power.",
    "level11": "It has no handicap at all. Slow the game down in Settings, and speed it up as you improve.",
}


class OpponentCard(NamedTuple):
    rung: Rung
    record: WinRecord

    @property
    def number(self) -> int:
        return LADDER.index(self.rung) + 1

    @property
    def heading(self) -> str:
        return f"Level {self.number} of {len(LADDER)} · rated {self.rung.rating:.0f}"

    @property
    def tip(self) -> str:
        return _TIPS[self.rung.key]


def record_text(record: WinRecord) -> str:
    counts = zip(record, ("won", "drawn", "lost"), strict=True)
    return ", ".join(f"{count} {word}" for count, word in counts if count)


def opponent_cards(profiles: Profiles, name: str) -> list[OpponentCard]:
    records = {}
    with suppress(FuzbaiError):  # the Play screen says what is wrong with the profiles
        records = profiles.records(name)
    return [OpponentCard(rung, records.get(rung.key, WinRecord())) for rung in LADDER]


def next_rung(profiles: Profiles, name: str) -> Rung | None:
    """The level that was played last, or after a win the one above it. None if none was played."""
    with suppress(FuzbaiError):
        for game in reversed(profiles.games(name)):
            if rung := RUNGS.get(game.result.opponent):
                won = game.result.scored > game.result.conceded
                return LADDER[min(LADDER.index(rung) + won, len(LADDER) - 1)]
    return None
