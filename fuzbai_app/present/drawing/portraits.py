"""Each level's look: a red figure on its rod, with a face and a hat of its own."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from fuzbai_app.present.drawing import colours

_INK = "#23201f"


def _line(path: str, colour: str = _INK, width: float = 2) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>'


def _shape(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="{colour}"/>'


def _disc(x: float, y: float, radius: float, colour: str, rim: str = "none") -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}" stroke="{rim}" stroke-width="1.8"/>'


def _hair(colour: str) -> str:
    return _shape("M30 43Q27 19 50 19Q73 19 70 43Q68 32 60 29Q47 35 34 32Q31 36 30 43Z", colour)


# The picture is 100 wide and 100 high, and the eyes are at (42, 44) and (58, 44).
_SMILE, _SMIRK, _LEVEL = _line("M43 54Q50 60 57 54"), _line("M44 56Q52 58 57 53"), _line("M45 56H55")
_FROWN = _line("M37 37L46 40M63 37L54 40", width=2.4)
_DOME = "M30 35Q30 16 50 16Q70 16 70 35Z"


class _Costume(NamedTuple):
    backdrop: str
    skin: str
    parts: tuple[str, ...]  # drawn over the face, in this order


_COSTUMES = {
    "level1": _Costume(
        "#5fb878",
        "#f6cfa8",
        (_shape(_DOME, "#ffd24d"), _line("M30 35H79", "#e09a1b", 4), _line("M50 16V10M41 9H59", "#ffffff"), _SMILE),
    ),
    "level2": _Costume(
        "#45b0a8",
        "#e8b58a",
        (
            *(_disc(x, y, 7.5, "#8a4b22") for x, y in ((33, 30), (41, 23), (51, 21), (60, 23), (67, 30))),
            *(_disc(x, 44, 6.5, "none", _INK) for x in (42, 58)),
            _disc(50, 56, 2, _INK),
        ),
    ),
    "level3": _Costume(
        "#e8923c",
        "#c98d5f",
        (_line("M31 32H69M69 32L78 27M69 32L79 36", "#ffffff", 5), _FROWN, _line("M44 56H56", "#ffffff", 4.5)),
    ),
    "level4": _Costume(
        "#7fa04b",
        "#f0c39b",
        (_shape(_DOME, "#6b4526"), _line("M29 54V34H71V54", "#e5d3b3", 8), _LEVEL),
    ),
    "level5": _Costume(
        "#7d6bd1",
        "#e2a97e",
        (
            _shape(_DOME, "#2c2f3a"),
            _line("M35 44H65", _INK, 10),
            *(_disc(x, 44, 2.6, "#ffffff") for x in (42, 58)),
            _SMIRK,
        ),
    ),
    "level6": _Costume(
        "#d96aa0",
        "#8d5a3b",
        (_disc(50, 15, 8, _INK), _hair(_INK), _line("M33 31Q50 23 67 31", "#ffd24d", 3), _SMILE),
    ),
    "level7": _Costume(
        "#4f93d6",
        "#f3c9a4",
        (
            _hair("#d9a441"),
            _line("M38 38H46M54 38H62", "#8a6420"),
            _SMIRK,
            _line("M39 68L46 74M61 68L54 74", "#fff", 4),
        ),
    ),
    "level8": _Costume(
        "#3f7f78",
        "#b97c52",
        (
            _hair("#3b2a20"),
            _disc(58, 44, 8, "none", "#fff3c4"),
            _line("M58 33V39M58 49V55M47 44H53M63 44H69", "#fff3c4", 1.6),
            _line("M37 39L46 41M44 57H52"),
        ),
    ),
    "level9": _Costume(
        "#5661c9",
        "#eab994",
        (
            _shape("M42 31L39 13L46 19L50 6L54 19L61 13L58 31Z", "#58e0c0"),
            _line("M37 50H43M57 50H63", _INK, 2.6),
            _FROWN,
            _LEVEL,
        ),
    ),
    "level10": _Costume(
        "#66758a",
        "#d9a57c",
        (
            _hair("#e6e9ee"),
            _shape("M30 46Q31 72 50 73Q69 72 70 46Q64 53 50 50Q36 53 30 46Z", "#e6e9ee"),
            _line("M37 39H46M54 39H63", "#ffffff", 3),
            _LEVEL,
        ),
    ),
    "level11": _Costume(
        "#8a6416",
        "#c9d2dc",
        (
            _shape("M31 32L28 11L40 20L50 6L60 20L72 11L69 32Z", "#ffd24d"),
            _disc(50, 24, 3, colours.RED),
            _line("M37 44H63", _INK, 9),
            _line("M39 44H45M55 44H61", "#6ff0ff", 3),
            _line("M44 55V58M48 55V58M52 55V58M56 55V58", _INK, 1.6),
        ),
    ),
}


@cache
def _picture(level: str) -> QSvgRenderer:
    costume = _COSTUMES[level]
    parts = (
        f'<rect width="100" height="100" rx="12" fill="{costume.backdrop}"/>',
        '<circle cx="50" cy="46" r="38" fill="#ffffff" opacity="0.16"/>',
        _shape("M0 77H100V85H0Z", "#aeb7c2"),
        _shape("M0 78H100V80H0Z", "#f2f5f8"),
        _shape("M43 58H57V70H43Z", costume.skin),
        _shape("M29 100L25 78Q25 67 38 67H42Q50 74 58 67H62Q75 67 75 78L71 100Z", colours.RED),
        _line("M34 72V99M66 72V99", "#ffffff", 1.5),
        _disc(50, 43, 20, costume.skin),
        *(_disc(x, 44, 2.3, _INK) for x in (42, 58)),
        *costume.parts,
    )
    return QSvgRenderer(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{"".join(parts)}</svg>'.encode()
    )


def paint_portrait(painter: QPainter, box: QRectF, level: str) -> None:
    """`box` is square."""
    _picture(level).render(painter, box)
