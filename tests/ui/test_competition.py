from PySide6.QtCore import Qt

from fuzbai_app.recording.reader import load_log
from fuzbai_app.ui.competition.dialogs import TeamDialog
from tests.served import free_ports, playing
from tests.stand_in import StandIn


def test_a_day_in_the_window(qtbot, open_window):
    window, (port,) = open_window(), free_ports(1)
    screen = window.competition()
    screen.create_new("Cup", 2024, 2, 0.5, 5)
    for name, agent in (("<i>Net</i>", "remote"), ("Club", "club")):
        screen.teams.add()
        dialog = screen.findChildren(TeamDialog)[-1]
        dialog.agent.select(agent)
        dialog.port.setValue(port)
        dialog.accept()
        assert "name" in dialog.fault.text()
        dialog.name.setText(name)
        dialog.accept()
    read = screen.day.store.read
    with playing(port):
        qtbot.waitUntil(screen.start.isEnabled)
        screen.start.click()
        qtbot.waitUntil(lambda: bool(screen.audience.tables.tables), timeout=60_000)
        qtbot.waitUntil(lambda: read().qualified, timeout=60_000)

        screen.tabs.setCurrentWidget(screen.knock_out)
        screen.play_here(read().game("Final", 1, 2))
        qtbot.keyClick(window.windowHandle(), Qt.Key.Key_Return)
        qtbot.waitUntil(lambda: read().game("Final", 1, 2).settled, timeout=30_000)
    window.play.card.buttons[0].click()
    log = load_log(screen.day.store.logs / read().game("Final", 1, 2).log)
    assert (log.header.names, 0 in log.commands.rod) == (("<i>Net</i> (agent)", "Club (people)"), True)
    assert window.current is screen

    with StandIn() as table:
        table.score = 2, 2
        screen.follow_live(read().game("Final", 2, 1))
        live = window.live()
        live.address.setText(table.url)
        live.connect_button.click()
        qtbot.waitUntil(live.fixture_bar.main.isEnabled, timeout=30_000)
        live.fixture_bar.main.click()
        qtbot.waitUntil(lambda: live.status.log is not None)
        qtbot.wait(600)
        table.score = 2, 3
        qtbot.waitUntil(lambda: live.status.goals == (0, 1))
        live.fixture_bar.main.click()
    assert read().game("Final", 2, 1).counted == (0, 1)
    qtbot.waitUntil(lambda: screen.knock_out.grid.topLevelItemCount() == 2)
    screen.knock_out.grid.setCurrentItem(screen.knock_out.grid.topLevelItem(0))
    qtbot.waitUntil(screen.knock_out.review.isEnabled)
    screen.knock_out.review.click()
    assert window.review().match.analysis.log.path.parent == screen.day.store.logs
