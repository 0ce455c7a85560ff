"""A report: headings, tables and pictures, saved as one HTML file, a PDF or a PNG."""

import base64
import os
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QPoint, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QImage,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication, QWidget

from fuzbai_app.present.drawing import theme
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause, replacing
from fuzbai_app.runtime.pages import template
from fuzbai_app.runtime.stopping import raise_if_stopped, uninterrupted

WIDTH = 900
_SHARPNESS = 2
_TALLEST_PNG = 30_000


def ensure_application() -> None:
    """Pictures need Qt but no screen."""
    if QApplication.instance() is None:
        if sys.platform == "linux":  # elsewhere there is always a screen, and only it has the fonts
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        # On a Mac, the process would otherwise appear in the Dock and take the keyboard from the window.
        os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"
        theme.apply(QApplication(["fuzbai"]))


def picture_of(widget: QWidget, width: int, height: int) -> QImage:
    """Draw a widget that was made for this alone, and dispose of it."""
    holder = QWidget()
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.resize(width, height)
    widget.setParent(holder)
    widget.resize(width, height)
    holder.show()
    image = QImage(width * _SHARPNESS, height * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    for _ in range(2):  # a plot's axes learn how much room they need from being drawn
        QCoreApplication.processEvents()
        widget.render(image, QPoint())
    holder.deleteLater()
    QCoreApplication.sendPostedEvents(holder, QEvent.Type.DeferredDelete)
    return image


class _EmbeddedImage(NamedTuple):
    offset: int  # of its PNG in the document's temporary file
    length: int
    width: int
    height: int


_Kind = Literal["title", "heading", "text", "aside", "table", "pictures"]
_Section = list[tuple[_Kind, object]]  # report.html lays it out


class Document:
    """All text is escaped, so callers pass users' words as they are.

    Pictures wait in a temporary file and are saved a section at a time, so a long report needs no more memory.
    """

    def __init__(self, title: str) -> None:
        ensure_application()
        self._title = title
        self._sections: list[_Section] = [[]]  # each begins a page
        self._pictures = tempfile.SpooledTemporaryFile(2**23)  # noqa: SIM115
        weakref.finalize(self, self._pictures.close)

    def new_page(self) -> None:
        if self._sections[-1]:
            self._sections.append([])

    def title(self, text: str) -> None:
        self.new_page()
        self._sections[-1].append(("title", text))

    def heading(self, text: str) -> None:
        self._sections[-1].append(("heading", text))

    def text(self, text: str, lead: str = "") -> None:
        """`lead` comes first, in bold."""
        self._sections[-1].append(("text", (lead, text)))

    def aside(self, text: str) -> None:
        """In small print, if there is any."""
        if text:
            self._sections[-1].append(("aside", text))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self._sections[-1].append(("table", (header, list(rows))))

    def pictures(self, widgets: Sequence[QWidget], height: int, across: int = 0) -> None:
        """Side by side, across the page."""
        width, row = WIDTH // (across or len(widgets)) - 8, []
        with uninterrupted():
            images = [_png(picture_of(widget, width, height)) for widget in widgets]
        try:
            for png in images:
                offset = self._pictures.seek(0, os.SEEK_END)
                row.append(_EmbeddedImage(offset, self._pictures.write(png), width, height))
        except OSError as error:
            raise FuzbaiError(f"Cannot keep the report's pictures in the temporary folder: {cause(error)}.") from None
        self._sections[-1].append(("pictures", row))

    def save(self, path: Path, progress: Callable[[float], None] = lambda _: None) -> None:
        writers = {".html": self._write_html, ".pdf": self._write_pdf, ".png": self._write_picture}
        if path.suffix.lower() not in writers:
            raise FuzbaiError(f"Cannot tell the format of {path}: its name must end in {' or '.join(writers)}.")

        def sections() -> Iterator[_Section]:
            for done, section in enumerate(self._sections):
                progress(done / len(self._sections))
                yield section

        with replacing(path) as scratch, scratch.open("wb") as file:
            writers[path.suffix.lower()](sections(), file)
            raise_if_stopped()

    def _read(self, picture: _EmbeddedImage) -> bytes:
        self._pictures.seek(picture.offset)
        return self._pictures.read(picture.length)

    def _html(
        self, sections: Iterable[_Section], source: Callable[[_EmbeddedImage], str], browser: bool
    ) -> Iterator[str]:
        return template("report.html").generate(
            title=self._title, width=WIDTH, sections=sections, source=source, for_browser=browser
        )

    def _write_html(self, sections: Iterable[_Section], file: BinaryIO) -> None:
        def embedded(picture: _EmbeddedImage) -> str:
            return "data:image/png;base64," + base64.b64encode(self._read(picture)).decode()

        for text in self._html(sections, embedded, browser=True):
            file.write(text.encode())

    def _laid_out(self, section: _Section) -> QTextDocument:
        document = QTextDocument()

        def attached(picture: _EmbeddedImage) -> str:
            name, image = f"picture:{picture.offset}", QImage.fromData(self._read(picture))
            image.setDevicePixelRatio(_SHARPNESS)
            document.addResource(QTextDocument.ResourceType.ImageResource.value, QUrl(name), image)
            return name

        document.setDocumentMargin(24)
        document.setHtml("".join(self._html([section], attached, browser=False)))
        document.setTextWidth(WIDTH + 48)
        return document

    def _write_pdf(self, sections: Iterable[_Section], file: BinaryIO) -> None:
        # Qt writes to a buffer that is emptied as it fills, so that a full disk is Python's error.
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(self._title)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(8, 8, 8, 8))
        scale = writer.width() / (WIDTH + 48)
        page = QSizeF(WIDTH + 48, writer.height() / scale)
        with QPainter(writer) as painter:
            for index, section in enumerate(sections):
                document = self._laid_out(section)
                document.setPageSize(page)
                for number in range(document.pageCount()):
                    if index or number:
                        writer.newPage()
                    painter.resetTransform()
                    painter.scale(scale, scale)
                    painter.translate(0, -number * page.height())
                    _draw(document, painter, QRectF(0, number * page.height(), page.width(), page.height()))
                _drain(buffer, file)
        _drain(buffer, file)

    def _write_picture(self, sections: Iterable[_Section], file: BinaryIO) -> None:
        document = self._laid_out([part for section in sections for part in section])
        size = (document.size() * 1.5).toSize()
        if size.height() > _TALLEST_PNG:
            raise FuzbaiError("The report is too long for one picture. Save it as HTML or PDF.")
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(QColor("white"))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(1.5, 1.5)
            _draw(document, painter, QRectF(QPoint(), document.size()))
        file.write(_png(image))


def _draw(document: QTextDocument, painter: QPainter, part: QRectF) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette = QPalette(QColor("white"))
    context.clip = part
    painter.setClipRect(part)
    document.documentLayout().draw(painter, context)


def _drain(buffer: QBuffer, file: BinaryIO) -> None:
    file.write(buffer.data().data())
    buffer.close()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly | QBuffer.OpenModeFlag.Truncate)


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
