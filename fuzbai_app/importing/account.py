"""What an import tells its user."""

import re
from dataclasses import dataclass, field

from fuzbai_app.recording.log import Column

_AS_OPTIONS = re.compile(r" \(--[^)]*\)|, as in --[^ ]+ [^ ]+( or x,y,-)?(?=\.)| with --dates dmy or mdy")


@dataclass
class Account:
    item: str = "row"  # what the file is made of
    locator: str = "on line"  # and the words before the number of one
    summary: str = ""
    inferred: str = ""  # the calls that were made from the track
    assumed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # why the log may be wrong
    closing: list[str] = field(default_factory=list)  # how good the recording was, and how to make a better one

    def leave_out(self, numbers: Column, reason: str, part: str = "") -> None:
        """Notes that the file's items with these numbers are left out, or only a part of each, such as the ball."""
        if len(numbers):
            items = f"1 {self.item}" if len(numbers) == 1 else f"{len(numbers):,} {self.item}s"
            what = f"{part} in {items}" if part else items
            self.left_out.append(f"{what} {reason}, first {self.locator} {numbers.min()}.")

    @property
    def findings(self) -> list[str]:
        return [self.summary, self.inferred] if self.inferred else [self.summary]

    @property
    def cautions(self) -> list[str]:
        return [f"Warning: {line}" for line in self.warnings] + [f"Left out: {line}" for line in self.left_out]

    @property
    def lines(self) -> list[str]:
        complete = [] if self.left_out else [f"No {self.item}s were left out."]
        assumed = [f"Assumed: {line}" for line in self.assumed]
        return [*self.findings, *self.cautions, *complete, *assumed, *self.closing]


def without_flags(text: str) -> str:
    """An import's message for the window, without its hints about the command line."""
    return _AS_OPTIONS.sub("", text)
