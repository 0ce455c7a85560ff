import shutil

import pytest
from PySide6.QtCore import Qt

from fuzbai_app.competition import organiser
from fuzbai_app.competition.model import GameEnd, GameState, KnockoutRound, Reason
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.present.drawing.text import fitted_name
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.folders import RESOURCES
from fuzbai_app.ui.screens.competition.dialogs import TeamDialog
from tests.served import Caller, free_ports, playing
from tests.stand_in import StandIn


def test_a_whole_competition_in_the_window(qtbot, open_window):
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
    read = screen.session.store.read
    with playing(port):
        qtbot.waitUntil(screen.start.isEnabled)
        screen.start.click()
        qtbot.waitUntil(lambda: bool(screen.audience.tables.tables), timeout=60_000)
        qtbot.waitUntil(lambda: read().qualified, timeout=60_000)

        screen.tabs.setCurrentWidget(screen.knock_out)
        screen.play_here(read().game(KnockoutRound.FINAL, 1, 2))
        qtbot.keyClick(window.windowHandle(), Qt.Key.Key_Return)
        qtbot.waitUntil(lambda: read().game(KnockoutRound.FINAL, 1, 2).settled, timeout=30_000)
    window.play.card.buttons[0].click()
    log = load_log(screen.session.store.logs / read().game(KnockoutRound.FINAL, 1, 2).log)
    assert (log.header.names, 0 in log.commands.rod) == (("<i>Net</i> (agent)", "Club (people)"), True)
    assert window.current is screen

    with StandIn() as table:
        table.score = 2, 2
        screen.follow_live(read().game(KnockoutRound.FINAL, 2, 1))
        live = window.live()
        live.address.setText(table.url)
        live.connect_button.click()
        qtbot.waitUntil(live.fixture_bar.main.isEnabled, timeout=30_000)
        live.fixture_bar.main.click()
        qtbot.waitUntil(lambda: live.session.status.log is not None)
        qtbot.wait(600)
        table.score = 2, 3
        qtbot.waitUntil(lambda: live.session.status.goals == (0, 1))
        live.fixture_bar.main.click()
    assert read().game(KnockoutRound.FINAL, 2, 1).counted == (0, 1)
    qtbot.waitUntil(lambda: screen.knock_out.grid.topLevelItemCount() == 2)
    screen.knock_out.grid.setCurrentItem(screen.knock_out.grid.topLevelItem(0))
    qtbot.waitUntil(screen.knock_out.review.isEnabled)
    screen.knock_out.review.click()
    assert window.review().match.analysis.log.path.parent == screen.session.store.logs


def test_the_organiser_undoes_forfeits(qtbot, open_window):
    screen = open_window().competition()
    screen.create_new("Cup", 2026, 1, 60, 3)
    kept = screen.session.store
    organiser.register_all(kept, [(name, "idle", None) for name in "ABC"])
    for game in kept.read().qualification:
        if 1 in (game.red, game.blue):
            side = Team.RED if game.red == 1 else Team.BLUE
            organiser.enter_result(kept, game, GameEnd((0, 0), None, Reason.ERROR, "It stopped.\nKeyError", side))
    first = kept.read().forfeits(1)[0]

    screen.tabs.setCurrentWidget(screen.games)
    screen.games.grid.setCurrentItem(screen.games.grid.topLevelItem(kept.read().qualification.index(first)))
    assert "KeyError" in screen.games.detail.text()
    assert screen.games.replay.text() == "Undo forfeit"
    screen.games.replay.click()
    assert kept.read().game(*first.key).state is GameState.PENDING
    assert len(kept.read().forfeits(1)) == 3

    screen.tabs.setCurrentWidget(screen.teams)
    screen.teams.grid.setCurrentItem(screen.teams.grid.topLevelItem(0))
    screen.teams.undo.click()
    assert {game.state for game in kept.read().qualification} == {GameState.PENDING}


def status_through_proxy(port):
    try:
        return Caller(port).call("POST", "/Motors/SendCommand", {"commands": []}, {"Host": "lab.example:24001"})[0]
    except OSError:
        return None


def allow_the_proxy(qtbot, field, notice, port, then):
    qtbot.waitUntil(lambda: status_through_proxy(port) == 403, timeout=30_000)
    qtbot.waitUntil(lambda: field.placeholderText() in notice.words.text())
    field.setText("Lab.example")
    field.editingFinished.emit()
    qtbot.waitUntil(lambda: status_through_proxy(port) == then, timeout=30_000)


def test_a_proxys_name_is_allowed_in_the_window(qtbot, open_window):
    seat, team = free_ports(2)
    window = open_window("remote", "idle", ports=Ports(seat, 0, 0))
    allow_the_proxy(qtbot, window.play.panel.remote.host_names, window.play.notice, seat, then=200)

    screen = window.competition()
    screen.create_new("Cup", 2026, 1, 60, 3)
    organiser.register(screen.session.store, "Net", "remote", team)
    allow_the_proxy(qtbot, screen.teams.host_names, screen.notice, team, then=503)


def test_the_window_shows_a_moved_agent_file_as_a_forfeit_and_undoes_it_at_one_click(qtbot, open_window, tmp_path):
    screen = open_window().competition()
    screen.create_new("Cup", 2026, 1, 60, 3)
    kept, entered = screen.session.store, shutil.copy(RESOURCES / "agents" / "champion.npz", tmp_path / "mine.npz")
    organiser.register_all(kept, [("Moved", str(entered), None), ("B", "idle", None)])
    entered.unlink()
    screen.real_time.setChecked(True)
    qtbot.waitUntil(screen.start.isEnabled)
    screen.start.click()
    qtbot.waitUntil(lambda: any(table.early_end for table in screen.audience.tables.tables), timeout=60_000)
    (table,) = screen.audience.tables.tables
    assert (table.early_end, table.board.score) == ("Moved forfeited", (0, 3))

    screen.toggle()
    screen.tabs.setCurrentWidget(screen.teams)
    screen.teams.grid.setCurrentItem(screen.teams.grid.topLevelItem(0))
    screen.teams.undo.click()
    assert {game.state for game in kept.read().qualification} == {GameState.PENDING}


@pytest.mark.parametrize(("width", "height"), [(300, 40), (130, 26), (60, 14)])
def test_names_on_the_boards_never_read_the_same_and_stay_whole_where_there_is_room(qapp, width, height):
    names = tuple(f"Ljubljana Robotics {n}" for n in (1, 2, 12))
    names += tuple(f"University of Ljubljana {letter}, Faculty of Electrical Engineering" for letter in "AB")
    texts = [fitted_name(name, names, width, height, 16)[0] for name in names]
    assert len(set(texts)) == len(names)
    assert (texts == list(names)) == (width == 300)
