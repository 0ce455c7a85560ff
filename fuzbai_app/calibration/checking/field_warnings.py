"""Signs that a recording isn't on the field that its log names. No parameter has a say in them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.calibration.cases.walls import wall_gaps
from fuzbai_app.calibration.segments.bounces import WallSide
from fuzbai_app.calibration.segments.source import Scale, Source
from fuzbai_app.runtime.wording import counted, listed

_REMEDY = "Check the import's scale and table (--extent, --field, --table), or a video's corners."
_STRETCH = 1.05  # of one axis over the other
_LEAST_PLAY, _LONG_PLAY = 6.0, 60.0  # s of a moving ball
_NEVER_NEAR = {False: 0.3, True: 0.1}  # of the way to the opposite wall, in short play and in long
_OFF_THE_WALL = 0.025  # m
_FEWEST = 3  # bounces
_FEWEST_PUSHES = 8  # passes along a side wall, to tell whether it has a ramp
_LONG_STAY, _OFTEN = 0.45, 0.3  # s, and a share of the time along the side walls
_NO_RAMP, _RAMP = 0.6, 1.2  # m/s²; FuzbAI's ramps give about 2


class FieldWarning(NamedTuple):
    text: str
    spoils_walls: bool = False  # whether a wall's values can't be believed


def _names(sources: Sequence[Source]) -> str:
    return sources[0].name + (f" and {counted(len(sources) - 1, 'more log')}" if len(sources) > 1 else "")


def _never_near(sources: Sequence[Source]) -> Iterator[FieldWarning]:
    moving, table = sum(source.moving for source in sources), sources[0].table
    nearest = {wall: min((s.nearest[wall] for s in sources if s.nearest), default=0.0) for wall in WallSide}
    far = [wall for wall in WallSide if nearest[wall] > _NEVER_NEAR[moving > _LONG_PLAY] * wall.span(table)]
    if sources[0].scale.is_length and len(far) > 2:  # an experiment in one part of the field
        return
    # In short play the ball may well miss a wall. To miss an end and a side is what a wrong scale looks like.
    in_a_corner = sources[0].imported and moving > _LEAST_PLAY and len({wall.value[0] for wall in far}) == 2
    if in_a_corner or (far and moving > _LONG_PLAY):
        places = listed([f"{nearest[wall] * 1000:.0f} mm of {wall.label}" for wall in far], "or")
        yield FieldWarning(
            f"In {_names(sources)} the ball never comes within {places}. If it was free to, the field is smaller than "
            f"the log says, and the floor's values are off by the same factor. {_REMEDY}"
        )


def _stretched(sources: Sequence[Source]) -> Iterator[FieldWarning]:
    if (scale := sources[0].scale).stretch > _STRETCH:
        yield FieldWarning(
            f"The field of {_names(sources)} is stretched by {scale.stretch - 1:.0%} one way, at {scale.text}. "
            f"A camera's pixels are square, so the field's size may be another table's. {_REMEDY}"
        )


def _ramps(sources: Sequence[Source]) -> Iterator[FieldWarning]:
    pushes, ramps = np.concatenate([source.pushes for source in sources]), sources[0].table.ramps
    stays = np.concatenate([source.stays for source in sources])
    # A spinning ball's slide can hide a ramp's push, but not for long.
    lingers = stays[stays > _LONG_STAY].sum() > _OFTEN * stays.sum()
    if len(pushes) >= _FEWEST_PUSHES and ramps and lingers and np.median(pushes) < _NO_RAMP:
        yield FieldWarning(
            f"The table of {_names(sources)} has ramps, but the ball rolls along the side walls as on a flat floor. "
            f"It was probably recorded on another table: import it with that field's size (--field or --table).",
            spoils_walls=True,
        )
    if len(pushes) >= _FEWEST_PUSHES and not ramps and np.median(pushes) > _RAMP:
        yield FieldWarning(
            f"The table of {_names(sources)} has no ramps, but the ball is turned from the side walls as by one. "
            "Import it with a table that has them (--table).",
            spoils_walls=True,
        )


def _away_from_walls(sources: Sequence[Source], cases: Sequence[Case]) -> Iterator[FieldWarning]:
    gaps = wall_gaps(cases)
    off = [
        f"{abs(gap) * 1000:.0f} mm {'short of' if gap > 0 else 'beyond'} {wall.label}"
        for wall, (gap, count) in gaps.items()
        if abs(gap) > _OFF_THE_WALL and count >= _FEWEST
    ]
    if off:
        yield FieldWarning(
            f"In {_names(sources)} the ball bounces away from the walls: {', and '.join(off)}. {_REMEDY}"
        )


def field_warnings(dataset: Dataset) -> list[FieldWarning]:
    """Logs that were placed alike are judged together, so that a wrong one doesn't hide among right ones."""
    placings = [(source.imported, source.scale) for source in dataset.sources]
    alike: dict[tuple[bool, Scale], tuple[list[Source], list[Case]]] = defaultdict(lambda: ([], []))
    for placing, source in zip(placings, dataset.sources, strict=True):
        alike[placing][0].append(source)
    for case in dataset.cases:
        alike[placings[case.source]][1].append(case)
    warnings: list[FieldWarning] = []
    for sources, cases in alike.values():
        warnings += [*_ramps(sources), *_stretched(sources), *_never_near(sources), *_away_from_walls(sources, cases)]
    return warnings


def dataset_notes(dataset: Dataset) -> list[str]:
    notes = [dataset.copies] if dataset.copies else []
    given = [source for source in dataset.sources if source.scale.rate_given]
    if not given:
        return notes
    return [
        *notes,
        f"The frame rate of {_names(given)} is assumed, as {given[0].frame_rate:.3g} a second, and the results scale "
        "with it. If it was really 10% higher, drag is 10% higher, and rolling deceleration, tilt and the floor's "
        "friction are 21% higher. Restitution stays.",
    ]
