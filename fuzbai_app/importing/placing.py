"""Where on the field each row's ball was."""

import numpy as np

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.importing.columns import LENGTHS
from fuzbai_app.importing.options import Options
from fuzbai_app.importing.reading import Columns
from fuzbai_app.table.field import Field
from fuzbai_app.table.frames import Floats

_MARGIN = 0.12  # m beyond the field, which is a goal's depth and some noise
_MARKERS = (-1, -99, -999, -9999, 9999)
_FILLS = 0.75  # of the field, which a track must span to tell centimetres or millimetres from pixels


def place_ball(columns: Columns, options: Options, field: Field, assumed: list[str]) -> tuple[Floats, Floats]:
    """In m, NaN where it was lost; and the metres in one of the file's units, along x and y."""
    values, size = columns.values, np.array([field.length, field.width])
    place = np.column_stack([values["x"], values["y"]])[:, :: -1 if options.swap_xy else 1]
    lost = ~(np.abs(place) < 1e9).all(axis=1) | (values.get("size", np.ones(1)) <= 0)
    marked = np.isin(place, _MARKERS)
    centred = not columns.is_lab and bool(np.mean((place < 0) & ~marked & ~lost[:, None], axis=0).max() > 0.15)
    lost |= marked.all(axis=1)
    if not centred:
        lost |= (place < 0).any(axis=1) if columns.is_lab else marked.any(axis=1) | (place == 0).all(axis=1)
    if lost.all():
        raise FuzbaiError("No row has the ball in it.")
    reach = np.percentile(np.abs(place[~lost]), 98, axis=0, method="lower") * (1 + centred)
    scale = _scale(columns, options, size, reach, assumed)
    if centred:
        assumed.append("The origin is the centre spot, since many coordinates are negative.")
    place = place * scale + size / 2 * centred
    outside = ~lost & (np.abs(place - size / 2) > size / 2 + _MARGIN).any(axis=1)
    if outside.sum() > 0.05 * (~lost).sum():
        raise FuzbaiError(
            f"{outside.sum()} rows lie off the field of {size[0] * 1000:g} × {size[1] * 1000:g} mm. Check the units "
            "(--units, --extent), the field's size (--field) and the orientation (--swap-xy)."
        )
    place[lost | outside] = np.nan
    return place, scale


def _scale(columns: Columns, options: Options, size: Floats, reach: Floats, assumed: list[str]) -> Floats:
    if options.extent:
        return size / options.extent[:: -1 if options.swap_xy else 1]
    unit = options.units or columns.units["x"] or "mm" * columns.is_lab
    if not unit:
        fits = [name for name, one in LENGTHS.items() if (reach * one < size + _MARGIN).all()]
        if fits and (fits[0] == "m" or (reach * LENGTHS[fits[0]] > size * _FILLS).any()):
            unit = fits[0]
            assumed.append(f"Positions are in {unit}, in which the track fits the field.")
    if unit not in LENGTHS:
        raise FuzbaiError(
            f"Which unit are the positions in? They reach {reach[0]:g} and {reach[1]:g}. Give the unit (--units m, cm "
            "or mm), or for pixels the field's size in them (--extent WxH)."
        )
    return np.full(2, LENGTHS[unit])
