"""What the guide's panel shows at each step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fuzbai_app.analysis.guide.faults import Comparison


class GuideOffer(NamedTuple):
    text: str
    act: Callable[[], object]


class Paragraph(NamedTuple):
    heading: str
    text: str
    colour: str = ""  # of what stands for it on the table
    boxed: bool = False  # so that it stands out


@dataclass(frozen=True)
class GuideCard:
    heading: str
    title: str
    offers: Sequence[GuideOffer]  # the first is the one to press
    paragraphs: Sequence[Paragraph] = ()
    numbers: Sequence[Comparison] = ()
    sides: tuple[str, str] = ("", "")  # red's name and blue's, above the numbers
    note: str = ""

    @property
    def words(self) -> object:
        """All but the offers, to tell whether the text has changed."""
        return self.heading, self.title, self.paragraphs, self.numbers, self.sides, self.note
