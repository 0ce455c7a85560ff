"""Following a camera that moves, by the floor's own pattern.

Every frame is compared with one reference, never with the frame before, so that errors don't add up.
"""

import math

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera, floor_corners, transformed
from fuzbai_app.importing.video.geometry.top_view import TopView, bare_floor
from fuzbai_app.importing.video.reading.source import Image, VideoFrame

_POINTS = 120
_MIN_INLIERS = 10  # points that agree
_MIN_INLIER_SHARE = 0.25  # of the points, below which the floor is lost
_NOISE_SHIFT = 0.12  # px of the top view; a smaller shift is noise
_REDRAW_SHIFT = 0.35  # px, below which the view is not made again
_REMATCH_SHIFT = 1.5  # px, after which the match is repeated
_ROD_MARGIN = 0.022  # m to either side of a rod, in which a point is likely not the floor's
_FIGURE_CONTRAST = 50  # levels by which what is thicker than a line, such as a figure, differs from the floor
_MIN_CORRELATION = 0.6  # correlation with the reference, above which a picture shows the table where it was
_RIDGE = 0.3  # against bending the floor where it has no points, in points
_LONGEST_WAIT = 0.24  # s between two measurements
_MAX_LAG = 0.6  # px by which the camera may move between them
_CALMING = 0.7  # share of its speed that the camera is taken to keep, since a hand shakes by fits
_JOLT, _JOLT_LEVELS = 2.0, 0.5  # times the usual change of the picture, and levels more


class CameraFollower:
    def __init__(self, view: TopView, camera: Camera, reference: Image) -> None:
        self._view, self._reference = view, cv2.cvtColor(reference, cv2.COLOR_BGR2GRAY)
        self._corners = view.from_floor(floor_corners(camera.table))
        self._mask = np.zeros(self._reference.shape, np.uint8)
        cv2.fillConvexPoly(self._mask, self._corners.round().astype(np.int32), (255,))
        self._mask &= np.asarray(cv2.erode(view.in_picture(camera), np.ones((15, 15), np.uint8)), np.uint8)
        floor, table = self._mask.copy(), camera.table
        radius = table.ball_radius * view.scale
        bodies = (
            cv2.absdiff(cv2.medianBlur(reference, 7), bare_floor(reference, radius)).max(axis=-1) > _FIGURE_CONTRAST
        )
        floor[cv2.dilate(bodies.astype(np.uint8), np.ones((9, 9), np.uint8)) > 0] = 0
        for rod in table.rods:
            strip = [
                (rod.x + side * _ROD_MARGIN, y) for side, y in ((-1, 0), (1, 0), (1, table.width), (-1, table.width))
            ]
            shown = view.from_floor(camera.to_table(camera.to_pixel(strip, table.rod_height)))
            cv2.fillConvexPoly(floor, shown.round().astype(np.int32), (0,))
        points = cv2.goodFeaturesToTrack(self._reference, _POINTS, 0.01, 9, mask=floor, blockSize=5)
        self._points = np.zeros((0, 1, 2), np.float32) if points is None else points
        self._orb = cv2.ORB.create(600, nlevels=3, edgeThreshold=16, fastThreshold=10)
        self._landmarks = self._orb.detectAndCompute(self._reference, self._mask)

    def follow(self, picture: VideoFrame, camera: Camera, search: bool = True) -> tuple[Camera, Image, bool]:
        """Refines a nearly right camera. Returns it, the picture's top view, and whether the floor was found."""
        image = self._view.of(picture, camera)
        if len(self._points) < 2 * _MIN_INLIERS:  # a plain floor: the camera is taken to stand still
            return camera, image, self._is_alike(image)
        given, found = (camera, image), False
        for attempt in range(3):
            grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.uint8)
            pairs = self._flow(grey)
            found = pairs is not None
            if pairs is None and search and attempt == 0:
                pairs = self._search(grey)
            if pairs is None:
                break
            shift = float(np.percentile(np.hypot(*(pairs[1] - pairs[0]).T), 70))
            if found and shift < _NOISE_SHIFT:
                break
            corners = transformed(self._fit(*pairs), self._corners)
            camera = camera.moved(camera.to_pixel(self._view.to_floor(corners)))
            if found and shift < _REDRAW_SHIFT:
                break
            image = self._view.of(picture, camera)
            if found and shift < _REMATCH_SHIFT:
                break
        return (camera, image, True) if found else (*given, self._is_alike(given[1]))

    def _is_alike(self, image: Image) -> bool:
        greys = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), self._reference
        one, other = (cv2.resize(grey, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA) for grey in greys)
        return bool(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0] > _MIN_CORRELATION)

    def _flow(self, grey: Image) -> tuple[Floats, Floats] | None:
        gain = cv2.mean(self._reference, self._mask)[0] / max(1.0, cv2.mean(grey, self._mask)[0])
        moved, status, _ = cv2.calcOpticalFlowPyrLK(
            self._reference,
            cv2.convertScaleAbs(grey, alpha=gain),
            self._points,
            self._points.copy(),
            winSize=(13, 13),
            maxLevel=2,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
        )
        kept = status.ravel() > 0
        before = np.asarray(self._points[kept, 0], float)
        return _inliers(before, np.asarray(moved[kept, 0], float), 0.8, _MIN_INLIER_SHARE * len(self._points))

    def _search(self, grey: Image) -> tuple[Floats, Floats] | None:
        """Finds the floor again after a jolt or a gap in time, by matching ORB features (Rublee et al., 2011)."""
        (known, known_descriptors), (seen, descriptors) = self._landmarks, self._orb.detectAndCompute(grey, None)
        if not (known and seen):
            return None
        matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(known_descriptors, descriptors)
        source = np.array([known[match.queryIdx].pt for match in matches])
        return _inliers(source, np.array([seen[match.trainIdx].pt for match in matches]), 3.0, 2 * _MIN_INLIERS)

    def _fit(self, source: Floats, target: Floats) -> Floats:
        """Returns the homography between them that is nearest to no change."""
        centre, half = self._corners.mean(axis=0), np.ptp(self._corners[:, 0]) / 2
        (x, y), (u, v) = ((source - centre) / half).T, ((target - centre) / half).T
        one, zero = np.ones_like(x), np.zeros_like(x)
        along = np.column_stack([x, y, one, zero, zero, zero, -x * u, -y * u])
        across = np.column_stack([zero, zero, zero, x, y, one, -x * v, -y * v])
        rows, misses = np.vstack([along, across]), np.r_[u - x, v - y]
        weights = np.ones(len(rows))
        for _ in range(3):
            change = np.linalg.solve((rows.T * weights) @ rows + _RIDGE * np.eye(8), (rows.T * weights) @ misses)
            weights = 1 / (1 + ((rows @ change - misses) * half / 0.3) ** 2)
        to_pixels = np.array([[half, 0, centre[0]], [0, half, centre[1]], [0, 0, 1]])
        return np.asarray(to_pixels @ (np.eye(3) + np.r_[change, 0].reshape(3, 3)) @ np.linalg.inv(to_pixels))


