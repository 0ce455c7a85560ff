"""Frames, as a video player shows them."""
