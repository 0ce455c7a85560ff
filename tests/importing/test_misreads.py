"""Files in the shapes that trackers write. Each gives the right log, or says why it can't."""

from pathlib import Path

import numpy as np
import pytest

from fuzbai_app import FuzbaiError
from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.calibration.checking.field_warnings import field_warnings
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.csv.batch import import_alike
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.trace import import_trace
from fuzbai_app.recording.reader import load_log
from tests.importing.test_import import LAB, PLAIN, read
from tests.support import fuzbai

TRACKS = Path(__file__).parent / "tracks"
PIXELS = {"fps": 60, "extent": (800, 460)}
GAPPED = [*range(15), *range(35, 50)]


def track(name, **options):
    return import_trace(TRACKS / name, CsvOptions(**options))


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def top_speed(imported):
    return np.nanmax(np.hypot(*imported.log.frames.ball_velocity[:, :2].T))


def lost(imported):
    return np.flatnonzero(np.isnan(imported.log.frames.ball_position[:, 0])).tolist()


def said(imported):
    return "\n".join(imported.account.lines)


def test_pixels_are_not_taken_for_millimetres(tmp_path):
    with pytest.raises(FuzbaiError, match=r"Which unit.*reach 1267 and 711.*--origin"):
        track("pixels_as_mm.csv", fps=120)
    with pytest.raises(FuzbaiError, match="Which unit"):  # inside the field, but short of its walls
        read(tmp_path, table("x,y", [(100 + 30 * n, 60 + 17 * n) for n in range(32)]), fps=30)
    wall_to_wall = read(tmp_path, table("x,y", [(20 + 39 * n, 20 + 22 * n) for n in range(31)]), fps=30)
    assert wall_to_wall.log.frames.ball_position[-1, :2] == pytest.approx((1.19, 0.68))


def test_the_fields_corner_may_be_anywhere_in_the_picture(tmp_path):
    flags = ("--fps", 120, "--extent", "1267x716", "--origin", "10,5")
    assert fuzbai("import", TRACKS / "pixels_as_mm.csv", "-o", tmp_path / "a.h5", *flags).returncode == 0
    first = load_log(tmp_path / "a.h5").frames.ball_position[0, :2]
    assert first == pytest.approx((10 / 1267 * 1.21, 10 / 716 * 0.7))


def test_a_portrait_track_is_named_as_such(tmp_path):
    with pytest.raises(FuzbaiError, match=r"stretched 2\.6 to 1.*goal to goal.*--swap-xy"):
        track("portrait.csv", fps=30, extent=(476, 720))
    for header, unit in (("x,y", 1), ("x_m,y_m", 1), ("x (mm),y (mm)", 1000)):
        with pytest.raises(FuzbaiError, match=r"goal to goal.*--swap-xy"):
            read(tmp_path, table(header, [(0.02 * n * unit, 0.04 * n * unit) for n in range(1, 30)]), fps=30)
    turned = track("portrait.csv", fps=30, extent=(476, 720), swap_xy=True)
    assert turned.log.frames.ball_position[0, :2] == pytest.approx((30 / 720 * 1.21, 20 / 476 * 0.7))


@pytest.mark.parametrize("name", ["frame_idx", "Frame #", "FrameNum", "frame_index", "Slice", "", "Unnamed: 0", "n"])
def test_a_frame_counter_counts_under_any_name(tmp_path, name):
    imported = read(tmp_path, table(f"{name},x,y", [(n, 200 + 6 * n, 150 + 2 * n) for n in GAPPED]), **PIXELS)
    assert imported.log.frames.time[-1] == pytest.approx(49 / 60)


@pytest.mark.parametrize("columns", [None, ("-", "-", "-", "x", "y", "-")])
def test_sleaps_gap_takes_its_time(columns):
    imported = track("sleap_gap.csv", columns=columns, **PIXELS)
    assert imported.log.frames.time[-1] == pytest.approx(0.82, abs=0.005)
    assert top_speed(imported) == pytest.approx(0.57, abs=0.005)


