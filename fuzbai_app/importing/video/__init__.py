"""A video of a real table as a log. docs/video.md has the method."""
