"""A competition's folder tells nobody whose computer it was made on."""

from fuzbai_app.competition import store
from fuzbai_app.competition.model import Entrant, Format
from fuzbai_app.runtime.locations import without_folders


def test_an_agent_file_is_found_after_a_move_and_its_path_is_not_stored(tmp_path):
    (agent := tmp_path / "home" / "zkranjc" / "agent.py").parent.mkdir(parents=True)
    agent.touch()
    teams = [Entrant(1, "A", str(agent)), Entrant(2, "B", "pro")]
    store.create(tmp_path / "cup", Format(), teams)
    with store.Store(moved := (tmp_path / "cup").rename(tmp_path / "moved")) as kept:
        assert list(kept.read().teams.values()) == teams
    assert b"zkranjc" not in (moved / store.FILE).read_bytes()


def test_a_crash_is_kept_without_its_folders():
    crash = 'File "/home/z k/a.py", line 3\nFile "C:\\Users\\z\\b.py"\n  x = 1 / 2 / y'
    assert without_folders(crash) == 'File "a.py", line 3\nFile "b.py"\n  x = 1 / 2 / y'
