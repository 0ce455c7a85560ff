"""Where on the field each row's ball was."""

from dataclasses import replace

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.csv.columns import LENGTHS
from fuzbai_app.importing.csv.options import CsvOptions, Size
from fuzbai_app.importing.csv.reading import Columns
from fuzbai_app.importing.plausibility import fits
from fuzbai_app.recording.log import Column
from fuzbai_app.runtime.errors import FuzbaiError

_MARKERS = (-1, -99, -999, -9999, 9999)  # values that trackers write for a lost ball
_FILLS = 0.75  # of the field, which a track must reach to be taken as centimetres
_AT_WALL = 0.1  # of the width; a track must come this near each wall to tell millimetres from pixels
_STRETCH = 1.1  # of one axis over the other, above which a camera's slant is an unlikely cause


def place_ball(columns: Columns, options: CsvOptions, timed: Column, account: Account) -> tuple[Floats, Floats]:
    """Returns positions in m, NaN where the ball is lost, and the metres in one of the file's units on each axis."""
    values, table = columns.values, options.chosen_table
    place = np.column_stack([values["x"], values["y"]])
    lost = ~(np.abs(place) < 1e9).all(axis=1) | (values.get("size", np.ones(1)) <= 0)
    marked = np.isin(place, _MARKERS)
    lost |= marked.all(axis=1) | ~timed
    unsure = _unsure(columns, options, lost, account)
    lost |= unsure
    negative = np.mean((place < 0) & ~marked & ~lost[:, None], axis=0).max() > 0.15
    if columns.is_lab:
        lost |= (place < 0).any(axis=1)
    elif not negative:
        lost |= marked.any(axis=1) | (place == 0).all(axis=1)
    if lost.all():
        if len(unread := values["line"][np.isinf(place).any(axis=1)]):
            raise FuzbaiError(
                f"Its x or y is no number, from line {unread[0]} on. A unit belongs in the column's title."
            )
        advice = " Lower the least confidence (--min-confidence)." if unsure.any() else ""
        raise FuzbaiError(f"No row has the ball in it.{advice}")
    place[lost] = np.nan
    reach = np.nanmax(np.abs(place), axis=0)
    place -= options.origin or (0, 0)
    if options.swap_xy:
        place = place[:, ::-1]
    centred = bool(negative) and not (columns.is_lab or options.origin)
    if centred:
        account.assumed.append("The origin is the centre spot, since many coordinates are negative.")
    shift = _size(table) / 2 if centred else np.zeros(2)
    if options.extent:
        scale = _scale_of_extent(options.extent, options, account)
    elif units := _stated_units(columns, options):
        scale = np.array([LENGTHS[unit] for unit in units])
    elif unit := _evident_unit(columns, place[~lost], shift, table):
        account.assumed.append(f"Positions are in {unit}, in which the track fits the field.")
        scale = np.full(2, LENGTHS[unit])
    else:
        raise FuzbaiError(
            f"Which unit are the positions in? They reach {reach[0]:g} and {reach[1]:g}. Give the unit (--units m, cm "
            "or mm), or for pixels the field's size in them (--extent WxH) and its corner (--origin X,Y). Another "
            "table must be chosen (--table), or needs its size in mm (--field WxH)."
        )
    return place * scale + shift, scale


def _size(table: Table) -> Floats:
    return np.array([table.length, table.width])


def _unsure(columns: Columns, options: CsvOptions, lost: Column, account: Account) -> Column:
    """Trackers report their best guess in every frame, even with no ball in sight."""
    confidence = columns.values.get("confidence", np.ones(len(lost)))
    in_percent = np.mean(np.isfinite(confidence) & (confidence > 2)) > 0.1
    least = options.min_confidence * (100 if in_percent else 1)
    unsure = np.asarray((confidence < least) & ~lost)
    reason = f"with a confidence below {least:g} (--min-confidence)"
    account.leave_out(columns.values["line"][unsure], reason, "the ball")
    return unsure


def _scale_of_extent(extent: Size, options: CsvOptions, account: Account) -> Floats:
    along, across = extent[::-1] if options.swap_xy else extent
    scale = _size(options.chosen_table) / (along, across)
    stretch = scale.max() / scale.min()
    if stretch > _STRETCH and extent != (1, 1):  # shares of the field have no shape
        text = f"A field of {extent[0]:g} × {extent[1]:g} in the file would be stretched {stretch:.1f} to 1"
        if along * _STRETCH < across:
            remedy = "x runs from goal to goal. Don't swap" if options.swap_xy else "y runs from goal to goal. Swap"
            raise FuzbaiError(f"{text}: its {remedy} x and y (--swap-xy).")
        account.warnings.append(f"{text}. Check its size there (--extent) and the table (--table, --field).")
    return np.asarray(scale)


def states_its_unit(columns: Columns, options: CsvOptions) -> bool:
    """Returns whether the file itself names the positions' unit, so that their scale is beyond question."""
    named = _stated_units(columns, replace(options, units=None))
    return bool(named) and named == _stated_units(columns, options) and not options.extent


def _stated_units(columns: Columns, options: CsvOptions) -> list[str]:
    """Returns the units along the field and across it, or nothing unless both are lengths."""
    x, y = columns.units["x"], columns.units["y"]
    usual = "mm" if columns.is_lab else ""
    units = [options.units or unit or usual for unit in (x or y, y or x)]
    if not set(units) <= LENGTHS.keys():
        return []
    return units[::-1] if options.swap_xy else units


def _evident_unit(columns: Columns, place: Floats, shift: Floats, table: Table) -> str:
    """A track that fits only when turned counts too, so that the later check can name that cause."""
    if columns.units["x"] or columns.units["y"]:  # pixels
        return ""
    size = _size(table)
    for unit, metres in LENGTHS.items():
        ways = (turned * metres + shift for turned in (place, place[:, ::-1]))
        if (placed := next((way for way in ways if fits(way, table)), None)) is None:
            continue
        low, high = np.percentile(placed, [0.5, 99.5], axis=0)
        reach = high - low if shift.any() else high
        # A picture has about as many pixels as the field has millimetres, so only the walls tell them apart.
        near = _AT_WALL * table.width
        wall_to_wall = (low < near).all() and (high > size - near).all() and high[1] < table.width
        if unit == "m" or (unit == "cm" and (reach > _FILLS * size).any()) or wall_to_wall:
            return unit
    return ""
