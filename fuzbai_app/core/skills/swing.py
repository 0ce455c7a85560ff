"""A kick under way."""

from fuzbai_app.core.table.commands import Command


class Swing:
    """Its command stands until its ticks have run out, whatever the cameras say."""

    def __init__(self) -> None:
        self.left = self._drive = 0
        self._position = self._angle = self._slide_speed = self._turn_speed = 0.0

    def start(self, command: Command, ticks: int) -> Command:
        self._drive, self._position, self._angle, self._slide_speed, self._turn_speed = command
        self.left = ticks
        return command

    def go_on(self) -> Command:
        self.left -= 1
        return Command(self._drive, self._position, self._angle, self._slide_speed, self._turn_speed)