def test_a_frame_rate_that_the_times_contradict_gets_a_warning(tmp_path):
    assert "doesn't agree with 25 frames" in said(read(tmp_path, PLAIN, fps=25))
    assert not read(tmp_path, PLAIN, fps=50).account.warnings


@pytest.mark.parametrize(("columns", "cause"), [(None, "confidence below 0.5"), (("-", "x", "y", "-"), "no ball can")])
def test_deeplabcuts_guesses_are_no_ball(columns, cause):
    imported = track("dlc.csv", columns=columns, **PIXELS)
    assert lost(imported) == [14, 15]
    assert top_speed(imported) == pytest.approx(0.57, abs=0.005)
    assert cause in said(imported) and "the ball in 2 rows" in said(imported)


@pytest.mark.parametrize(
    ("name", "high", "low"),
    [("conf", 0.9, 0.1), ("ball.score", 1.02, 0.05), ("Confidence", 97, 3), ("found", True, False)],
)
def test_confidence_counts_under_any_name(tmp_path, name, high, low):
    rows = [(200 + n, 150, low if n == 4 else high) for n in range(20)]
    assert lost(read(tmp_path, table(f"x,y,{name}", rows), **PIXELS)) == [4]
    assert lost(read(tmp_path, table(f"x,y,{name}", rows), min_confidence=0, **PIXELS)) == []


