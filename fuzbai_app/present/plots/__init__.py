"""Plots of a game, for the Review screen and for reports."""