def _inliers(source: Floats, target: Floats, within: float, fewest: float) -> tuple[Floats, Floats] | None:
    """Returns the pairs that one plane explains, which leaves out figures and hands."""
    fewest = max(_MIN_INLIERS, fewest)
    if len(source) < fewest:
        return None
    homography, inliers = cv2.findHomography(source, target, cv2.RANSAC, within, maxIters=300)
    if homography is None or inliers.sum() < fewest or not 0.5 < np.linalg.det(homography[:2, :2]) < 2:
        return None
    kept = inliers.ravel() > 0
    return source[kept].astype(float), target[kept].astype(float)


class DriftSchedule:
    """Says when the camera must be measured again: the faster it moves, the sooner, and at once after a jolt."""

    def __init__(self, view: TopView) -> None:
        self._view = view
        self._measured_at, self._speed, self._usual_change = -math.inf, 0.0, 0.0

    def is_due(self, time: float, change: float) -> bool:
        """`change` is the mean over the picture, in levels, since the frame before."""
        jolted = change > _JOLT * self._usual_change + _JOLT_LEVELS
        self._usual_change += 0.2 * (change - self._usual_change)
        waited = time - self._measured_at
        return jolted or waited > _LONGEST_WAIT or waited * self._speed > _MAX_LAG

    def note(self, time: float, before: Camera, after: Camera) -> None:
        """Takes note of a measurement."""
        shift = 0.0
        if after is not before:
            moved = before.to_table(after.corners) - floor_corners(before.table)
            shift = float(np.hypot(*moved.T).mean()) * self._view.scale
        self._speed = max(shift / max(time - self._measured_at, 1e-3), _CALMING * self._speed)
        self._measured_at = time
