"""A reviewed game in words and scenes, for the window and for reports alike."""
