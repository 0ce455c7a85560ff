"""From what the cameras report to where the ball is, and who touched it."""
