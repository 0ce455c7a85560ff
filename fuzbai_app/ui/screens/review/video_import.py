"""From a dropped video to its log: marking, the import, and its account."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from fuzbai_app.controllers.video.marking import Marking
from fuzbai_app.importing.account import Account, without_flags
from fuzbai_app.importing.csv.batch import free_name
from fuzbai_app.importing.video.match import import_to
from fuzbai_app.ui.screens.review.marking_dialog import MarkingDialog
from fuzbai_app.ui.widgets.jobs import SHORT_GRACE, JobStrip
from fuzbai_app.ui.widgets.notices import Notice, message_box


class VideoImport:
    def __init__(self, jobs: JobStrip, notice: Notice, folder: Path, open_log: Callable[[Path], None]) -> None:
        self._jobs, self._notice, self._folder, self._open_log = jobs, notice, folder, open_log
        self._markings: dict[Path, Marking] = {}  # so that a cancelled or refused import costs no annotations
        self.dialog: MarkingDialog | None = None

    def begin(self, parent: QWidget, path: Path) -> None:
        if self._jobs.busy:
            self._notice.say("Wait for the work in progress, or cancel it.")
            return
        self.shut_down()
        self._notice.hide()
        marking = self._markings.setdefault(path, Marking(path))
        self.dialog = MarkingDialog(parent, marking)
        self.dialog.unreadable.connect(self._notice.say)
        self.dialog.accepted.connect(lambda: self._run(parent, marking))
        self.dialog.finished.connect(lambda _: setattr(self, "dialog", None))
        self.dialog.open()

    def shut_down(self) -> None:
        if self.dialog:
            self.dialog.reject()

    def _run(self, parent: QWidget, marking: Marking) -> None:
        log = free_name(self._folder, marking.path.stem)

        def finish(account: Account) -> None:
            self._open_log(log)
            tell(self._notice, account)

        def refuse(why: str) -> None:
            self._notice.say(without_flags(why), "Back to the video", partial(self.begin, parent, marking.path))

        work = partial(import_to, marking.path, marking.annotations(), log)
        self._jobs.run(f"Importing {marking.path.name}", work, finish, refuse, SHORT_GRACE)


def tell(notice: Notice, account: Account) -> None:
    """What matters most in place, and the rest on request."""

    def show_all() -> None:
        text = without_flags("\n\n".join(account.lines))
        box = message_box(notice, text, QMessageBox.Icon.NoIcon, "The import")
        box.addButton(QMessageBox.StandardButton.Close)
        box.open()

    paragraphs = account.findings, account.cautions, account.closing
    notice.say(without_flags("\n".join(" ".join(lines) for lines in paragraphs if lines)), "Details", show_all)
