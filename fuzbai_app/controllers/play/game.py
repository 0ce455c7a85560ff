"""An ordinary game, as the settings describe it, and what it does to its people's profiles."""

from contextlib import suppress

from fuzbai_app.controllers.play.activity import Activity, Guidance
from fuzbai_app.controllers.play.cards import (
    Choice,
    Debrief,
    Offer,
    Prompt,
    briefing,
    length_of,
    names,
    result,
    winner,
)
from fuzbai_app.controllers.play.film import Film
from fuzbai_app.controllers.play.opponents import record_text
from fuzbai_app.controllers.play.session import Session
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.profiles.rating import FIRST_RATING, Conditions, even_level, weight_of
from fuzbai_app.play.profiles.store import Profiles, RatedGame
from fuzbai_app.play.seats.ladder import LADDER, RATINGS, RUNGS, Rung
from fuzbai_app.play.seats.person.assist import Assist
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import name_key


def conditions_of(seat: Seat, speed: float) -> Conditions:
    return Conditions(speed, Assist.NONE if seat.scheme is Scheme.TWO_HANDED else seat.assist)


def standing(profiles: Profiles, person: Seat, speed: float) -> tuple[str, dict[str, str]]:
    """A person's rating in words, and a note on each opponent that they have played or would be even with."""
    rating = profiles.rating(person.label)
    even = even_level(rating or FIRST_RATING, conditions_of(person, speed))
    notes = {key: record_text(record) for key, record in profiles.records(person.label).items()}
    notes[even.key] = " · ".join(filter(None, ["Even game", notes.get(even.key)]))
    return f"Rating {rating.points:.0f} · even with {even.name}" if rating else "No rating yet", notes


class GameActivity(Activity):
    celebrates = True

    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles
        self._rating_lines: list[str] = []
        self._debriefed: tuple[Film, Debrief] | None = None

    def setup(self, chosen: Setup) -> Setup:
        return chosen

    def guidance(self, session: Session) -> Guidance:
        return Guidance("Golden goal: the next goal wins" if session.board.extra_time else "")

    def opening_card(self, session: Session, start: Offer) -> Prompt:
        lines, offers = [length_of(session.setup.rules)], [start]
        if len(session.people) == 1:
            person, opponent = _person_and_opponent(session)
            if rung := RUNGS.get(opponent.player):
                lines.insert(0, f"Level {LADDER.index(rung) + 1} of {len(LADDER)}. {rung.style}")
            with suppress(FuzbaiError):  # the Play screen says what is wrong with the profiles
                if record := self._profiles.records(person.label).get(opponent.player):
                    lines.append(f"Your record against it: {record_text(record)}.")
            offers += self._level_offers(session)
        return briefing(session, "\n".join(lines), offers)

    def closing_card(self, session: Session) -> Prompt:
        if self._debriefed is None or self._debriefed[0] is not session.film:
            self._debriefed = session.film, self._debrief(session)
        card = result(session, [("Rematch", Choice.START), *self._level_offers(session)])
        if session.log and len(session.people) == 1:
            card.offers.append(("Progress", Choice.PROGRESS))
        return card._replace(debrief=self._debriefed[1])

    def _debrief(self, session: Session) -> Debrief:
        # Imported here, so that the window opens without the analysis.
        from fuzbai_app.analysis.match import Analysis
        from fuzbai_app.controllers.play.debrief import debrief

        alone = len(session.people) == 1
        team = session.people[0] if alone else winner(session) or Team.RED
        found = debrief(Analysis(session.as_log()), team)
        sides = names(session)[team], names(session)[team.opponent]
        return found._replace(sides=sides, ratings=self._rating_lines, practise=found.practise if alone else None)

    def finish(self, session: Session) -> None:
        seats, score = session.setup.seats, session.called_score
        self._rating_lines = []
        strengths = {team: self._strength(session, team.opponent) for team in session.people}
        for team, strength in strengths.items():
            if strength is None or session.tuned:
                why = "the parameters were changed" if session.tuned else "this opponent has no rating"
                self._rating_lines = [f"This game is not rated, since {why}."]
                return
            conditions = conditions_of(seats[team], session.slowest)
            outcome = RatedGame(
                seats[team.opponent].player,
                strength - (conditions.advantage if len(strengths) == 1 else 0.0),  # two people share the advantage
                score[team],
                score[team.opponent],
                weight_of(session.setup.rules),
                conditions.speed,
                conditions.assist.value,
                str(session.log or ""),
            )
            before, after = (round(r.points) for r in self._profiles.add_game(seats[team].label, outcome))
            who = "Rating" if len(strengths) == 1 else names(session)[team]
            change = f"{after - before:+d}".replace("-", "−")
            moved = f"{before} → {after} ({change})" if after != before else f"stays at {after}"
            self._rating_lines.append(f"{who} {moved}")

    def _strength(self, session: Session, team: Team) -> float | None:
        seat, other = session.setup.seats[team], session.setup.seats[team.opponent]
        if team not in session.people:
            return RATINGS.get(seat.player)
        if name_key(seat.label) == name_key(other.label):
            return None
        return (self._profiles.rating(seat.label) or FIRST_RATING).points

    def offered_level(self, session: Session) -> Rung | None:
        """The even game, or after a win at least the next level. None if it is the one that is being played."""
        if len(session.people) != 1 or session.setup.needs_real_time:
            return None
        person, opponent = _person_and_opponent(session)
        try:
            rating = self._profiles.rating(person.label)
        except FuzbaiError:
            return None
        level = even_level(rating or FIRST_RATING, conditions_of(person, session.speed))
        if winner(session) is session.people[0]:
            harder = [rung for rung in LADDER if rung.rating > RATINGS.get(opponent.player, 0.0)]
            if harder and level not in harder:
                level = harder[0]
        return None if level.key == opponent.player else level

    def _level_offers(self, session: Session) -> list[Offer]:
        level = self.offered_level(session)
        if level is None:
            return []
        won = winner(session) is session.people[0]
        return [(f"{'Next' if won else 'Even game'}: {level.name}, level {LADDER.index(level) + 1}", Choice.LEVEL)]


def _person_and_opponent(session: Session) -> tuple[Seat, Seat]:
    team = session.people[0]
    return session.setup.seats[team], session.setup.seats[team.opponent]
