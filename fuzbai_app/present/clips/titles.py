"""What is written over a clip's picture: the score, the shot's speed and a caption."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.text import CENTRE, LEFT, RIGHT, write

_PLATE = QColor(14, 17, 22, 225)
_MARGIN = 20  # pixels, as are all sizes here
_UPRIGHT_MARGIN = 96  # above and below, where a phone's own buttons lie
_BAR_HEIGHT, _NAME_WIDTH, _GOALS_WIDTH, _CLOCK_WIDTH = 46, 200, 52, 92
_CAPTION_SIZE = 22
_FOOT_HEIGHT, _LOGO_WIDTH = 26, 90


class Titles(NamedTuple):
    names: tuple[str, str]
    score: tuple[int, int] | None
    clock: str  # without one, the score is not shown either
    label: str = ""  # such as `Replay`
    speed: str = ""
    cheered: Team | None = None
    caption: str = ""
    foot: str = ""


def paint_titles(image: QImage, titles: Titles) -> None:
    edge = _UPRIGHT_MARGIN if image.height() > image.width() else _MARGIN
    area = QRectF(image.rect()).adjusted(_MARGIN, edge, -_MARGIN, -edge)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if titles.clock:
            _paint_score(painter, area, titles)
        foot = QRectF(area.left(), area.bottom() - _FOOT_HEIGHT + 12, area.width(), _FOOT_HEIGHT)
        _plate(painter, foot if titles.foot else foot.adjusted(foot.width() - _LOGO_WIDTH, 0, 0, 0), _PLATE)
        write(painter, foot.adjusted(10, 0, -_LOGO_WIDTH, 0), titles.foot, 14, colours.MUTED, LEFT)
        write(painter, foot.adjusted(foot.width() - _LOGO_WIDTH, 0, 0, 0), "FuzbAI", 17, colours.TEXT)
        bottom = _paint_caption(painter, area, foot.top() - 4, titles.caption)
        if titles.speed:
            _tag(painter, QRectF(area.left(), bottom - 76, 250, 68), titles.speed, 42, _PLATE, colours.ACCENT)
        if titles.label:
            top = area.top() + (_BAR_HEIGHT + 12 if titles.clock and edge == _UPRIGHT_MARGIN else 6)
            box = QRectF(area.left(), top, 124, 34)
            _tag(painter, box, titles.label.upper(), 19, QColor(colours.ACCENT), colours.BACKGROUND)
        if titles.cheered is not None:
            box = QRectF(0, 0, 330, 100)
            box.moveCenter(area.center())
            _tag(painter, box, "GOAL!", 68, QColor(colours.TEAM[titles.cheered]), "#ffffff")


def _plate(painter: QPainter, box: QRectF, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, 8, 8)


def _tag(painter: QPainter, box: QRectF, text: str, size: int, plate: QColor, colour: str) -> None:
    _plate(painter, box, plate)
    write(painter, box, text, size, colour)


def _paint_score(painter: QPainter, area: QRectF, titles: Titles) -> None:
    middle, half_clock = area.center().x(), _CLOCK_WIDTH / 2

    def beside(team: Team, start: float, width: float) -> QRectF:
        return QRectF(middle + start if team else middle - start - width, area.top(), width, _BAR_HEIGHT)

    half = half_clock + _GOALS_WIDTH + _NAME_WIDTH
    _tag(painter, beside(Team.BLUE, -half, 2 * half), titles.clock, 19, _PLATE, colours.MUTED)
    for team in Team:
        goals = str(titles.score[team]) if titles.score else ""
        _tag(painter, beside(team, half_clock, _GOALS_WIDTH), goals, 30, QColor(colours.TEAM[team]), "#ffffff")
        name = beside(team, half_clock + _GOALS_WIDTH + 12, _NAME_WIDTH - 22)
        write(painter, name, titles.names[team], 21, colours.TEXT, LEFT if team else RIGHT)


def _paint_caption(painter: QPainter, area: QRectF, bottom: float, caption: str) -> float:
    """Returns the height at which it begins."""
    if not caption:
        return bottom
    font, flags = painter.font(), CENTRE | Qt.TextFlag.TextWordWrap
    font.setPixelSize(_CAPTION_SIZE)
    font.setBold(False)
    painter.setFont(font)
    box = painter.boundingRect(area.adjusted(16, 0, -16, 0), flags, caption).adjusted(-1, 0, 1, 0)
    box.moveBottom(bottom - 8)
    _plate(painter, plate := box.adjusted(-15, -8, 15, 8), _PLATE)
    painter.setPen(QColor(colours.TEXT))
    painter.drawText(box, flags, caption)
    return plate.top()
