import socket
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
from PySide6.QtGui import QImage

from fuzbai_app.ui.shell.spectators import SpectatorsDialog
from tests.stand_in import StandIn
from tests.viewers import first_news


def scanned(widget):
    picture = widget.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.array(picture.constBits()).reshape(picture.height(), -1)
    return cv2.QRCodeDetector().detectAndDecode(pixels)[0]


def test_the_switch_serves_what_each_screen_shows(qtbot, open_window):
    window = open_window("idle", "level1")
    window.spectators_button.click()
    dialog = window.findChild(SpectatorsDialog)
    with socket.create_server(("127.0.0.1", 0)) as other:
        dialog.port.setValue(port := other.getsockname()[1])
        dialog.switch.click()
        assert "is taken" in dialog.fault.text()
        assert not dialog.switch.isChecked()
    dialog.switch.click()
    address = f"http://127.0.0.1:{port}/"
    assert dialog.address.text() == address
    assert scanned(dialog.code) == address
    assert "Only this computer" in dialog.reach.text()
    dialog.accept()

    pool = ThreadPoolExecutor(1)

    def facts_with(*titles):
        news = pool.submit(first_news, address, lambda facts, _: tuple(t["title"] for t in facts["tables"]) == titles)
        qtbot.waitUntil(news.done, timeout=30_000)
        return news.result()[0]

    try:
        assert facts_with("Simulated table")["tables"][0]["names"] == list(window.play.session.setup.titles)
        with StandIn() as table:
            window.live().address.setText(table.url)
            window.live().connect_button.click()
            assert facts_with("Live table")["competition"] is None
            window.live().hang_up()
        window.competition().open_sample()
        assert len(facts_with()["competition"]["standings"]) == 5
    finally:
        window.spectators().stop()
        pool.shutdown()
    assert window.spectators_button.text() == "Spectators"
    socket.create_server(("127.0.0.1", port)).close()
