"""Plots, reports and clips, made from plain data. Nothing here needs a window."""
