from dataclasses import replace

import pytest

from fuzbai_app.competition.organiser import entrant
from fuzbai_app.core.config.table_file import load_table, save_table
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.network.rest.manager import Names
from fuzbai_app.recording.library import rename_players, save_bookmarks
from fuzbai_app.recording.log import Bookmark
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import name_key
from tests.support import SAMPLE, copy_of

NAMES = ["FC\u00a0Žoga", "No\u202f1", "\U0001f469\u200d\U0001f52c lab", "می\u200cرو", "\U0001fae9 new emoji"]


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_a_name_with_special_spaces_or_joiners_is_kept_everywhere(tmp_path, name):
    save_table(replace(FUZBAI, name=name), tmp_path / "table.toml")
    assert load_table(tmp_path / "table.toml").name == name
    assert entrant([], name, "idle").name == name
    assert Names(red=name, blue="b").red == name
    assert name_key(name)
    rename_players(path := copy_of(SAMPLE, tmp_path), name, "b")
    save_bookmarks(path, [Bookmark(1.0, name)])
    log = load_log(path)
    assert (log.header.red, log.bookmarks[0].note) == (name, name)


@pytest.mark.parametrize("name", ["two\nlines", "two\u2028lines", "\x1b[2J", "a\u202eb"], ids=ascii)
def test_a_name_that_is_not_one_plain_line_is_refused(name):
    with pytest.raises(FuzbaiError, match="one line"):
        replace(FUZBAI, name=name)
    with pytest.raises(FuzbaiError, match="one line"):
        entrant([], name, "idle")
