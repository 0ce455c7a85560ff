"""What an import tells its user."""

from dataclasses import dataclass, field

from fuzbai_app.recording.log import Column


@dataclass
class Account:
    summary: str = ""
    assumed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # why the log may be wrong

    def leave_out(self, lines: Column, reason: str, part: str = "") -> None:
        """The rows on these lines of the file, or only a part of each, such as the ball."""
        if len(lines):
            rows = "1 row" if len(lines) == 1 else f"{len(lines):,} rows"
            what = f"{part} in {rows}" if part else rows
            self.left_out.append(f"{what} {reason}, first on line {lines.min()}.")

    @property
    def cautions(self) -> list[str]:
        return [f"Warning: {line}" for line in self.warnings] + [f"Left out: {line}" for line in self.left_out]

    @property
    def lines(self) -> list[str]:
        complete = [] if self.left_out else ["No rows were left out."]
        return [self.summary, *self.cautions, *complete, *(f"Assumed: {line}" for line in self.assumed)]
