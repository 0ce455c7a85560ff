"""Whether the twin can be trusted, at a glance."""

from PySide6.QtWidgets import QFrame, QWidget

from fuzbai_app.calibration.checking.verdicts import Grade, Verdict, Verdicts
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.widgets.basic import column, label, row

_COLOURS = {Grade.GOOD: "#5fd08a", Grade.ROUGH: colours.ACCENT, Grade.POOR: "#ff7a6e", None: colours.MUTED}
_BASIS = {
    True: "This is the fit, tested on segments that it did not see.",
    False: "This is with the sliders' values. Press Fit to look for better ones.",
}


class _VerdictCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.reason, self.experiment = label(), label(style="muted", wrap=True), label(wrap=True)
        self.setLayout(column(self.title, self.reason, self.experiment, None, margin=7, spacing=2))

    def show_verdict(self, verdict: Verdict) -> None:
        colour = _COLOURS[verdict.grade]
        self.setStyleSheet(
            f"_VerdictCard {{ background: {colours.PANEL}; border-left: 4px solid {colour} }}"
            "QLabel { background: none; font-size: 12px }"
        )
        self.title.setStyleSheet(f"color: {colour}; font-size: 15px; font-weight: 600")
        self.title.setText(f"{verdict.title}: {verdict.word}")
        self.reason.setText(verdict.reason)
        self.experiment.setText(f"Record next: {verdict.experiment}")
        self.experiment.setVisible(bool(verdict.experiment))


class VerdictBoard(QWidget):
    def __init__(self, action: QWidget) -> None:
        """`action` is what to do with a twin that can be trusted."""
        super().__init__()
        self.setAccessibleName("Can the twin be trusted?")
        self.summary = label(wrap=True)
        self.summary.setStyleSheet("font-size: 15px; font-weight: 600")
        self._basis, self.cards, cards = label(style="muted", wrap=True), [_VerdictCard() for _ in range(4)], row()
        for card in self.cards:
            cards.addWidget(card, 1)
        head = row(column(self.summary, self._basis, spacing=0), action)
        head.setStretch(0, 1)
        self.setLayout(column(head, cards, margin=8))
        self.clear()

    def clear(self) -> None:
        self.summary.setText("Comparing the twin with the logs…")
        for card in self.cards:
            card.hide()

    def show_verdicts(self, verdicts: Verdicts | None, held_out: bool) -> None:
        """With None the old ones stay in place, marked as out of date, so that nothing jumps while a slider moves."""
        self._basis.setText(_BASIS[held_out] if verdicts else "Working it out…")
        if verdicts:
            self.summary.setText(verdicts.summary)
            for card, verdict in zip(self.cards, verdicts.by_kind.values(), strict=True):
                card.show_verdict(verdict)
                card.show()
