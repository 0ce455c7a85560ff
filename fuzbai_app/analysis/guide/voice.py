"""How the guided review names the sides and their rods, and how it counts."""

from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.rod import ROD_ROLES, ROD_TEAMS
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.recording.players import participants
from fuzbai_app.runtime.names import name_key
from fuzbai_app.runtime.wording import shortened


class Voice:
    """It speaks from one side. That side is "you" if it is the game's only person, and everyone else has a name."""

    def __init__(self, log: MatchLog, team: Team, *, just_named: bool = False, by_name: bool = False) -> None:
        """A side that was `just_named`, earlier in the sentence, is "they". Words for others to read go `by_name`."""
        header = log.header
        self.team, self.personal = team, header.human_teams == [team] and not by_name
        self._pronouns = ("you", "your") if self.personal else ("they", "their") if just_named else None
        namesakes = name_key(header.red) == name_key(header.blue)
        self._players = []
        for player in participants(header, log.swaps):
            name = player.team.label if namesakes else shortened(player_title(player.name))
            is_label = name == player.team.label or header.built_in_agent(player.team) == name
            self._players.append((player, sentence_case(name) if is_label else name))

    def name(self, team: Team) -> str:
        if self._pronouns and team is self.team:
            return self._pronouns[0]
        return " and ".join(name for player, name in self._players if player.team is team)

    def whose(self, team: Team) -> str:
        if self._pronouns and team is self.team:
            return self._pronouns[1]
        return "their" if self.personal else f"{self.name(team)}'s"

    def _is_doubles(self, team: Team) -> bool:
        return sum(player.team is team for player, _ in self._players) > 1

    def was(self, team: Team) -> str:
        """The name with its verb, such as "you were"."""
        plural = self._is_doubles(team) or (self._pronouns and team is self.team)
        return f"{self.name(team)} {'were' if plural else 'was'}"

    def rod(self, index: int) -> str:
        """In doubles, a rod belongs to the partner who held it, unless the partners changed places."""
        team, role = ROD_TEAMS[index], ROD_ROLES[index]
        if not self._is_doubles(team) or any(player.swaps for player, _ in self._players if player.team is team):
            return f"{self.whose(team)} {role.label}"
        holder = next(name for player, name in self._players if player.team is team and role in player.roles)
        return f"{holder}'s {role.label}"


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def part_of(part: int, whole: int, whose: str, noun: str) -> str:
    """Such as "3 of your 8 shots", "all 4 of their goals" or "your only shot"."""
    if whole <= 1:
        return f"{whose} only {noun}" if part else f"none of {whose} {noun}s"
    if part == whole:
        return f"{'both' if whole == 2 else f'all {whole}'} of {whose} {noun}s"
    return f"{part or 'none'} of {whose} {whole} {noun}s"
