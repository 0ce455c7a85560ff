"""Drills and the lesson."""
