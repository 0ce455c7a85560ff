import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzbai_app import FuzbaiError, Params, load_table
from fuzbai_app.core.config.params import fit_together, specs
from fuzbai_app.core.table.table import FUZBAI
from tests.support import FIXTURES, ROOT, params


def test_a_saved_file_loads_equal(tmp_path):
    changed = params(wall__restitution=0.7, drives__attack__turn_speed=50, cameras__wrap_angles=True)
    changed.save(tmp_path / "p.toml")
    assert Params.load(tmp_path / "p.toml") == changed != Params()


def test_a_missing_key_takes_its_own_roles_default():
    loaded = Params.from_toml("[drives.defence]\nslide_speed = 2")
    assert (loaded.drives.defence.slide_speed, loaded.drives.defence.slide_acceleration) == (2, 3.41)
    assert loaded.drives.attack == Params().drives.attack


def test_the_first_format_still_opens():
    assert Params.load(FIXTURES / "params-v1.toml").wall.restitution == 0.61


def test_a_file_as_typed_on_windows_is_the_same(tmp_path):
    (tmp_path / "p.toml").write_bytes(b"\xef\xbb\xbf[Wall]\r\n\r\nRESTITUTION = 0,4\r\n[table]\r\nramps=False")
    assert Params.load(tmp_path / "p.toml") == params(wall__restitution=0.4, table__ramps=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[wall]\nrestitusion = 0.5", "wall.restitusion .*did you mean wall.restitution"),
        ("[walls]\nfriction = 0.5", "unknown key walls.friction"),
        ("wall.restitution = 1.5", "wall.restitution must be a number from 0 to 1, not 1.5"),
        ("floor.drag = nan", "floor.drag must be"),
        ("floor.drag = true", "floor.drag must be"),
        ("table.ramps = 1", "true or false"),
        ("wall = 3", "wall must be a section"),
        ("drives.attack.turn_acceleration = 1,450", "must be a number from 50 to 5000 rad/s², not 1.45"),
        ("[floor]\ndrag = 0,5,1", "not valid TOML.*line 2"),
        ("[floor]\ndrag = 1\nDrag = 2", "twice"),
        ("a = " + "[" * 5000, "nested"),
        ("a." * 5000 + "a = 1", "nested"),
    ],
    ids=lambda value: value[:25],
)
def test_faults_are_named(text, message):
    with pytest.raises(FuzbaiError, match=message):
        Params.from_toml(text)


@pytest.mark.parametrize(
    ("content", "message"), [(None, "no such file"), (b"\xff\xfe", "UTF-8"), (b"#" * 70000, "KiB")], ids=range(3)
)
def test_unreadable_files_are_named(tmp_path, content, message):
    if content:
        (tmp_path / "p.toml").write_bytes(content)
    with pytest.raises(FuzbaiError, match=message):
        Params.load(tmp_path / "p.toml")


@given(st.lists(st.tuples(st.sampled_from([*specs(), "drives", "x"]), st.text('0123.,-e[]{}"true= \n', max_size=8))))
def test_any_text_gives_valid_parameters_or_our_error(lines):
    with contextlib.suppress(FuzbaiError):
        loaded = Params.from_toml("\n".join(f"{key} = {value}" for key, value in lines))
        assert all(spec.low <= loaded.get(key) <= spec.high for key, spec in specs().items())


@st.composite
def sound_values(draw):
    chosen = draw(st.lists(st.sampled_from(list(specs().values())), unique=True))
    return {s.key: draw(st.booleans() if s.is_switch else st.floats(s.low, s.high)) for s in chosen}


@given(sound_values(), st.sampled_from(".,"), st.sampled_from([str.lower, str.upper]))
def test_values_within_their_ranges_get_through_however_they_are_typed(values, mark, case):
    lines = [f"{case(key)} = {str(value).replace('.', mark)}" for key, value in values.items()]
    loaded = Params.from_toml("\n".join(lines))
    assert {key: loaded.get(key) for key in specs()} == {key: spec.default for key, spec in specs().items()} | values


@pytest.mark.parametrize("text", ["", "\ufeff\r\n", "# Our table\n", "format_version = 1"])
@pytest.mark.parametrize("load", [Params.load, load_table])
def test_an_empty_file_is_refused(tmp_path, load, text):
    (tmp_path / "empty.toml").write_text(text, encoding="utf-8")
    with pytest.raises(FuzbaiError, match="is empty"):
        load(tmp_path / "empty.toml")


def test_games_keep_another_tables_materials_but_not_its_size():
    other = params(table__length=1.17, table__ramps=False, floor__drag=0.3)
    assert fit_together(other, FUZBAI) == (params(floor__drag=0.3), FUZBAI)


def test_the_docs_table_is_the_declarations():
    page = (ROOT / "docs" / "reference" / "parameters.md").read_text(encoding="utf-8")
    for key, spec in specs().items():
        assert f"| `{key}` | {str(spec.default).lower()} | {spec.allowed.removeprefix('a number from ')} |" in page
