"""Fitting the twin's parameters to recordings. docs/explanation/calibration.md explains the method."""
