import json

import numpy as np
import pytest

from fuzbai_app import FuzbaiError, Params, Simulator, Table, load_table
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.calibration.cases.dataset import read_dataset
from fuzbai_app.calibration.fit import fit
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.stamps import Stamps
from fuzbai_app.importing.csv.trace import import_to
from fuzbai_app.recording.reader import load_log
from tests.support import fuzbai, params

SHOT = "t (s),x (m),y (m)\n" + "".join(f"{n / 50},{min(1.25, 0.5 + n / 25):.3f},0.34\n" for n in range(50))


def test_the_command_puts_a_track_on_a_table(tmp_path):
    (tmp_path / "t.csv").write_text(SHOT)
    done = fuzbai("import", tmp_path / "t.csv", "-o", tmp_path / "t.h5", "--table", "three-keeper")
    assert "inferred from the track, not refereed: red 1, blue 0" in done.stdout
    assert load_log(tmp_path / "t.h5").table == load_table("three-keeper")
    (report,) = json.loads(fuzbai("report", tmp_path / "t.h5", "--json").stdout)
    assert report["score"] == [1, 0]
    assert report["fouls"] is None


def test_a_table_and_a_field_are_refused_together():
    with pytest.raises(FuzbaiError, match="--table or --field, not both"):
        CsvOptions(field=(1200, 680), table=load_table("compact"))


def test_a_field_smaller_than_a_toys_is_refused():
    with pytest.raises(FuzbaiError, match="300 to 3000 mm long"):
        CsvOptions(field=(290, 160))


def test_a_toys_field_imports_without_warnings_and_calibrates(tmp_path):
    truth, random, places = (
        params(floor__rolling_deceleration=0.08, wall__restitution=0.7),
        np.random.default_rng(0),
        [],
    )
    with Simulator(truth, table=Table.bare(0.3, 0.18)) as sim:
        for _ in range(40):
            end, side = random.choice([-1, 1], 2)
            sim.place_ball(0.15 - 0.11 * end, 0.09 - 0.05 * side, *random.uniform(0.12, 0.35, 2) * (end, side))
            for _ in range(90):
                sim.step()
                places.append(sim.state().ball_position[:2] * 1000 + random.normal(0, 0.2, 2))
            places += [(np.nan, np.nan)] * 50
    np.savetxt(tmp_path / "t.csv", places, "%.2f", ",")
    options = CsvOptions(("x", "y"), fps=100, field=(300, 180), units="mm")
    assert import_to(tmp_path / "t.csv", options, tmp_path / "t.h5", lambda _: None).cautions == []
    assert Analysis(load_log(tmp_path / "t.h5")).statistics().score is None  # where its goals are is a guess

    found = fit(read_dataset([tmp_path / "t.h5"]), Params(), jobs=1).params
    slowing = [p.floor.rolling_deceleration + p.floor.drag / 4 for p in (found, truth)]
    assert slowing[0] == pytest.approx(slowing[1], rel=0.15)
    assert found.wall.restitution == pytest.approx(0.7, abs=0.08)


@pytest.mark.parametrize(
    ("day", "order"),
    [
        ("2026-04-05", None),
        ("2026/04/05", "dmy"),
        ("5.4.26", None),
        ("5. 4. 2026", None),
        ("05/04/2026", "dmy"),
        ("4/5/26", "mdy"),
        ("5-Apr-26", None),
        ("Sunday, April 5, 2026", None),
        ("5. aprila 2026", None),
    ],
)
def test_a_date_in_any_spelling(day, order):
    assert Stamps(order, []).read([f"{day} 00:00:01.5"]) == [1_775_347_201.5]


def test_a_date_that_reads_both_ways_is_asked_about():
    with pytest.raises(FuzbaiError, match="day or the month"):
        Stamps(None, []).read(["05/04/2026 00:00:01"])
