"""Marking a video for import, and showing one."""
