"""Rotation in a video's metadata, which PyAV 17 cannot write."""

import math
import struct
from pathlib import Path


def mark_rotation(path, degrees):
    """Sets the matrix in an MP4's or MOV's track header, so that a player turns the picture anticlockwise."""
    if not degrees:
        return
    data = bytearray(Path(path).read_bytes())
    header = data.index(b"tkhd") + 4
    assert data.count(b"tkhd") == 1 and data[header] == 0, "not one track header of version 0"
    cos, sin = (round(0x10000 * part(math.radians(degrees))) for part in (math.cos, math.sin))
    struct.pack_into(">9i", data, header + 40, cos, -sin, 0, sin, cos, 0, 0, 0, 1 << 30)
    Path(path).write_bytes(data)
