"""A plain video of one stretch of a log, seen from above."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from fuzbai_app.analysis.summary import table_line
from fuzbai_app.present.clips.encoder import Picture, write_mp4
from fuzbai_app.present.clips.takes import Take, TimeMap
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.flat_table import paint_scene
from fuzbai_app.present.drawing.score_strip import ScoreStrip
from fuzbai_app.present.drawing.text import write
from fuzbai_app.present.reports.document import ensure_application
from fuzbai_app.present.review.replay import scene_at
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.jobs import Progress

_RATE = 50
_WIDTH, _HEIGHT = 1024, 720
_TABLE_BOX = QRectF(12, 64, _WIDTH - 24, _HEIGHT - 90)
_FOOT_BOX = QRectF(12, _HEIGHT - 24, _WIDTH - 24, 20)


def write_clip(log: MatchLog, path: Path, start: float, end: float, speed: float, progress: Progress) -> None:
    ensure_application()
    strip, state = ScoreStrip(), "" if speed == 1 else f"{speed:g}×"
    strip.setFixedWidth(_WIDTH)

    def pictures() -> Iterator[Picture]:
        for time in np.arange(start, end, speed / _RATE).tolist():
            scene, image = scene_at(log, time), QImage(_WIDTH, _HEIGHT, QImage.Format.Format_RGBX8888)
            strip.show_moment(log.header.titles, scene.score, log.clock.text(time), state)
            image.fill(QColor(colours.BACKGROUND))
            with QPainter(image) as painter:
                strip.render(painter, QPoint())
                paint_scene(painter, _TABLE_BOX, scene)
                write(painter, _FOOT_BOX, table_line(log.table), 13, colours.MUTED)
            yield image, Take(log, TimeMap.steady(time, time + speed / _RATE, speed)).sounds
            progress((time - start) / (end - start))

    write_mp4(pictures(), path, (_WIDTH, _HEIGHT), _RATE)
