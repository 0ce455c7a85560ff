"""Colours, plots and the flat table: Qt, but no window."""
