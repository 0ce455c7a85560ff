"""Fitting the twin's parameters to recordings. docs/calibration-method.md explains the method."""
