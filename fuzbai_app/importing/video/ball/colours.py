"""The colours in which the ball is told from the floor: brightness, and two colour differences."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fuzbai_app.importing.video.reading.source import Image

FloatImage = NDArray[np.float32]  # a picture, or one value for each of its pixels
# From blue, green and red. Brightness counts half, since shade changes it.
TO_COLOURS = np.array([[0.057, 0.294, 0.150], [0.5, -0.331, -0.169], [-0.081, -0.419, 0.5]], np.float32)
NOISE = 5.0  # levels, in those colours


def colours(image: Image | FloatImage) -> FloatImage:
    return np.asarray(cv2.transform(image.astype(np.float32), TO_COLOURS))
