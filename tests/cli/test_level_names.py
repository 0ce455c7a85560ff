import json
import re

from fuzbai_app.recording.reader import load_log
from tests.support import fuzbai


def test_people_read_a_levels_name_while_logs_and_json_keep_its_key(tmp_path):
    played = fuzbai(
        "simulate", "--red", "level3", "--blue", "level1", "--seconds", 3, "--record", tmp_path / "logs"
    ).stdout
    (log,) = (tmp_path / "logs").glob("*.h5")
    fuzbai("report", log, "-o", tmp_path / "report.html")
    page = re.sub(r"base64,[^\"]*", "", (tmp_path / "report.html").read_text(encoding="utf-8"))
    for text in (played, log.name, fuzbai("report", log.name, cwd=log.parent).stdout, page):
        assert "Slugger" in text and "Beginner" in text
        assert not re.search(r"\blevel[13]\b", text)
    assert load_log(log).header.names == ("level3", "level1")
    assert json.loads(fuzbai("report", log, "--json").stdout)[0]["red"] == "level3"
