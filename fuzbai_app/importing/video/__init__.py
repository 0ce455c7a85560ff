"""From a video of a table to a log. `match` runs the steps, and docs/explanation/video-tracking.md explains them.

1. `reading` gives the frames as a video player shows them.
2. `annotations` hold the floor's corners and the ball as the user gave them, and `finding` supplies what is missing.
3. `geometry` relates each frame's pixels to the table.
4. `ball` learns the ball's appearance, finds discs and streaks in each frame, and chooses a path through them.
5. `rods` reads each rod's slide and angle.
6. `tracker` does steps 3 to 5 frame by frame, for cameras too. `scan` runs it over a clip, and chooses the path again.
7. `calls` applies the user's corrections of goals, and `advice` says how good the recording was.
"""
