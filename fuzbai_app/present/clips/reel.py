"""Videos of the 3D table, with sound: moments to share, and a coach's reel that stops to explain each."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.clips.director import REPLAY, Director
from fuzbai_app.present.clips.encoder import Picture, write_mp4
from fuzbai_app.present.clips.takes import Take, TimeMap
from fuzbai_app.present.clips.titles import Titles, paint_titles
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.flat_table import paint_scene
from fuzbai_app.present.quality import HIGH, MEDIUM, in_software
from fuzbai_app.present.rendering.offscreen import NoOpenGLError, OffscreenTable
from fuzbai_app.present.reports.document import ensure_application
from fuzbai_app.present.review.highlights import Highlight
from fuzbai_app.present.review.replay import advice_in_words, with_advice
from fuzbai_app.present.scene import Scene
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.jobs import Progress

WIDE, UPRIGHT = (1280, 720), (720, 1280)
_RATE = 30
_PAUSE = 3.0  # s for which the kick stands still, with the twin's view of it
_AFTER_PAUSE = 0.15  # s of play before the kick, from which the replay goes on
_FLAT = "Drawn flat, since this computer has no OpenGL 3.3."


class _Captioned(NamedTuple):
    take: Take
    caption: str
    foot: str
    scorer: Team | None = None


_Moment = tuple[list[_Captioned], float, float]  # with the shares of the work that are done before and after it


def write_highlights(log: MatchLog, chosen: Sequence[Highlight], path: Path, upright: bool, progress: Progress) -> None:
    """Each in real time, and then replayed."""

    def moments() -> Iterator[_Moment]:
        for number, highlight in enumerate(chosen):
            director = Director(log, highlight, upright)
            takes = [_Captioned(director.live(), "", "", director.scorer)]
            takes += [_Captioned(take, highlight.caption, "") for take in director.replay()]
            yield takes, number / len(chosen), (number + 1) / len(chosen)

    _write(moments(), path, UPRIGHT if upright else WIDE, progress)


def write_reel(
    games: Iterable[tuple[MatchLog, list[Highlight]]], count: int, path: Path, upright: bool, progress: Progress
) -> None:
    """`count` is the number of games."""

    def moments() -> Iterator[_Moment]:
        for done, (log, chosen) in enumerate(games):
            game = f"Game {done + 1} of {count}, " if count > 1 else ""
            for number, highlight in enumerate(chosen):
                foot = f"{game}{log.header.date}. Moment {number + 1} of {len(chosen)}."
                before, after = ((done + n / len(chosen)) / count for n in (number, number + 1))
                yield _explained(log, highlight, upright, foot), before, after

    _write(moments(), path, UPRIGHT if upright else WIDE, progress)


def _explained(log: MatchLog, highlight: Highlight, upright: bool, foot: str) -> list[_Captioned]:
    director, verdict = Director(log, highlight, upright), highlight.verdict
    takes = [_Captioned(director.build_up(), highlight.caption, foot)]
    if verdict and (words := advice_in_words(verdict.options, verdict.cover)):
        pace = TimeMap.steady(highlight.kick, highlight.kick, hold=_PAUSE)
        marks = partial(with_advice, options=verdict.options, cover=verdict.cover)
        takes.append(_Captioned(Take(log, pace, director.overview, "Paused", marks=marks), words, foot))
    return takes + [_Captioned(take, highlight.caption, foot) for take in director.replay(_AFTER_PAUSE)]


def _write(moments: Iterable[_Moment], path: Path, size: tuple[int, int], progress: Progress) -> None:
    def pictures(camera: _FilmCamera) -> Iterator[Picture]:
        for takes, before, after in moments:
            count = sum(_picture_count(captioned.take) for captioned in takes)
            for number, picture in enumerate(picture for captioned in takes for picture in camera.film(captioned)):
                yield picture
                progress(before + (after - before) * number / count)

    ensure_application()
    with closing(_FilmCamera(size)) as camera:
        write_mp4(pictures(camera), path, size, _RATE)


def _picture_count(take: Take) -> int:
    return max(1, round(take.pace.seconds * _RATE))


class _FilmCamera:
    """Without OpenGL it draws the table flat, and says so in the picture."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._table: OffscreenTable | None
        try:
            self._table = OffscreenTable()
        except NoOpenGLError:
            self._table = None

    def film(self, captioned: _Captioned) -> Iterator[Picture]:
        take, caption, foot, scorer = captioned
        log, last_time = take.log, None
        foot = foot if self._table else f"{_FLAT} {foot}"
        for number in range(_picture_count(take)):
            shown = number / _RATE
            if (time := take.pace.played_at(shown)) != last_time:
                scene, last_time = take.scene(shown), time
                image = self._picture(scene, still=not callable(take.camera))
                cheered = scorer if take.cheering(shown) else None
                clock = "" if take.label == REPLAY else log.clock.text(time)
                words = clock, take.label, take.speed_text(shown), cheered, caption, foot
                paint_titles(image, Titles(log.header.titles, scene.score, *words))
            yield image, () if number else take.sounds

    def _picture(self, scene: Scene, still: bool) -> QImage:
        if self._table:
            quality = MEDIUM._replace(edges="all") if in_software(self._table.name) else HIGH
            return self._table.picture(scene, self._size, quality, still)
        image = QImage(*self._size, QImage.Format.Format_RGBX8888)
        image.fill(QColor(colours.BACKGROUND))
        with QPainter(image) as painter:
            paint_scene(painter, QRectF(image.rect()).adjusted(12, 76, -12, -100), scene)
        return image

    def close(self) -> None:
        if self._table:
            self._table.close()
