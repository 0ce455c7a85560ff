"""Asking how long to adapt the champion to a fitted table, and where to save it."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from fuzbai_app.calibration.fitting.result import Fit
from fuzbai_app.learning.training.adaptation import Adaptation, adapt_champion, check_adaptable
from fuzbai_app.learning.training.config import MAX_MINUTES, training_threads
from fuzbai_app.recording.outputs import write_output
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.widgets.basic import form, label
from fuzbai_app.ui.widgets.dialogs import Dialog, file_to_save
from fuzbai_app.ui.widgets.jobs import JobStrip
from fuzbai_app.ui.widgets.notices import Notice

ADAPT = "Adapt the champion to this table"
_WHAT_HAPPENS = (
    "A copy of the champion trains on tables like the one that you fitted, which vary as much as the fit is "
    "uncertain. Then both play new games against pro, so that you can see what was gained. Those games add about a "
    "third to the time.\n\nThis uses every core. If you cancel, what was learned so far stays saved."
)


class AdaptDialog(Dialog):
    def __init__(self, parent: QWidget, fit: Fit, jobs: JobStrip, notice: Notice) -> None:
        self._fit, self._jobs, self._notice = fit, jobs, notice
        self.minutes = QDoubleSpinBox(decimals=1, minimum=0.1, maximum=MAX_MINUTES, suffix=" minutes", value=10.0)
        self.minutes.setAccessibleName("Minutes of training")
        parts = label(_WHAT_HAPPENS, wrap=True), form(("Train for", self.minutes))
        super().__init__(parent, ADAPT, "Choose a file and start…", *parts)
        self.setMinimumWidth(460)

    def accept(self) -> None:
        if path := file_to_save(self, "Save the adapted agent", Path.home() / "adapted", {".npz": "Trained agent"}):
            work = partial(adapt_champion, self._fit, path, self.minutes.value(), training_threads())
            self._jobs.run("Adapting the champion", partial(write_output, path, [], work), partial(_tell, self._notice))
            super().accept()


def _tell(notice: Notice, adaptation: Adaptation) -> None:
    notice.say("\n".join(adaptation.lines()))


def offer_to_adapt(parent: QWidget, fit: Fit | None, jobs: JobStrip, notice: Notice) -> None:
    if fit is None:
        notice.say("There is no fit to adapt the champion to yet. Press Fit first.")
        return
    with reporting(notice.say):
        check_adaptable(fit.dataset.table)
        AdaptDialog(parent, fit, jobs, notice).open()
