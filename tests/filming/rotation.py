"""The display matrix in an MP4's or MOV's track header, which older versions of PyAV cannot write."""

import math
import struct
from pathlib import Path


def mark_matrix(path, a, b, c, d):
    """A player then shows the stored pixel x, y at a x + c y, b x + d y."""
    data = bytearray(Path(path).read_bytes())
    header = data.index(b"tkhd") + 4
    assert data.count(b"tkhd") == 1 and data[header] == 0, "not one track header of version 0"
    struct.pack_into(">9i", data, header + 40, *(round(0x10000 * value) for value in (a, b, 0, c, d, 0, 0, 0)), 1 << 30)
    Path(path).write_bytes(data)


def mark_rotation(path, degrees):
    """So that a player turns the picture anticlockwise."""
    if degrees:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        mark_matrix(path, cos, -sin, sin, cos)
