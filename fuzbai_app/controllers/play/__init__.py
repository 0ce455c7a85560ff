"""The Play screen's state and words."""
