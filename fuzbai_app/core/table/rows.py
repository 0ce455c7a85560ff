"""Where each value lies when a frame, or one camera's report, is packed into a row of numbers."""

ROD_COUNT = 8

# A frame: the ball's x, y, z, vx, vy, vz, then each rod's position, then each rod's angle.
FRAME_FIRST_POSITION, FRAME_FIRST_ANGLE, FRAME_SIZE = 6, 14, 22
FRAME_BALL = slice(0, FRAME_FIRST_POSITION)
FRAME_BALL_POSITION, FRAME_BALL_VELOCITY = slice(0, 3), slice(3, FRAME_FIRST_POSITION)
FRAME_RODS = slice(FRAME_FIRST_POSITION, FRAME_SIZE)
FRAME_ROD_POSITION = slice(FRAME_FIRST_POSITION, FRAME_FIRST_ANGLE)
FRAME_ROD_ANGLE = slice(FRAME_FIRST_ANGLE, FRAME_SIZE)

# A camera's report: the ball's x, y, vx, vy and size, then the rods likewise.
SEEN_BALL_SIZE, SEEN_FIRST_POSITION, SEEN_FIRST_ANGLE, SEEN_SIZE = 4, 5, 13, 21
SEEN_BALL = slice(0, SEEN_FIRST_POSITION)
SEEN_BALL_POSITION, SEEN_BALL_VELOCITY = slice(0, 2), slice(2, SEEN_BALL_SIZE)
SEEN_BALL_MOTION = slice(0, SEEN_BALL_SIZE)
SEEN_RODS = slice(SEEN_FIRST_POSITION, SEEN_SIZE)
SEEN_ROD_POSITION = slice(SEEN_FIRST_POSITION, SEEN_FIRST_ANGLE)
SEEN_ROD_ANGLE = slice(SEEN_FIRST_ANGLE, SEEN_SIZE)
