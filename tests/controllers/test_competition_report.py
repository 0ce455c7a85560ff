from fuzbai_app.competition.store import Store
from tests.support import fuzbai


def test_the_report_names_a_game_whose_log_is_gone_and_pictures_the_other(tmp_path):
    cup, report = tmp_path / "cup", tmp_path / "report.html"
    made = fuzbai("competition", "new", cup, "--seconds", 0.6, "--team", "A=level1", "--team", "B=idle")
    assert "Beginner" in made.stdout and "level1" not in made.stdout
    assert fuzbai("competition", "run", cup).returncode == 0
    with Store(cup) as kept:
        (kept.logs / kept.read().qualification[0].log).unlink()
    assert fuzbai("competition", "export", cup, "-o", report).returncode == 0
    page = report.read_text(encoding="utf-8")
    assert "Game 1 has no picture." in page and page.count("<img") == 1
