import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzbai_app import FuzbaiError
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.trace import import_trace
from fuzbai_app.recording.reader import load_log
from tests.support import SAMPLE, fuzbai

RODS = [f"Rod{n}_{part}" for n in range(8) for part in ("p", "fi")]
LAB = "\n".join(
    [";".join(["Timestamp", "Ball_x", "Ball_y", "Ball_vx", "Ball_vy", "Ball_size", *RODS])]
    + [
        f"21.04.2026 14:03:07.{10 * n:03d};{'-1;-1' if n == 7 else f'{1000 + 2.5 * n};{300.25 - n}'};0.25;-0.1;58"
        + ";0.5;0.125" * 8
        for n in range(30)
    ]
)
PLAIN = "\n".join(["time;x;y"] + [f"{n / 50:.2f};{';' if n == 7 else f'{0.2 + n / 100:.3f};0.35'}" for n in range(30)])


def commas(text):
    return re.sub(r"(?<=[;:])(-?\d+)\.", r"\1,", text).replace("\n0.", "\n0,")


def rows(change):
    return lambda text: "\n".join([text.splitlines()[0], *change(text.splitlines()[1:])])


SAVED_AGAIN = {
    "commas": lambda text: text.replace(";", ","),
    "tabs": lambda text: text.replace(";", "\t"),
    "decimal commas": commas,
    "quoted decimal commas": lambda text: "\n".join(
        '"' + line.replace(";", '","') + '"' for line in commas(text).splitlines()
    ),
    "mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "upper case and spaces": lambda text: text.upper().replace(";", " ; "),
    "title": lambda text: "Table 2, camera 1; 2026; 100\n\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n\n;;\n") + "\n",
    "trailing separator": lambda text: text.replace("\n", ";\n"),
    "thousands": lambda text: text.replace(";10", ";1,0"),
    "ISO dates": lambda text: text.replace("21.04.2026 ", "2026-04-21T"),
    "US dates": lambda text: re.sub(r"21.04.2026 14(:[\d:.]+)", r"4/21/2026 2\1 PM", text),
    "month names": lambda text: text.replace("21.04.2026", "21 Apr 2026"),
    "unordered and repeated": rows(lambda lines: lines[::-1] + lines[:5]),
    "full-width digits": lambda text: text.replace(";0.25;", ";\uff10\uff0e\uff12\uff15;"),
    "markers": lambda text: text.replace("-1;-1", "NaN;n/a").replace(";;", ";-1;-1"),
}


def read(tmp_path, text, **options):
    (tmp_path / "track.csv").write_bytes(text.encode(errors="replace") if isinstance(text, str) else text)
    return import_trace(tmp_path / "track.csv", CsvOptions(**options))


def test_the_labs_file_needs_no_options(tmp_path):
    log = read(tmp_path, LAB).log
    frame = log.frames[2]
    assert (frame.time, *frame.ball_position[:2], *frame.ball_velocity[:2]) == pytest.approx(
        (0.02, 1.005, 0.29825, 0.25, -0.1)
    )
    assert (frame.rod_angle[7], log.header.date) == (0.125, "2026-04-21 14:03")
    assert np.flatnonzero(np.isnan(log.frames.ball_position[:, 0])).tolist() == [7]
    assert read(tmp_path, LAB, angles="turns").log.frames.rod_angle[0, 0] == pytest.approx(np.pi / 4)


@pytest.mark.parametrize("clean", [LAB, PLAIN], ids=["lab", "plain"])
@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_file_saved_again_gives_the_same_log(tmp_path, clean, way):
    wanted, got = (read(tmp_path, text).log for text in (clean, SAVED_AGAIN[way](clean)))
    for name, column in vars(wanted.frames).items():
        np.testing.assert_array_equal(getattr(got.frames, name), column)
    assert clean is PLAIN or got.header.started_at == wanted.header.started_at


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LAB.replace("21.04.2026", "04/05/2026"), "day or the month"),
        (re.sub(r":07\.\d+", ":07", LAB), "drops the milliseconds"),
        (commas(PLAIN).replace(";", ","), "decimal comma"),
        ("t,x,y\n0,300,200\n0.1,310,210", "Which unit"),
        ("t,x,y\n1,0.3,0.2\n2,0.31,0.2\n3,0.32,0.2", "Give their unit"),
        ("t (s),x (mm),y (mm)\n0,3000,200\n0.1,3100,210", "off the field"),
        ("t,x,y\n0,0.3 m,0.2\n0.1,0.4 m,0.2", "no number, from line 2"),
        ("1,2,60\n3,4,60", "Which columns"),
        ("x,y\n0.1,0.2\n0.2,0.2", "frame rate"),
        (PLAIN.encode("utf-16"), "UTF-8"),
        ("", "no rows of numbers"),
    ],
    ids=range(11),
)
def test_what_is_ambiguous_or_wrong_is_named(tmp_path, text, cause):
    with pytest.raises(FuzbaiError, match=cause):
        read(tmp_path, text)


def test_rows_left_out_are_counted_with_their_reason(tmp_path):
    account = read(tmp_path, PLAIN + "\n0.58;0.49;0.35\n0.6;oops;0.35\nTotal;3;4").account.lines
    assert [line for line in account if line.startswith("Left out")] == [
        "Left out: 1 row with no readable time, first on line 34.",
        "Left out: 1 row whose x or y is no number, first on line 33.",
        "Left out: 1 row with a repeated time, first on line 32.",
    ]


def test_pixels_on_another_table_turned_round(tmp_path):
    options = {"columns": ("x", "y", "-"), "fps": 50, "extent": (400, 800), "field": (1200, 600)}
    log = read(tmp_path, "100,200,60\n100,210,60\n100,220,60", swap_xy=True, flip_y=True, **options).log
    assert (*log.frames.ball_position[0, :2], *log.frames.ball_velocity[1, :2]) == pytest.approx((0.3, 0.45, 0.75, 0))
    assert (log.table.length, log.table.ramps) == (1.2, False)


def test_an_export_comes_back_through_the_command_line(tmp_path):
    fuzbai("export", SAMPLE, "-o", tmp_path / "a.csv", "--end", 5)
    assert "Assumed: Rod angles are in radians" in fuzbai("import", tmp_path / "a.csv", "-o", tmp_path / "a.h5").stdout
    back, frames = load_log(tmp_path / "a.h5").frames, load_log(SAMPLE).frames
    np.testing.assert_allclose(back.rod_position, frames.rod_position[: len(back)], atol=1e-4)
    np.testing.assert_allclose(back.ball_position[150, :2], frames.ball_position[150, :2], atol=1e-5)
    assert "--force" in fuzbai("import", tmp_path / "a.csv", "-o", tmp_path / "a.h5").stderr


PIECES = st.sampled_from([";", ",", "\n", '"', "1e400", "-1", "99", ":", ".", "x", "/", "\t", "", "nan", "²", "+25:00"])


@given(
    st.sampled_from([LAB[:900], PLAIN]),
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 30), PIECES), max_size=6),
)
def test_any_damage_gives_a_log_or_our_own_error(tmp_path, text, edits):
    for at, cut, piece in edits:
        text = text[:at] + piece + text[at + cut :]
    try:
        assert (np.diff(read(tmp_path, text).log.frames.time) > 0).all()
    except FuzbaiError as error:
        assert "track.csv" in str(error)
