import socket
import subprocess
import sys

from PySide6.QtCore import Qt

from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.recording.library import describe
from tests.play.live.test_arming import is_hold
from tests.play.seats.test_files import agent_file
from tests.served import Caller, command
from tests.stand_in import StandIn
from tests.support import until


def test_a_remote_seat_shows_its_traffic_and_follows_the_management_port(qtbot, open_window):
    play = open_window("remote", "human", ports=Ports(0, 0, 0)).play
    box = play.panel.remote
    qtbot.waitUntil(lambda: "http" in box.lines[0].text())
    red, manage = (Caller(int(line.text().split(":")[-1].split()[0])) for line in (box.lines[0], box.manage))
    red.send(command(1, 0.9))
    red.call("POST", "/Motors/SendCommand", {"commands": [command(9)]})
    qtbot.waitUntil(lambda: "unknown drive" in box.errors[0].text() and "requests/s" in box.lines[0].text())
    manage.post("/teams", {"red": "<i>A</i>", "blue": "B"})
    manage.post("/start")
    qtbot.waitUntil(lambda: play.session.board.mode is PlayMode.PLAYING and play.session.frame.rod_position[0] > 0.89)
    assert play.strip.names == ("<i>A</i>", "B") and not play.panel.lineup.speed.isEnabled()
    box.curtain.click()
    qtbot.waitUntil(lambda: not red.get("/State")["motorsReady"])


def test_a_taken_port_is_named_in_the_window(qtbot, open_window):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        play = open_window("remote", "idle", ports=Ports(port, 0, 0), start=True).play
        assert f"Port {port} is taken" in play.notice.words.text() and not play.session.running


def test_the_live_screen_records_and_disarms_on_escape_lost_focus_and_quit(qtbot, open_window, home):
    window = open_window()
    live = window.live()

    def arm():
        qtbot.waitUntil(live.panel.arm.isEnabled, timeout=30_000)
        table.posts.clear()
        live.panel.arm.click()
        qtbot.waitUntil(lambda: live.session.status.armed and len(table.posts) > 2)

    def disarmed(reason):
        qtbot.waitUntil(lambda: live.notice.isVisible() and reason in live.notice.words.text())
        assert is_hold(table.posts[-1]) and not live.session.status.armed

    with StandIn() as table:
        live.address.setText(table.url)
        live.connect_button.click()
        live.session.toggle_recording()
        arm()
        assert len(live.view.scene.ghosts) == 2
        qtbot.keyClick(live.view, Qt.Key.Key_Escape)
        disarmed("Stop")
        arm()
        live.controls.lost.emit("The window lost focus")
        disarmed("focus")
        table.delay = 0.5
        qtbot.waitUntil(lambda: live.card.isVisible() and "Stale" in live.card.title.text())
        table.delay = 0
        qtbot.waitUntil(lambda: live.session.status.health.rate > 30)
        arm()
        window.shut_down()
        assert is_hold(table.posts[-1])
    assert len(list((home / "logs").glob("*.h5"))) == 1


def test_an_armed_agent_file_drives_on_through_record_and_its_error_is_shown(qtbot, open_window, tmp_path):
    live = open_window().live()
    path = agent_file(tmp_path, f"assert not os.path.exists('fail'); return [{command(1, 0.9)}]")
    live.panel.driver.addItem("agent", path)
    live.panel.driver.setCurrentIndex(live.panel.driver.findData(path))

    def armed():
        if live.panel.arm.isEnabled() and (not pressed or "Press Arm again" in live.notice.words.text()):
            pressed.append(live.panel.arm.click())
        return bool(live.session.status and live.session.status.armed)

    with StandIn() as table:
        pressed = []
        live.address.setText(table.url)
        live.connect_button.click()
        qtbot.waitUntil(armed, timeout=30_000)
        live.panel.record.click()
        qtbot.waitUntil(lambda: live.session.status.recording)
        table.posts.clear()
        qtbot.waitUntil(lambda: len(table.posts) > 10)
        live.notice.say("An earlier warning, which must not hide the disarming")
        (tmp_path / "fail").touch()
        qtbot.waitUntil(lambda: "Disarmed" in live.notice.words.text())
        assert "AssertionError" in live.notice.words.text()
        assert is_hold(table.posts[-1])
        live.hang_up()


def test_a_terminated_window_ends_cleanly(qtbot, home):
    with subprocess.Popen([sys.executable, "-m", "fuzbai_app", "play", "--blue", "club", "--start"]) as window:
        log = until(lambda: next((home / "logs").glob("*.h5"), None))
        until(lambda: describe(log).seconds > 1)
        window.terminate()
    assert window.returncode == 0 and describe(log).finished