def test_the_games_score_is_no_confidence(tmp_path):
    assert lost(read(tmp_path, table("x,y,score", [(200 + n, 150, n // 10) for n in range(20)]), **PIXELS)) == []


def test_a_jump_is_reported_and_gives_no_velocity(tmp_path):
    imported = read(tmp_path, table("x,y", [(100 + n + 500 * (n > 30), 150) for n in range(60)]), **PIXELS)
    assert "jumps as no ball can, once, at up to 45 m/s, first at 0.52 s" in said(imported)
    assert top_speed(imported) < 0.1


def test_a_slow_camera_has_velocities_and_its_own_advice(tmp_path):
    log = tmp_path / "a.h5"
    fuzbai("import", TRACKS / "slow_7fps.csv", "-o", log, "--columns", "time,x,y", "--extent", "800x460")
    np.testing.assert_allclose(load_log(log).frames.ball_velocity[:, 0], 7 / 800 * 1.21 / 0.134, rtol=1e-4)
    assert "only 7.5 frames a second" in fuzbai("calibrate", log, "--evaluate").stderr
    refusal = fuzbai("calibrate", log, "--jobs", 1)
    assert "only 7.5 frames a second" in refusal.stderr + refusal.stdout


def test_a_semicolon_may_end_each_line():
    imported = track("trailing_semicolon.txt", columns=("time", *"----", "x", "y"), extent=(520, 480))
    assert imported.log.frames.ball_position[1, :2] == pytest.approx((154 / 520 * 1.21, 192 / 480 * 0.7))
    assert "stretched 1.6 to 1" in said(imported)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("59:59", "00:00"),
        ("12:59:59", "01:00:00"),
        ("23:59:59", "00:00:00"),
        ("25.10.2026 02:59:59", "25.10.2026 02:00:00"),
    ],
)
def test_time_goes_on_when_the_clock_comes_round(tmp_path, before, after):
    text = (TRACKS / "hour_wrap.csv").read_text().replace("59:59.", f"{before}.").replace("\n00:00.", f"\n{after}.")
    frames = read(tmp_path, text).log.frames
    assert frames.time[-1] == pytest.approx(1.99)
    assert (np.diff(frames.ball_position[:, 0]) > 0).all()


HEADERS = {
    "Kinovea": "Time (ms),Trajectory 1/0/X,Trajectory 1/0/Y",
    "OpenCV": "t_ms,cx,cy",
    "image axes": "elapsed_ms,u_px,v_px",
    "camel case": "timeMs,centerX,centerY",
    "another object": "time,puck.x,puck.y",
    "Tracker": "mass A,,\nt,x,y",
    "TrackMate": "POSITION_T,POSITION_X,POSITION_Y\nT,X,Y\nT,X,Y\n(ms),(pixel),(pixel)",
}


@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
def test_columns_are_known_by_their_usual_names(tmp_path, header):
    imported = read(tmp_path, table(header, [(20 * n, 400 + n, 230) for n in range(20)]), extent=(800, 460))
    assert imported.log.frames.ball_position[0, :2] == pytest.approx((0.605, 0.35))
    assert imported.log.frames.time[-1] == pytest.approx(0.38)
    assert imported.account.cautions == []


def test_of_several_points_the_ball_is_taken(tmp_path):
    header = "bodyparts,corner,corner,corner,ball,ball,ball\ncoords,x,y,likelihood,x,y,likelihood"
    text = table(header, [(n, 5, 5, 0.1, 400 + n, 230, 0.9) for n in range(20)])
    assert read(tmp_path, text, **PIXELS).log.frames.ball_position[0, :2] == pytest.approx((0.605, 0.35))
    with pytest.raises(FuzbaiError, match="Two columns could be x"):
        read(tmp_path, text.replace("ball", "goal"), **PIXELS)


def test_kinovea_and_a_small_table():
    assert track("kinovea.csv", units="cm").log.frames.ball_position[0, :2] == pytest.approx((0.3, 0.2))
    (warning,) = track("small_table_metres.csv").account.warnings
    assert "covers only" in warning and "--field" in warning
    assert track("small_table_metres.csv", field=(810, 450)).account.warnings == []


@pytest.mark.parametrize("offset", [0, 0.007])
def test_two_runs_in_one_file_are_named(tmp_path, offset):
    rows = [(n / 50 + offset * run, 0.2 + n / 100, 0.2 + 0.1 * run) for run in (0, 1) for n in range(30)]
    with pytest.raises(FuzbaiError, match="starts again on line 32"):
        read(tmp_path, table("t,x,y", rows))
    if not offset:
        with pytest.raises(FuzbaiError, match="several objects"):
            read(tmp_path, table("t,x,y", sorted(rows)))


def test_a_row_of_totals_is_no_frame(tmp_path):
    imported = read(tmp_path, (TRACKS / "sleap_gap.csv").read_text() + "Total,735,27,10410,5970,27", **PIXELS)
    assert imported.log.frames.time[-1] == pytest.approx(49 / 60)
    assert imported.account.cautions == ["Left out: 1 row with no readable time, first on line 32."]


def test_unreadable_cells_are_counted(tmp_path):
    imported = read(tmp_path, LAB.replace(";0.25;", ";oops;", 1).replace(";0.125", ";#REF!", 1))
    assert imported.account.cautions == [
        "Left out: the velocity in 1 row where it is no number, first on line 2.",
        "Left out: a rod in 1 row where it is no number, first on line 2.",
    ]
    assert "No rows were left out" not in said(imported)


def test_velocities_in_pixels_a_frame_are_not_believed(tmp_path):
    imported = read(tmp_path, table("x,y,vx,vy", [(200 + 6 * n, 150 + 2 * n, 6, 2) for n in range(30)]), **PIXELS)
    assert top_speed(imported) == pytest.approx(0.57, abs=0.005)
    assert "velocities disagree" in said(imported)


def test_angles_beyond_a_turn_need_their_unit(tmp_path):
    text = LAB.replace(";0.125", ";-32")
    with pytest.raises(FuzbaiError, match=r"reach 32.*--angles"):
        read(tmp_path, text)
    assert read(tmp_path, text, angles="64").log.frames.rod_angle[0, 0] == pytest.approx(-np.pi)


def test_a_field_of_fuzbais_size_has_its_ramps(tmp_path):
    assert read(tmp_path, PLAIN, field=(1210, 700)).log.table == FUZBAI


def test_a_batch_passes_each_files_warnings_on(tmp_path):
    batch = import_alike([TRACKS / "small_table_metres.csv"] * 2, CsvOptions(), tmp_path, lambda _: None)
    assert batch.account.count("small_table_metres.csv: Warning: The track covers only") == 2


def test_a_column_of_time_steps_gives_the_times(tmp_path):
    assert track("time_steps.csv").log.end == pytest.approx(1.33)
    assert "doesn't agree with 100 frames" in said(track("time_steps.csv", fps=100))
    places = [(0.2, 0.3), (0.21, 0.3), (0.23, 0.3), (0.24, 0.3)]
    for title, steps in [("dt (ms)", (0, 10, 20, 10)), ("deltaTime", (0.01, 0.02, 0.01, "")), ("Δt", (9, 10, 20, 10))]:
        imported = read(tmp_path, table(f"x,y,{title}", [(*at, dt) for at, dt in zip(places, steps, strict=True)]))
        assert imported.log.frames.time == pytest.approx([0, 0.01, 0.03, 0.04])


def test_a_column_called_dt_may_hold_dates(tmp_path):
    rows = [(f"2026-05-14 10:00:00.{n * 2:02}", 0.2 + n / 100, 0.3) for n in range(30)]
    assert read(tmp_path, table("dt,x,y", rows)).log.end == pytest.approx(0.58)


def test_kinoveas_text_export():
    frames = track("spaces_and_commas.txt", extent=(800, 460)).log.frames
    assert (len(frames), frames.time[-1]) == (45, pytest.approx(1.76))
    assert frames.ball_position[1, :2] == pytest.approx((112 / 800 * 1.21, 153.5 / 460 * 0.7))


def test_a_timecode_may_count_frames(tmp_path):
    rows = [(f"00:00:{n // 25:02}:{n % 25:02}", 0.2 + n / 100, 0.3) for n in range(60)]
    assert read(tmp_path, table("time,x,y", rows)).log.frames.time == pytest.approx(np.arange(60) / 25)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("header", ["frame,x,y", "frame,time,x,y,likelihood"])
def test_the_ball_may_come_late(tmp_path, header, separator):
    cells = {"frame": "{0}", "time": "{1:.4f}", "x": "{0}", "y": "200", "likelihood": "0.9"}
    rows = [
        [
            cells[title].format(n, n / 60) if n >= 450 or title in ("frame", "time") else ""
            for title in header.split(",")
        ]
        for n in range(550)
    ]
    imported = read(tmp_path, table(header, rows).replace(",", separator), **PIXELS)
    assert (len(imported.log.frames), lost(imported)) == (550, list(range(450)))


@pytest.mark.parametrize(("row", "message"), [("{},100,", "y is"), ("{},,100", "x is"), ("{},,", "x and y are")])
def test_an_empty_column_is_named(tmp_path, row, message):
    with pytest.raises(FuzbaiError, match=f": {message} empty"):
        read(tmp_path, "\n".join(["frame,x,y", *map(row.format, range(60))]), **PIXELS)


@pytest.mark.parametrize("cell", ['"[90, 140, 110, 160]"', "[90, 140, 110, 160]", '"90 140 110 160"', '"(90.5, 140)"'])
def test_a_box_in_one_cell_is_named(tmp_path, cell):
    with pytest.raises(FuzbaiError, match="line 2 has a box"):
        read(tmp_path, table("frame,ball_box", [(n, cell) for n in range(60)]), **PIXELS)


@pytest.mark.parametrize(
    ("header", "options", "warned"),
    [
        ("time,Ball_x,Ball_y,Ball_size", {}, False),
        ("time,x (mm),y (mm),-", {}, False),
        ("t,x,y,-", {"units": "mm"}, True),
    ],
)
def test_rolls_at_one_foot_get_no_warning_if_the_file_states_its_unit(tmp_path, header, options, warned):
    rows = [(n / 100, 300 + 5.2 * abs(n % 200 - 100), 340 + n // 200, 50) for n in range(4000)]
    imported = read(tmp_path, table(header, rows), **options)
    assert bool(imported.account.warnings) is warned
    dataset = Dataset()
    dataset.add_log(imported.log)
    assert field_warnings(dataset) == []


def test_a_row_of_units_may_name_only_one(tmp_path):
    imported = read(tmp_path, table("t,x,y\n(ms),,", [(500 * n, 0.2 + n / 10, 0.3) for n in range(5)]))
    assert imported.log.frames.time == pytest.approx(np.arange(5) / 2)
