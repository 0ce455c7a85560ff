"""The Calibrate screen."""
