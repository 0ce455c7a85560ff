"""The settings of picture and sound, which hold for every game."""

from PySide6.QtWidgets import QCheckBox, QWidget

from fuzbai_app.controllers.context import SharedModels
from fuzbai_app.present.quality import QUALITY_CHOICES
from fuzbai_app.ui.viewport.widget import TableView, view_chooser
from fuzbai_app.ui.widgets.basic import choose, chooser, form, row


class PreferencesForm(QWidget):
    def __init__(self, models: SharedModels, view: TableView) -> None:
        super().__init__()
        self._models, self._view = models, view
        self.quality = chooser(((text, key) for key, text in QUALITY_CHOICES.items()), self._chosen, "Picture")
        self.clips = chooser([("Wide", False), ("Upright, for a phone", True)], self._chosen, "Saved clips")
        self.sound, self.shake = QCheckBox("Sound"), QCheckBox("Shake on hard hits")
        for switch in (self.sound, self.shake):
            switch.clicked.connect(self._chosen)
        layout = form(("View", view_chooser(view)), ("Picture", self.quality), ("Clips", self.clips))
        layout.addRow(row(self.sound, self.shake))
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(4)
        self.setLayout(layout)
        self.show_state()

    def show_state(self) -> None:
        settings = self._models.settings
        choose(self.quality, settings.quality)
        choose(self.clips, settings.upright_clips)
        self.sound.setChecked(not settings.muted)
        self.shake.setChecked(settings.shake)

    def _chosen(self) -> None:
        settings = self._models.settings
        settings.quality, settings.upright_clips = self.quality.currentData(), self.clips.currentData()
        settings.muted, settings.shake = not self.sound.isChecked(), self.shake.isChecked()
        self._view.set_quality(settings.quality)
        self._models.shell.save_settings()
